"""The probability of each cell of a rule in one class, by each of the methods.

`theory/integration.py` chooses among them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from math import prod
from typing import NamedTuple

import numpy as np

from .arrays import Array, Function, Integers, between
from .cells import Partition, Thresholds, cells_or_undefined
from .distribution import MOST_OUTCOMES, Distribution
from .line import Line
from .points import combinations, quasi_uniform
from .quadratic_form import QuadraticForm
from .scipy_classes import Univariate

Batch = tuple[Array, Array]  # a statistic's values at some points, and the points' weights

SAMPLES = 2**17
MOST_SAMPLES = 2**26


class Integral(NamedTuple):
    """How a statistic is distributed in one class."""

    # P(cell), in one row if it is exact, and otherwise in a row for each replicate of the sample.
    probabilities: Callable[[Partition], Array]
    atoms: Callable[[], Array] = partial(np.empty, 0)  # the single values that have probability
    estimate: Callable[[Thresholds], Array] | None = None  # a much quicker and rougher P(cell)


class SharedLine:
    """One table of a statistic for all the classes. It is made when it is first needed."""

    def __init__(self, make: Callable[[], Line]) -> None:
        self.table = table = cache(make)
        self.intervals = lru_cache(1)(lambda partition: table().intervals(partition))


def closed_form(forms: list[QuadraticForm], weights: Array) -> Integral:
    def probabilities(partition: Partition) -> Array:
        assert isinstance(partition, Thresholds)
        result = np.zeros(partition.count)
        for form, weight in zip(forms, weights):
            if form.is_constant:
                result[partition.cells(form.c.sum().reshape(1, 1))] += weight
            else:
                below, above = np.reshape([form.tails(cut) for cut in partition.cuts], (-1, 2)).T
                result[::2] += weight * between(below, above)  # the odd cells are the cuts
        return result[None]

    return Integral(probabilities, lambda: np.array([f.c.sum() for f in forms if f.is_constant]))


def along_line(distribution: Distribution, line: SharedLine) -> Integral:
    estimator = cache(lambda: line.table().estimator(distribution._log_density))
    return Integral(
        lambda partition: _on_intervals(distribution, *line.intervals(partition), partition.count),
        atoms=lambda: line.table().level_values(),
        estimate=lambda cuts: estimator()(cuts),
    )


def along_integers(
    statistic: Function, count: Univariate, others: Sequence[Distribution], otherwise: Integral
) -> Integral:
    """One discrete variable with too many outcomes to list is treated as a line with steps."""

    def probabilities(partition: Partition) -> Array:
        centre, reach = count._median, np.geomspace(1, 1e15, 4000).round()
        listed = [values for other in others for values in other._outcomes(1e-18) or []]
        ends = np.concatenate([other._breaks for other in others])
        listed += [ends - 1, ends, ends + 1]
        grid = np.concatenate([centre - reach, [centre], centre + reach, *listed])
        line = Line(lambda x: statistic(centre + np.round(x - centre)[:, None]), grid, np.empty(0))
        edges, cells = line.intervals(partition)
        if (np.abs(edges - centre) > MOST_OUTCOMES).any():  # SciPy might sum all the way there
            return otherwise.probabilities(partition)
        return _on_intervals(count, edges, cells, partition.count)

    return Integral(probabilities)


def _on_intervals(distribution: Distribution, edges: Array, cells: Integers, count: int) -> Array:
    mass = np.bincount(cells, between(*distribution._tails(edges)), count + 1)
    if not abs(mass.sum() - 1) < 1e-6:
        raise ValueError(f"problem: the distribution function of {distribution} is not from 0 to 1")
    return _without_undefined(distribution, np.array([mass], float))


def _over_points(
    distribution: Distribution, batches: Callable[[], Iterable[Batch]], exact: bool, reused: bool
) -> Integral:
    points = cache(lambda: list(batches())) if reused else batches

    def probabilities(partition: Partition) -> Array:
        count = partition.count + 1  # the last cell holds the points that are in no other
        sums = [np.bincount(cells_or_undefined(partition, v), w, count) for v, w in points()]
        rows = np.sum(sums, axis=0, keepdims=True) if exact else np.array(sums)
        return _without_undefined(distribution, rows / rows.sum(axis=1, keepdims=True))

    return Integral(probabilities, lambda: np.hstack([values[0] for values, _ in points()]))


def _without_undefined(distribution: Distribution, probabilities: Array) -> Array:
    if probabilities[:, -1].max() > 1e-12:
        raise ValueError(
            f"problem: {distribution} can produce values that are impossible under every class "
            "that the rule was made for, or too far out for them, so the rule has no action there"
        )
    return probabilities[:, :-1]


def listed_outcomes(distribution: Distribution) -> list[Array] | None:
    """Each feature's outcomes, if there are few enough combinations of them."""
    for negligible, most in ((1e-300, 2**16), (1e-18, MOST_OUTCOMES)):
        values = distribution._outcomes(negligible)
        if values and prod(map(len, values)) <= most:
            return values
    return None


def summed(
    statistic: Function,
    distribution: Distribution,
    outcomes: list[Array],
    classes: Sequence[Distribution],
    from_log_densities: Function | None,
    reused: bool,
) -> Integral:
    """A statistic that needs only the classes' densities is much quicker to find from them."""

    def batches() -> Iterator[Batch]:
        values = map(statistic, combinations(outcomes))
        if from_log_densities and len(outcomes) > 1:
            logs = zip(*(d._log_masses(outcomes) for d in classes))
            values = map(from_log_densities, map(np.array, logs))
        return zip(values, map(np.exp, distribution._log_masses(outcomes)))

    return _over_points(distribution, batches, exact=True, reused=reused)


def sampled(
    statistic: Function, distribution: Distribution, n: int, seed: tuple[int, int], reused: bool
) -> Integral:
    def batches() -> Iterator[Batch]:
        for x in replicates(distribution, n, seed):
            values = [statistic(x[k : k + 8192]) for k in range(0, len(x), 8192)]
            yield np.hstack(values), np.ones(len(x))

    return _over_points(distribution, batches, exact=False, reused=reused)


def replicates(distribution: Distribution, samples: int, seed: tuple[int, int]) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    for u in quasi_uniform(samples, distribution.dimension, rng):
        yield distribution._from_uniform(u, rng)
