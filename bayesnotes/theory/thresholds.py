"""Rules that compare the likelihood ratio of two classes with thresholds."""

from dataclasses import dataclass, field
from math import inf, log

import numpy as np

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Values
from bayesnotes._numerics.arrays import TIE
from bayesnotes._numerics.cells import Thresholds
from bayesnotes._numerics.distribution import normals
from bayesnotes._numerics.gaussian_ratio import log_ratio_coefficients

from .problem import Problem, require_problem
from .rules import Rule
from .statistics import LogRatio
from .table import Table, rounded

FIRST, SECOND = 0, 1  # the positions of the two classes


@dataclass(frozen=True, eq=False, repr=False)
class RatioRule(Rule):
    """A two-class rule on the likelihood ratio p(x | first) / p(x | second).

    Examples
    --------
    >>> classes = {"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)}
    >>> bn.ratio_rule(bn.Problem(classes), threshold=4)
    Likelihood-ratio rule
    p(x | a) / p(x | b)  action
    4 to inf             a
    0 to 4               b
    """

    _statistic: LogRatio
    _partition: Thresholds
    _note: str = field(default="", kw_only=True)

    @property
    @np.errstate(over="ignore")
    def thresholds(self) -> Array:
        """The values of p(x | first) / p(x | second) at which the action changes, ascending.

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
        >>> table = [[0, 1], [1, 0], [0.2, 0.2]]
        >>> loss = bn.Loss(table, rows="action", actions=["a", "b", "reject"])
        >>> bn.minimum_risk(problem, loss).thresholds
        array([0.25, 4.  ])
        """
        return np.exp(self._partition.cuts + self._statistic.origin)

    @property
    def threshold(self) -> float:
        """The one value of p(x | first) / p(x | second) at which the action changes.

        Examples
        --------
        >>> classes = {"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)}
        >>> round(bn.minimum_error(bn.Problem(classes, priors=[0.2, 0.8])).threshold, 6)
        4.0
        """
        thresholds = self.thresholds
        if len(thresholds) > 1:
            raise ValueError(f"this rule has {len(thresholds)} thresholds; use rule.thresholds")
        if len(thresholds) == 0:
            first = self.problem.classes[0]
            action = self.actions.index(first) if first in self.actions else 0
            return 0.0 if self._choices[0, action] else inf
        return float(thresholds[0])

    @property
    def tie_probability(self) -> float:
        """The probability, exactly at the threshold, of the action that is taken above it.

        Examples
        --------
        >>> batches = bn.Problem({"faulty": stats.binom(10, 0.5), "normal": stats.binom(10, 0.2)})
        >>> round(bn.neyman_pearson(batches, limit={"normal": 0.1}).tie_probability, 6)
        0.763013
        """
        return float(self._choices[-2] @ self._choices[-1]) if len(self._choices) > 1 else 1.0

    def _coefficients(self) -> tuple[Array, Array, float]:
        gaussians, cuts = normals(self.problem.distributions), self._partition.cuts
        if not gaussians:
            raise ValueError("boundary needs Gaussian classes; for one feature, use regions()")
        if not np.isfinite(cuts).any():
            raise ValueError("this rule takes the same action at every x, so it has no boundary")
        index = np.isfinite(cuts).argmax()
        (first, second), cut = gaussians, cuts[index] + self._statistic.origin
        if self._choices[2 * index + 2, 0]:  # the first action is taken above the threshold
            return log_ratio_coefficients(first, second, cut)
        return log_ratio_coefficients(second, first, -cut)

    def _table(self) -> Table:
        ratio = "p(x | {}) / p(x | {})".format(*self.problem.classes)
        cuts = [rounded(threshold) for threshold in self.thresholds]
        spans = [f"{lower} to {upper}" for lower, upper in zip(["0", *cuts], [*cuts, "inf"])]
        losses = [f"loss if {name}" for name in self.problem.classes] if self.loss else []
        rows = []
        for cell, choice in enumerate(self._choices):
            if cell % 2 == 0:
                costs = list(self.loss.table[choice.argmax()]) if self.loss else []
                rows.append([spans[cell // 2], self.actions[choice.argmax()], *costs])
            elif np.count_nonzero(choice) > 1:
                mix = (f"{a} with probability {p:.6g}" for a, p in zip(self.actions, choice) if p)
                rows.append([f"exactly {cuts[cell // 2]}", ", ".join(mix), *[""] * len(losses)])
        return Table([ratio, "action", *losses], rows[::-1], self.name, self._note)


def log_likelihood_ratio(problem: Problem, x: Values) -> Array:
    """ln p(x | first) / p(x | second). It stays accurate where both densities underflow.

    Parameters
    ----------
    problem : Problem
        Two classes. Their priors play no part.
    x : one observation, or one in each row

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
    >>> bn.log_likelihood_ratio(problem, [-1, 0.5, 1000])
    array([ 2.e+00, -1.e+00, -2.e+03])
    """
    ratio = LogRatio(require_problem(problem, "a likelihood ratio"))
    return problem._reader.apply(lambda block: ratio.checked(block)[0], x)


def ratio_rule(problem: Problem, threshold: float, tie_probability: float = 1.0) -> RatioRule:
    """Choose the first class where p(x | first) / p(x | second) > `threshold`.

    Parameters
    ----------
    problem : Problem
        Two classes. Their priors play no part.
    threshold : float
    tie_probability : float, default 1
        The probability of choosing the first class exactly at the threshold.

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
    >>> bn.evaluate(bn.ratio_rule(problem, 4), problem).class_errors.round(6)
    array([0.379478, 0.045214])
    """
    ratio = LogRatio(require_problem(problem, "a likelihood-ratio rule"))
    threshold = checks.as_number("threshold", threshold, 0)
    gamma = checks.as_number("tie_probability", tie_probability, 0, 1)
    cuts = Thresholds(np.array([log(threshold) if threshold else -inf]), TIE)
    below_at_above = np.array([[0, 1], [gamma, 1 - gamma], [1, 0]])
    return RatioRule("Likelihood-ratio rule", problem, None, ratio, cuts, below_at_above)
