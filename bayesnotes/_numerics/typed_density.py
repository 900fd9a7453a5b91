"""A SciPy distribution that a user has defined by its density alone.

SciPy would integrate it from one end of its support, and then often misses a peak. Here the line
is cut into steps that grow away from each end and from `loc`, and each step is integrated alone.
"""

from typing import Any

import numpy as np
import scipy
from numpy.random import Generator

from .arrays import Array
from .distribution import Distribution
from .scipy_classes import Univariate, overrides

_DISTANCES = np.geomspace(1e-15, 1e15, 3000)
_MOST_KNOTS = 10**5


class TypedDensity(Univariate):
    """`total` is the integral of the density. Steps also grow away from any known `centres`."""

    def __init__(self, given: Any, low: float, high: float, centres: Array) -> None:
        super().__init__(given, low, high)
        loc = 0
        if hasattr(given, "dist"):
            loc = given.kwds.get("loc", [*given.args[given.dist.numargs :], 0][0])
        knots = np.add.outer([loc, *self._breaks, *centres], [*-_DISTANCES, 0, *_DISTANCES])
        self._knots = self._refined(np.unique(knots.clip(low, high)))
        masses = self._integrals(self._knots[:-1], self._knots[1:])
        self.total = masses.sum()
        self._below = np.append(0, masses.cumsum())
        self._above = np.append(masses[::-1].cumsum()[::-1], 0)
        self._spread = np.ptp(self._quantiles(np.array([self.total / 4])))
        self._support = self._end(self._knots[::-1], low), self._end(self._knots, high)
        self._breaks = np.array([end for end in self._support if np.isfinite(end)])

    def _pdf(self, x: Array) -> Array:
        if overrides(self._family, "pdf"):
            return self._call("pdf", x)
        return np.exp(self._call("logpdf", x))

    def _end(self, knots: Array, stated: float) -> float:
        """Where the formula becomes 0, if it does so before the stated end and means to."""
        densities = self._pdf(knots)
        last = np.flatnonzero((densities > 0) & (densities < np.inf)).max(initial=-1)
        if last in (-1, len(knots) - 1) or knots[last + 1] == stated:
            return stated
        inside, outside = knots[last : last + 2].tolist()
        # Underflow happens far out. A drop to 0 where there is still probability is a real end.
        is_cliff = densities[last + 1] == 0 and densities[last] * self._spread > 1e-12
        if not (is_cliff or self._is_exactly_zero(outside)):
            self._floor = max(self._floor, np.log(densities[last]))
            return stated
        for _ in range(8):
            x = np.linspace(inside, outside, 257)
            last = np.flatnonzero(self._pdf(x) > 0)[-1]
            inside, outside = x[last : last + 2].tolist()
        return min(inside, outside, key=lambda end: len(str(end)))  # 2.0, not 1.9999999999999998

    @np.errstate(all="ignore", under="raise", over="raise")
    def _is_exactly_zero(self, x: float) -> bool:
        """A formula also gives 0 where one of its factors is too small or too large for a float."""
        try:
            return self._given.pdf(x) == 0
        except FloatingPointError:
            return False

    def _integrals(self, starts: Array, ends: Array) -> Array:
        """By a seven-point rule. It includes both ends, so a jump cannot hide beside them."""
        densities = self._pdf(np.linspace(starts, ends, 7))
        weights = scipy.integrate.newton_cotes(6)[0] / 6
        # Without its negative part, a formula that is not a density has a total above 1.
        return weights @ np.nan_to_num(densities, posinf=0).clip(0) * (ends - starts)

    def _refined(self, knots: Array) -> Array:
        """Halve each step until its integral is small, and halving no longer changes it."""
        starts, ends = knots[:-1], knots[1:]
        while len(starts) and len(knots) < _MOST_KNOTS:
            middles = (starts + ends) / 2
            halves = self._integrals(starts, middles) + self._integrals(middles, ends)
            split = (np.abs(self._integrals(starts, ends) - halves) > 1e-15) | (halves > 2e-4)
            split &= (starts < middles) & (middles < ends)
            starts, ends = np.hstack([[starts, middles], [middles, ends]])[:, np.tile(split, 2)]
            knots = np.append(knots, middles[split])
        return np.sort(knots)

    def _tails(self, x: Array) -> tuple[Array, Array]:
        x = x.clip(self._knots[0], self._knots[-1])
        k = self._knots[1:-1].searchsorted(x)
        below = self._below[k] + self._integrals(self._knots[k], x)
        above = self._above[k + 1] + self._integrals(x, self._knots[k + 1])
        return below / self.total, above / self.total

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        return np.interp(u * self.total, self._below, self._knots)

    _draw = Distribution._draw  # SciPy's sampler would integrate the density for every number

    def _quantiles(self, tails: Array) -> Array:
        lower = np.interp(tails, self._below, self._knots)
        return np.append(lower, np.interp(tails, self._above[::-1], self._knots[::-1]))
