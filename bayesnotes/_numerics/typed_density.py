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
from .scipy_classes import Univariate

_DISTANCES = np.geomspace(1e-15, 1e15, 3000)
_MOST_KNOTS = 10**5


class TypedDensity(Univariate):
    """`total` is the integral of the density."""

    def __init__(self, given: Any, low: float, high: float) -> None:
        super().__init__(given, low, high)
        loc = given.kwds.get("loc", [*given.args[given.dist.numargs :], 0][0])
        knots = np.add.outer([loc, *self._breaks], [*-_DISTANCES, 0, *_DISTANCES])
        self._knots = self._refined(np.unique(knots.clip(low, high)))
        masses = self._integrals(self._knots[:-1], self._knots[1:])
        self.total = masses.sum()
        self._below = np.append(0, masses.cumsum())
        self._above = np.append(masses[::-1].cumsum()[::-1], 0)

    def _integrals(self, starts: Array, ends: Array) -> Array:
        """By a seven-point rule. It includes both ends, so a jump cannot hide beside them."""
        densities = self._call("pdf", np.linspace(starts, ends, 7))
        weights = scipy.integrate.newton_cotes(6)[0] / 6
        # Without its negative part, a formula that is not a density has a total above 1.
        return weights @ np.nan_to_num(densities, posinf=0).clip(0) * (ends - starts)

    def _refined(self, knots: Array) -> Array:
        """Halve each step until that no longer changes its integral."""
        starts, ends = knots[:-1], knots[1:]
        while len(starts) and len(knots) < _MOST_KNOTS:
            middles = (starts + ends) / 2
            halves = self._integrals(starts, middles) + self._integrals(middles, ends)
            rough = np.abs(self._integrals(starts, ends) - halves) > 1e-15
            rough &= (starts < middles) & (middles < ends)
            starts, ends = np.hstack([[starts, middles], [middles, ends]])[:, np.tile(rough, 2)]
            knots = np.append(knots, middles[rough])
        return np.sort(knots)

    def _tails(self, x: Array) -> tuple[Array, Array]:
        x = x.clip(self._knots[0], self._knots[-1])
        k = self._knots[1:-1].searchsorted(x)
        below = self._below[k] + self._integrals(self._knots[k], x)
        above = self._above[k + 1] + self._integrals(x, self._knots[k + 1])
        return below / self.total, above / self.total

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        """Interpolate between the knots, and then correct for the curve between them."""
        aims = wanted = u.ravel() * self.total
        for _ in range(4):
            reached = self._tails(np.interp(aims, self._below, self._knots))[0] * self.total
            aims = (aims + wanted - reached).clip(wanted / 2, (wanted + self.total) / 2)
        return np.interp(aims, self._below, self._knots).reshape(u.shape)

    _draw = Distribution._draw  # SciPy's sampler would integrate the density for every number

    def _quantiles(self, tails: Array) -> Array:
        lower = np.interp(tails, self._below, self._knots)
        return np.append(lower, np.interp(tails, self._above[::-1], self._knots[::-1]))
