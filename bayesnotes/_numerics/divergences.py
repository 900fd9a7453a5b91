"""Chernoff's integral and the Kullback-Leibler divergences of two classes, as sums."""

from collections.abc import Iterable, Sequence

import numpy as np
import scipy

from .arrays import Array, between
from .distribution import Distribution, landmarks, log_densities
from .integrals import replicates
from .points import REPLICATES

_POWERS = np.array([0, 0.02, 0.25, 0.5, 0.75, 0.98, 1])[:, None, None]


class SummedPair:
    """Two classes reduced to their log probabilities on a list of outcomes or quadrature nodes."""

    def __init__(self, logs: Array) -> None:
        self.logs = np.where(np.isfinite(logs), logs, -np.inf)
        self.common = self.logs[:, np.isfinite(logs).all(axis=0)]

    def log_overlap(self, s: float) -> float:
        return scipy.special.logsumexp([1 - s, s] @ self.common)

    @np.errstate(over="ignore", invalid="ignore")
    def divergences(self) -> Array:
        p, ratio = np.exp(self.common), self.common - self.common[::-1]
        # Adding q - p, which sums to 0, leaves no term negative, so that nothing cancels.
        terms = np.where(ratio > -1, p * (ratio + np.expm1(-ratio)), p * (ratio - 1) + p[::-1])
        alone = (np.exp(self.logs) * np.isinf(self.logs[::-1])).sum(axis=1)
        # Far out, a density may be 0 only because it underflowed.
        # A sum that still grows where the log ratio is over 1e100 has no limit.
        diverges = (terms * (ratio > 1e100)).sum(axis=1) > 1e-3
        return np.where((alone > 1e-12) | diverges, np.inf, terms.sum(axis=1) + alone[::-1])


class SampledPair(SummedPair):
    """Two classes' log densities on equal samples from both, one replicate after another."""

    def __init__(self, classes: Sequence[Distribution], samples: int) -> None:
        drawn = zip(*(replicates(d, samples, (0, index)) for index, d in enumerate(classes)))
        logs = np.hstack([log_densities(classes, x) for two in drawn for x in two])
        super().__init__(logs - np.logaddexp(*logs) - np.log(logs.shape[1] / 2))

    def margin(self, s: float) -> float:
        """Four standard errors of the overlap, as a fraction of it."""
        in_both = np.isfinite(self.logs).all(axis=0)
        terms = np.exp([1 - s, s] @ self.logs.clip(-1e300)) * in_both
        sums = terms.reshape(REPLICATES, -1).sum(axis=1)
        return 4 * sums.std(ddof=1) * np.sqrt(REPLICATES) / sums.sum() if sums.any() else np.inf


def sampling_margin(pairs: Iterable[object], s: float) -> float:
    """The fraction to add to a sampled bound, so that it is still a bound. It is 0 if exact."""
    margin = float(sum(pair.margin(s) for pair in pairs if isinstance(pair, SampledPair)))
    if margin > 0.05:
        raise ValueError("problem: its bound has no exact method, and is too small to be sampled")
    return margin


def over_outcomes(classes: Sequence[Distribution], outcomes: list[Array]) -> SummedPair:
    return SummedPair(np.array([np.hstack([*d._log_masses(outcomes)]) for d in classes]))


def over_integers(classes: Sequence[Distribution]) -> SummedPair:
    """One discrete feature. If its outcomes are too many, those far out count as one."""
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
    return SummedPair(np.column_stack([logs, np.log(rest)]))


def by_quadrature(classes: Sequence[Distribution]) -> SummedPair:
    """One continuous feature, at Gauss-Legendre nodes. Pieces are halved until they agree.

    A piece that floats cannot resolve counts as one outcome, which can only raise the overlap.
    """
    edges = landmarks(classes)
    for distribution in classes:  # a heavy tail has few landmarks, so add steps that grow by ratio
        lower, upper = np.quantile(distribution._landmarks, [0.3, 0.7])
        reach = (upper - lower) * 4.0 ** np.arange(250)
        steps = np.concatenate([lower - reach, upper + reach, distribution._breaks])
        edges = np.union1d(edges, steps[(steps > edges[0]) & (steps < edges[-1])])
    masses = np.array([between(*distribution._tails(edges)) for distribution in classes])
    nodes, weights = np.polynomial.legendre.leggauss(10)

    def at_nodes(low: Array, high: Array) -> Array:
        half = (high - low)[:, None] / 2
        x = low[:, None] + half * (1 + nodes)
        logs = log_densities(classes, x.reshape(-1, 1)).reshape(2, *x.shape)
        logs += np.log(half * weights)
        return np.where(np.isfinite(logs), logs, -np.inf)

    def sums(logs: Array) -> Array:
        return np.nan_to_num(np.exp((1 - _POWERS) * logs[0] + _POWERS * logs[1])).sum(axis=2)

    spacing = np.spacing(np.maximum(abs(edges[:-1]), abs(edges[1:])))
    wide = np.diff(edges) > np.maximum(1e5 * spacing, 1e-300)
    kept = [np.log(masses[:, ~np.pad(wide, 1)])]
    low, high = edges[:-1][wide], edges[1:][wide]
    whole = sums(at_nodes(low, high))
    tolerance = 1e-14 * whole.sum(axis=1, keepdims=True) + 1e-310
    while len(low):
        middle = (low + high) / 2
        rounding = np.spacing(np.maximum(abs(low), abs(high))) / (high - low)
        low, high = np.append(low, middle), np.append(middle, high)
        logs = at_nodes(low, high)
        halves = sums(logs)
        change = abs(halves.reshape(len(halves), 2, -1).sum(axis=1) - whole)
        unsettled = (change > tolerance + whole * rounding).any(axis=0) & (rounding < 0.01)
        unsettled = np.tile(unsettled, 2) & (len(low) < 20_000)  # more means a noisy density
        kept.append(logs[:, ~unsettled].reshape(2, -1))
        low, high, whole = low[unsettled], high[unsettled], halves[:, unsettled]
    return SummedPair(np.hstack(kept))
