"""Wald's sequential probability ratio test."""

from collections.abc import Hashable, Iterable, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import log, log1p
from typing import Any

import numpy as np

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names, Seed, Values
from bayesnotes._inputs.streams import one_by_one
from bayesnotes._numerics.arrays import BLOCK_VALUES
from bayesnotes._numerics.distribution import Distribution
from bayesnotes._numerics.walks import random_walks

from .integration import independent_pairs
from .problem import Problem, require_problem
from .statistics import LogRatio
from .table import Table, rounded
from .value import Shown

_REACHED = 1e-9  # a walk this near a threshold has reached it, because each step is rounded
LONGEST_STREAM = 10**6
MOST_RUNS = 10**7
MOST_DRAWS = 10**9


def sequential_test(
    problem: Problem, errors: Values, max_length: int | None = None
) -> "SequentialTest":
    """Wald's test: take observations one at a time, until their likelihood ratio decides.

    Multiply the ratios p(x | first) / p(x | second). Decide the first class when the product
    reaches A = (1 - a1) / a2, and the second class when it falls to B = a1 / (1 - a2).

    Parameters
    ----------
    problem : Problem
        Two classes. Their priors play no part.
    errors : list or dict
        a1 and a2: the error to aim at in each class.
    max_length : int, optional
        After this many observations, decide the first class if the product is 1 or more.

    Returns
    -------
    SequentialTest

    Examples
    --------
    >>> coating = bn.Problem({"steady": bn.Gaussian(75, sd=10), "drifted": bn.Gaussian(78, sd=10)})
    >>> np.round(bn.sequential_test(coating, errors=[0.1, 0.1]).thresholds, 4)
    array([0.1111, 9.    ])
    """
    classes = require_problem(problem, "sequential_test").classes
    aims = _as_aims(errors, classes)
    max_length = None if max_length is None else checks.as_count("max_length", max_length, 1)
    a1, a2 = aims.tolist()

    # 1. The test decides "first" with probability 1 - a1 in the first class, and a2 in the second.
    #    It does so when the product is about A, so A is the ratio of these probabilities.
    A = (1 - a1) / a2

    # 2. In the same way, it decides "second" with the probabilities a1 and 1 - a2.
    B = a1 / (1 - a2)

    # 3. The logarithm of the product is a random walk. It stops when it leaves (ln B, ln A).
    #    log1p(-a) is ln(1 - a), and keeps its digits when a is very small.
    log_B, log_A = log(a1) - log1p(-a2), log1p(-a1) - log(a2)
    step = LogRatio(problem)
    return SequentialTest(problem, classes, aims, max_length, (B, A), (log_B, log_A), step)


def _as_aims(errors: Values, classes: Names) -> Array:
    aims = checks.as_finite("errors", checks.in_order("errors", errors, classes))
    if aims.shape != (2,):
        raise ValueError(f"errors must be two numbers, one for each class, not {aims.tolist()}")
    if aims.min() <= 0 or aims.sum() > 1 - 10 * _REACHED:
        raise ValueError(f"errors must be above 0 and sum to less than 1, not {aims.tolist()}")
    return aims


