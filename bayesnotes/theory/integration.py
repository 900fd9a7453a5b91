"""Integrate over a class: in closed form, along a line, by a sum, or else by sampling.

This is the one place where the method is chosen. `cell_probabilities` chooses it for the error of
a rule, and `independent_pairs` for the integrals that compare two densities.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from math import prod
from typing import NamedTuple

import numpy as np

from bayesnotes._numerics.arrays import Array, Integers, between
from bayesnotes._numerics.cells import Partition, Thresholds, cells_or_undefined
from bayesnotes._numerics.divergences import SampledPair, SummedPair, quadrature, with_tail_steps
from bayesnotes._numerics.gaussian_pair import GaussianPair
from bayesnotes._numerics.gaussian_ratio import least_error
from bayesnotes._numerics.line import Line
from bayesnotes._numerics.points import combinations, quasi_uniform
from bayesnotes._numerics.quadratic_form import QuadraticForm

from .distributions import Distribution, Mixture
from .distributions.base import MOST_OUTCOMES, landmarks, log_densities
from .distributions.gaussian import normals
from .distributions.scipy_adapter import Univariate
from .statistics import LikelihoodStatistic, Statistic

SAMPLES = 2**17
MOST_SAMPLES = 2**26

Batch = tuple[Array, Array]  # a statistic's values at some points, and the points' weights
Intervals = Callable[[Partition], tuple[Array, Integers]]


class Integral(NamedTuple):
    """How a statistic is distributed in one class."""

    # P(cell), in one row if it is exact, and otherwise in a row for each replicate of the sample.
    probabilities: Callable[[Partition], Array]
    atoms: Callable[[], Array] = partial(np.empty, 0)  # the single values that have probability
    estimate: Callable[[Thresholds], Array] | None = None  # a much quicker and rougher P(cell)


def cell_probabilities(
    statistic: Statistic,
    classes: Sequence[Distribution],
    samples: int = SAMPLES,
    seed: int = 0,
    reused: bool = False,
) -> list[Integral]:
    """An integral for each class. If they are `reused`, points are kept instead of made again."""
    line = cache(partial(statistic.tabulated, classes))
    intervals = lru_cache(1)(lambda partition: line().intervals(partition))

    def integral(index: int, distribution: Distribution) -> Integral:
        # Closed form: the statistic is quadratic, and the class is made of Gaussians.
        components, weights = [distribution], np.ones(1)
        if isinstance(distribution, Mixture):
            components, weights = list(distribution.components), distribution.weights
        forms = [form for normal in normals(components) if (form := statistic.form(normal))]
        if forms:
            constants = [form.c.sum() for form in forms if form.is_constant]
            return Integral(partial(_closed_form, forms, weights), partial(np.array, constants))

        # Line: find every boundary, and use the distribution function between them.
        if distribution._on_a_line:
            along = partial(_along_line, distribution, intervals)
            estimator = cache(lambda: line().estimator(distribution._log_density))
            return Integral(along, lambda: line().level_values(), lambda cuts: estimator()(cuts))

        # Sum: list every outcome. Sampling: the last choice.
        outcomes = _listed_outcomes(distribution)
        points: Callable[[], Iterable[Batch]] = (
            partial(_every_outcome, statistic, distribution, outcomes)
            if outcomes
            else partial(_sample, statistic, distribution, samples, (seed, index))
        )
        points = cache(partial(list, points())) if reused else points
        over_points = partial(_over_points, distribution, points, bool(outcomes))
        if not outcomes and isinstance(distribution, Univariate):
            return Integral(partial(_along_integers, statistic, distribution, over_points))
        return Integral(over_points, lambda: np.hstack([values[0] for values, _ in points()]))

    return [integral(index, distribution) for index, distribution in enumerate(classes)]


def _closed_form(forms: list[QuadraticForm], weights: Array, partition: Partition) -> Array:
    assert isinstance(partition, Thresholds)
    result = np.zeros(partition.count)
    for form, weight in zip(forms, weights):
        if form.is_constant:
            result[partition.cells(form.c.sum().reshape(1, 1))] += weight
        else:
            below, above = np.reshape([form.tails(cut) for cut in partition.cuts], (-1, 2)).T
            result[::2] += weight * between(below, above)  # the odd cells are the cuts themselves
    return result[None]


def _along_line(distribution: Distribution, intervals: Intervals, partition: Partition) -> Array:
    edges, cells = intervals(partition)
    mass = np.bincount(cells, between(*distribution._tails(edges)), partition.count + 1)
    if not abs(mass.sum() - 1) < 1e-6:
        raise ValueError(f"problem: the distribution function of {distribution} is not from 0 to 1")
    return _without_undefined(distribution, np.array([mass], float))


def _along_integers(
    statistic: Statistic,
    distribution: Univariate,
    otherwise: Callable[[Partition], Array],
    partition: Partition,
) -> Array:
    """One discrete variable with too many outcomes to list is treated as a line with steps."""
    centre, reach = distribution._median, np.geomspace(1, 1e15, 4000).round()
    points = centre + np.append(-reach, reach)
    line = Line(lambda x: statistic(centre + np.round(x - centre)[:, None]), points, np.empty(0))
    edges, cells = line.intervals(partition)
    if (np.abs(edges - centre) > MOST_OUTCOMES).any():  # SciPy might sum all the way there
        return otherwise(partition)
    return _along_line(distribution, lambda _: (edges, cells), partition)


def _over_points(
    distribution: Distribution,
    points: Callable[[], Iterable[Batch]],
    exact: bool,
    partition: Partition,
) -> Array:
    count = partition.count + 1  # the last cell holds the points that are in no other
    sums = np.array([np.bincount(cells_or_undefined(partition, v), w, count) for v, w in points()])
    sums = sums.sum(axis=0, keepdims=True) if exact else sums
    return _without_undefined(distribution, sums / sums.sum(axis=1, keepdims=True))


def _without_undefined(distribution: Distribution, probabilities: Array) -> Array:
    if probabilities[:, -1].max() > 1e-12:
        raise ValueError(
            f"problem: {distribution} can produce values that are impossible under every class "
            "that the rule was made for, or too far out for them, so the rule has no action there"
        )
    return probabilities[:, :-1]


def _listed_outcomes(distribution: Distribution) -> list[Array] | None:
    """Each feature's outcomes, if there are few enough combinations of them."""
    for negligible, most in ((1e-300, 2**16), (1e-18, MOST_OUTCOMES)):
        values = distribution._outcomes(negligible)
        if values and prod(map(len, values)) <= most:
            return values
    return None


