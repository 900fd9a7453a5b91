"""What a rule computes from an observation before it decides.

A statistic maps observations (n, features) to values (k, n). NaN means that it has no value.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bayesnotes._numerics.arrays import TIE, Array, Function
from bayesnotes._numerics.distribution import Distribution, landmarks, normals
from bayesnotes._numerics.gaussian_pair import GaussianPair
from bayesnotes._numerics.gaussian_ratio import finest_scale, from_extreme, ratio_form
from bayesnotes._numerics.hyperplane import signed_distances
from bayesnotes._numerics.line import Line
from bayesnotes._numerics.normal import Normal
from bayesnotes._numerics.quadratic_form import QuadraticForm
from bayesnotes._numerics.scoring import Scorer, from_best, log_product, make_scorer

from .problem import Problem


class Statistic:
    problem: Problem
    tolerance = TIE  # values this close count as equal
    # The same values from ln p(x | class), if they depend on x only through these densities.
    from_log_densities: Function | None = None

    def __call__(self, x: Array) -> Array:
        raise NotImplementedError

    def checked(self, x: Array) -> Array:
        """The values, or a ValueError that says why an observation has none."""
        return self.problem._defined(self(x), x)

    def form(self, normal: Normal) -> QuadraticForm | None:
        """Its exact distribution when x is Gaussian, if that is known."""
        return None

    def tabulated(self, others: Sequence[Distribution] = ()) -> Line:
        """For one variable, its values wherever its own classes or the others have probability."""
        classes = [d for d in dict.fromkeys([*self.problem.distributions, *others]) if d._on_a_line]
        points, own = landmarks(classes), normals(self.problem.distributions)
        if own:  # nearly equal variances put a boundary far beyond any probability
            remote = own[0].mean + own[0].sd * np.outer([-1, 1], np.logspace(1.5, 12, 99))
            points = np.append(points, remote)
        breaks = np.concatenate([distribution._breaks for distribution in classes])
        return Line(lambda x: self(x[:, None]), points, breaks, self.tolerance)


class Discriminants(Statistic):
    """A score for each action: ln P(class | x), or -ln R(action | x) for a table of losses.

    At each x, the scores are shifted so that the best is 0.
    """

    def __init__(self, problem: Problem, losses: Array | None = None) -> None:
        self.problem, self.losses = problem, losses
        with np.errstate(divide="ignore"):
            self.log_priors = np.log(problem.priors)
        if not normals(problem.distributions):
            # A class with prior 0 still takes the observations that no other class can produce.
            self.log_priors = self.log_priors.clip(-1e300)
        self.log_joint = make_scorer(problem.distributions, self.log_priors)

    def __call__(self, x: Array) -> Array:
        return self._scores(self.log_joint(x))

    def from_log_densities(self, logs: Array) -> Array:
        return self._scores(from_best(self.log_priors[:, None] + logs))

    def _scores(self, log_joint: Array) -> Array:
        if self.losses is None:
            return log_joint
        log_risks = log_product(self.losses, log_joint)
        return log_risks.min(axis=0) - log_risks


class LogRatio(Statistic):
    """ln p(x | first) / p(x | second), less `origin`.

    With `finest`, the origin and the tolerance of a tie resolve the smallest error rates.
    """

    def __init__(self, problem: Problem, finest: bool = False) -> None:
        self.problem, self.extreme = problem, None
        if finest and self.pair:
            self.extreme, self.tolerance = finest_scale(self.pair)
        self.origin = self.extreme or 0.0

    @cached_property
    def pair(self) -> GaussianPair | None:
        gaussians = normals(self.problem.distributions)
        return GaussianPair(*gaussians) if gaussians else None

    @cached_property
    def _scorer(self) -> Scorer:
        return make_scorer(self.problem.distributions, np.zeros(2))

    def __call__(self, x: Array) -> Array:
        if self.extreme is not None and self.pair:
            return from_extreme(self.pair, x)
        return self._scorer.log_odds(x)

    @np.errstate(invalid="ignore")
    def from_log_densities(self, logs: Array) -> Array:
        return logs[:1] - logs[1:] - self.origin

    def form(self, normal: Normal) -> QuadraticForm | None:
        ratio = self if self.extreme is None else None
        return ratio_form(self.pair, normal, ratio) if self.pair else None


class Projection(Statistic):
    """weights @ x + bias."""

    def __init__(self, problem: Problem, weights: Array, bias: float) -> None:
        self.problem, self.weights, self.bias = problem, weights, bias

    def __call__(self, x: Array) -> Array:
        return signed_distances(x, self.weights, self.bias)[None]

    def form(self, normal: Normal) -> QuadraticForm:
        sd = np.linalg.norm([self.weights @ normal.root], axis=1)
        mean = normal.mean[None] @ self.weights + self.bias
        return QuadraticForm(np.zeros(1), sd, mean, np.zeros(1))