@dataclass(frozen=True, eq=False, repr=False)
class SequentialTest(Shown):
    """A test that stops when the product of likelihood ratios leaves (lower, upper).

    Attributes
    ----------
    problem : Problem
    classes : tuple of names
    errors : array
        The error that it aims at in each class.
    max_length : int or None
    thresholds : (lower, upper)
        They apply to the product of p(x | first) / p(x | second).

    Examples
    --------
    >>> coins = bn.Problem({"heads": stats.bernoulli(0.75), "tails": stats.bernoulli(0.25)})
    >>> bn.sequential_test(coins, errors=[0.1, 0.1]).run([1, 0, 1, 1, 0]).decision
    'heads'
    """

    problem: Problem
    classes: Names
    errors: Array
    max_length: int | None
    thresholds: tuple[float, float]
    _interval: tuple[float, float]
    _log_ratio: LogRatio

    @property
    @np.errstate(divide="ignore", over="ignore")
    def wald_lengths(self) -> Array:
        """Wald's mean length in each class: E[N] = E[end of the walk] / E[one step].

        It ignores overshoot and `max_length`. It is NaN if one observation can rule a class out,
        because the mean step is then infinite.

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(75, sd=10), "b": bn.Gaussian(78, sd=10)})
        >>> bn.sequential_test(problem, errors=[0.1, 0.1]).wald_lengths.round(2)
        array([39.06, 39.06])
        """
        distances = np.abs(self._interval)
        mean_ends = (1 - self.errors) * distances[::-1] - self.errors * distances
        return np.where(np.isinf(self._mean_steps), np.nan, mean_ends / abs(self._mean_steps))

    @cached_property
    def _mean_steps(self) -> Array:
        """The two Kullback-Leibler divergences."""
        pairs = independent_pairs(*self.problem.distributions)
        return np.sum([pair.divergences() for pair in pairs], axis=0)

    def run(self, observations: Values | Iterable[Any]) -> "Outcome":
        """Add up the observations' log likelihood ratios, until the sum reaches a threshold.

        Parameters
        ----------
        observations : array, DataFrame or any iterable
            The test takes only as many as it needs, and at most a million from an endless stream.

        Returns
        -------
        Outcome

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(75, sd=10), "b": bn.Gaussian(78, sd=10)})
        >>> outcome = bn.sequential_test(problem, errors=[0.1, 0.1]).run([96.5] * 10)
        >>> outcome.decision, outcome.log_ratios
        ('b', array([-0.6, -1.2, -1.8, -2.4]))
        """
        unlimited = self.max_length is None and not isinstance(observations, Sized)
        walk: list[float] = []
        for position in accumulate(
            one_by_one(self.problem._reader, self._log_ratios, observations)
        ):
            walk.append(position)
            stopped, n = self._stops(position), len(walk)
            if stopped or n == self.max_length:
                decision = self.classes[int(position < -_REACHED)]
                return Outcome(decision, np.array(walk), n, truncated=not stopped)
            too_slow = unlimited and n == 1000 and self.wald_lengths.min() > 100 * LONGEST_STREAM
            if too_slow or (unlimited and n == LONGEST_STREAM):
                raise ValueError(
                    f"observations: no decision after {n:,} of them; the classes may be "
                    "identical or nearly so. Give the test a max_length"
                )
        return Outcome(None, np.array(walk), len(walk), truncated=False)

    def simulate(self, runs: int, rng: Seed) -> "Simulation":
        """Estimate the real P(error | class) and E[N | class], by running the test many times.

        Parameters
        ----------
        runs : int
            The number of tests in each class: at most 10^7, with at most 10^9 numbers drawn.
        rng : Generator, or an int as its seed

        Returns
        -------
        Simulation

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(75, sd=10), "b": bn.Gaussian(78, sd=10)})
        >>> test = bn.sequential_test(problem, errors=[0.1, 0.1])
        >>> test.simulate(20_000, rng=0).mean_lengths.round()
        array([44., 44.])
        """
        runs, rng = checks.as_count("runs", runs, 2, MOST_RUNS), checks.as_generator(rng)
        self._limit_draws(runs * min(max(1, *self.wald_lengths), self.max_length or np.inf))
        walks = [
            self._walks(distribution, runs, rng) for distribution in self.problem.distributions
        ]
        lengths, ends = map(np.array, zip(*walks))
        errors = np.mean([ends[0] < -_REACHED, ends[1] >= -_REACHED], axis=1)
        # Runs that show no error do not prove that there is none.
        error_se = np.sqrt(errors * (1 - errors) / runs).clip(1 / runs)
        length_se = lengths.std(axis=1, ddof=1) / np.sqrt(runs)
        return Simulation(self, lengths, errors, lengths.mean(1), error_se, length_se)

    def _stops(self, walk: Any) -> Any:
        return (walk <= self._interval[0] + _REACHED) | (walk >= self._interval[1] - _REACHED)

    def _log_ratios(self, rows: Array) -> Array:
        return self._log_ratio.checked(rows)[0]

    def _walks(
        self, distribution: Distribution, runs: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, Array]:
        """The length and the end of each walk."""

        def steps(count: int) -> Array:
            return self._log_ratios(distribution._draw(count, rng).astype(float))

        batch = BLOCK_VALUES // self.problem.dimension + 1
        return random_walks(steps, self._stops, runs, self.max_length, batch, self._limit_draws)

    def _limit_draws(self, observations: float) -> None:
        if observations * self.problem.dimension > MOST_DRAWS:
            raise ValueError(
                f"runs: this would draw over {MOST_DRAWS:,} numbers; the classes may be identical "
                "or nearly so. Ask for fewer runs, or give the test a smaller max_length"
            )

    def _table(self) -> Table:
        ratio = "product of p(x | {}) / p(x | {})".format(*self.classes)
        spans = [f"{rounded(self.thresholds[1])} or more", f"{rounded(self.thresholds[0])} or less"]
        rows = zip(spans, self.classes, self.errors, self.wald_lengths)
        note = f"after {self.max_length} observations, decide by the sign of the log ratio"
        columns = [ratio, "decide", "Wald's error", "Wald's mean length"]
        return Table(columns, rows, "Sequential test", note if self.max_length else "")