def _every_outcome(
    statistic: Statistic, distribution: Distribution, outcomes: list[Array]
) -> Iterator[Batch]:
    classes, values = statistic.problem.distributions, map(statistic, combinations(outcomes))
    if isinstance(statistic, LikelihoodStatistic) and len(outcomes) > 1:
        logs = zip(*(d._log_masses(outcomes) for d in classes))
        values = map(statistic.from_log_densities, map(np.array, logs))
    return zip(values, map(np.exp, distribution._log_masses(outcomes)))


def _sample(
    statistic: Statistic, distribution: Distribution, samples: int, seed: tuple[int, int]
) -> Iterator[Batch]:
    for x in _replicates(distribution, samples, seed):
        values = [statistic(x[k : k + 8192]) for k in range(0, len(x), 8192)]
        yield np.hstack(values), np.ones(len(x))


def _replicates(distribution: Distribution, samples: int, seed: tuple[int, int]) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    for u in quasi_uniform(samples, distribution.dimension, rng):
        yield distribution._from_uniform(u, rng)


def quick_bayes_error(classes: Sequence[Distribution], priors: Array) -> float | None:
    """The Bayes error of two Gaussians with a curved boundary. None for any other classes."""
    gaussians = normals(classes)
    if len(gaussians) != 2 or classes[0].dimension == 1 or not priors.all():
        return None
    pair = GaussianPair(*gaussians)
    return least_error(pair, *priors.tolist()) if pair.excess.any() else None


@np.errstate(all="ignore")
def independent_pairs(*classes: Distribution) -> list[GaussianPair | SummedPair]:
    """Two classes side by side, split into independent groups of features.

    Over these groups, Chernoff's integral multiplies and the Kullback-Leibler divergences add.
    """
    first, second = classes
    if gaussians := normals(classes):
        return [GaussianPair(*gaussians)]
    if first._on_a_line:
        edges = landmarks(classes)
        for distribution in classes:
            edges = with_tail_steps(edges, distribution._landmarks, distribution._breaks)
        masses = np.array([between(*distribution._tails(edges)) for distribution in classes])
        return [SummedPair(quadrature(partial(log_densities, classes), edges, masses))]
    if first.dimension == 1:
        return [SummedPair(_single_outcomes(classes))]
    if len(first._parts) == len(second._parts) > 1:
        return [
            pair for two in zip(first._parts, second._parts) for pair in independent_pairs(*two)
        ]
    if outcomes := _listed_outcomes(Mixture(classes)):
        return [SummedPair(np.array([np.hstack([*d._log_masses(outcomes)]) for d in classes]))]
    samples = zip(*(_replicates(d, SAMPLES, (0, index)) for index, d in enumerate(classes)))
    return [SampledPair(np.hstack([log_densities(classes, x) for two in samples for x in two]))]


def _single_outcomes(classes: Sequence[Distribution]) -> Array:
    """Log probabilities. A class with too many outcomes counts those far from its median as one."""
    listed, rng = [d._outcomes(1e-300) for d in classes], np.random.default_rng(0)
    values = [
        found[0]
        if found
        else d._from_uniform(np.array([[0.5]]), rng)[0] + np.arange(-(2**19), 2**19)
        for d, found in zip(classes, listed)
    ]
    logs = log_densities(classes, np.union1d(*values)[:, None])
    rest = np.where([found is None for found in listed], 1 - np.exp(logs).sum(axis=1), 0).clip(0)
    if rest.prod() > 1e-10:
        raise ValueError("problem: its classes spread over too many outcomes to be summed")
    return np.column_stack([logs, np.log(rest)])
