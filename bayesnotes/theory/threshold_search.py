"""Search the likelihood-ratio rules for the one whose errors solve an equation.

`neyman_pearson` and `minimax` state their equations. This file does the arithmetic for them.
"""

from collections.abc import Callable
from math import copysign, inf, isinf

import numpy as np

from bayesnotes._numerics import roots
from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.cells import Thresholds
from bayesnotes._numerics.envelope import finite_envelope
from bayesnotes._numerics.sliding_cuts import SlidingCuts

from .integration import cell_probabilities
from .loss import NamedLoss, named_loss
from .problem import Problem
from .statistics import LogRatio
from .thresholds import RatioRule

SMALLEST_SAMPLED_LIMIT = 1e-4

# At a tie, the probabilities of the action above the threshold and of the action below it.
# Both are given, because 1 - p would lose a very small one.
Tie = tuple[float, float]


class ThresholdSearch(SlidingCuts):
    """The Bayes rules of two classes for every prior. Each is known by its lowest threshold.

    A loss with more than two actions has several thresholds, which move together with the prior.
    `log_theta` is measured from `LogRatio.origin`, so that very small errors keep their digits.
    """

    def __init__(self, problem: Problem, loss: NamedLoss | None = None) -> None:
        table = named_loss(loss, problem.classes).table
        self.log_odds, actions = finite_envelope(table)
        self.actions, self.loss = np.eye(len(table))[actions], loss
        self.ratio = LogRatio(problem, finest=True)
        integrals = cell_probabilities(self.ratio, problem.distributions, reused=True)
        super().__init__(integrals, self.log_odds - self.log_odds[:1], self.ratio.tolerance)

    def action_probabilities(self, j: int, log_theta: float, at_tie: Tie) -> Array:
        """P(action | class j)."""
        return self.probabilities(j, log_theta) @ self._choices(log_theta, at_tie)

    def where_error_reaches(
        self, limit: float, error_and_tie: Callable[[float], tuple[float, float]], rising: bool
    ) -> float:
        """The log_theta at which the error, with some part of the tie, equals the limit."""
        if limit in (0, 1):
            return inf if rising == (limit == 1) else -inf

        def sides(log_theta: float, gamma: float) -> tuple[float, float]:
            error, tie = error_and_tie(log_theta)
            if self.sampled and limit < SMALLEST_SAMPLED_LIMIT:
                raise ValueError(
                    "limit: these classes' errors can only be estimated by sampling, "
                    f"which cannot resolve a limit below {SMALLEST_SAMPLED_LIMIT:g}"
                )
            return (error + (1 - gamma) * tie, limit) if rising else (limit, error + gamma * tie)

        return self.where_equal(sides)

    def where_equal(self, sides: roots.Sides) -> float:
        """The log_theta at which a rising and a falling value meet, for some split of a tie."""
        if not len(self.offsets):  # one action is best for every prior
            return -copysign(inf, np.subtract(*sides(0.0, 1)))
        precision = 1e-300 if self.ratio.pair else 1e-15
        return self.solve(sides, self.log_odds[0] - self.ratio.origin, precision)

    def log_prior_odds(self, log_theta: float) -> float:
        """ln P1 / P2, for the priors whose Bayes rule has this threshold."""
        return self.log_odds[:1].sum() - (log_theta + self.ratio.origin)

    def rule(self, name: str, log_theta: float, at_tie: Tie = (1, 0)) -> RatioRule:
        cuts, choices = self.cuts(log_theta), self._choices(log_theta, at_tie)
        if isinf(log_theta):  # all the cuts are in one place
            cuts, choices = Thresholds(cuts.cuts[:1], cuts.tolerance), choices[:3]
        note = "found by sampling, so evaluate gives a standard error" if self.sampled else ""
        return RatioRule(name, self.ratio.problem, self.loss, self.ratio, cuts, choices, _note=note)

    def _choices(self, log_theta: float, at_tie: Tie) -> Array:
        """P(action | cell)."""
        actions, (above, below) = self.actions, at_tie
        if isinf(log_theta):
            # An outcome that only one class can produce still goes to that class. Gaussians have
            # none: their ratio is infinite only where it overflows.
            above, below = (1, 0) if (log_theta > 0) != bool(self.ratio.pair) else (0, 1)
            actions = actions[[0] + [-1] * len(self.offsets)]
        choices = np.repeat(actions, 2, axis=0)[:-1]
        choices[1::2] = below * actions[:-1] + above * actions[1:]
        return choices