@dataclass(frozen=True, eq=False, repr=False)
class Outcome(Shown):
    """The result of one sequential test.

    Attributes
    ----------
    decision : name or None
        It is None if the observations ended first.
    log_ratios : array
        The sum of the log likelihood ratios after each observation.
    length : int
        The number of observations taken.
    truncated : bool
        Whether the test stopped at `max_length`.

    Examples
    --------
    >>> coins = bn.Problem({"heads": stats.bernoulli(0.75), "tails": stats.bernoulli(0.25)})
    >>> bn.sequential_test(coins, errors=[0.1, 0.1]).run([0, 0, 1])
    decision  observations  log ratio
    tails     2             -2.19722
    """

    decision: Hashable
    log_ratios: Array
    length: int
    truncated: bool

    def _table(self) -> Table:
        decision = "none yet" if self.decision is None else self.decision
        row = [decision, self.length, self.log_ratios[-1] if self.length else 0.0]
        note = "stopped at max_length, and decided by the sign" if self.truncated else ""
        return Table(["decision", "observations", "log ratio"], [row], note=note)


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Shown):
    """The results of many sequential tests in each class.

    Attributes
    ----------
    test : SequentialTest
    lengths : array
        The number of observations, with a row for each class and a column for each run.
    class_errors, mean_lengths : array
        One value for each class.
    error_standard_errors, length_standard_errors : array
        The standard errors of those values.

    Examples
    --------
    >>> coins = bn.Problem({"heads": stats.bernoulli(0.75), "tails": stats.bernoulli(0.25)})
    >>> bn.sequential_test(coins, errors=[0.1, 0.1]).simulate(20_000, rng=0).class_errors.round(2)
    array([0.1, 0.1])
    """

    test: SequentialTest
    lengths: np.ndarray
    class_errors: Array
    mean_lengths: Array
    error_standard_errors: Array
    length_standard_errors: Array

    def _table(self) -> Table:
        def measured(values: Array, errors: Array) -> list[str]:
            return [f"{value:.4g} ± {error:.2g}" for value, error in zip(values, errors)]

        errors = measured(self.class_errors, self.error_standard_errors)
        lengths = measured(self.mean_lengths, self.length_standard_errors)
        rows = zip(self.test.classes, self.test.errors, errors, self.test.wald_lengths, lengths)
        columns = ["true class", "Wald's error", "simulated", "Wald's mean length", "simulated"]
        note = f"{self.lengths.shape[1]} runs of each class; ± one standard error"
        return Table(columns, rows, note=note)
