"""Cuts on a statistic that slide together, and the place where their probabilities balance."""

from collections.abc import Sequence
from functools import cache
from math import isinf

import numpy as np

from . import roots
from .arrays import TIE, Array
from .cells import Thresholds
from .integrals import SAMPLES, Integral


class SlidingCuts:
    """At the place t, the cuts are t + `offsets`. There is an integral for each class."""

    def __init__(self, integrals: Sequence[Integral], offsets: Array, tolerance: float) -> None:
        self.integrals, self.offsets = integrals, offsets
        self.cuts = cache(lambda t: Thresholds(t + offsets, tolerance))
        self.sampled = self._rough = False
        self._integrate = cache(self._integrate_once)

    def probabilities(self, j: int, t: float) -> Array:
        """In class j, P(value below the first cut), P(at it), P(above it), and so on."""
        return self._integrate(j, t, self._rough)

    def _integrate_once(self, j: int, t: float, rough: bool) -> Array:
        if rough and (estimate := self.integrals[j].estimate):
            return estimate(self.cuts(t))
        replicates = self.integrals[j].probabilities(self.cuts(t))
        self.sampled |= len(replicates) > 1
        return replicates.sum(axis=0) / len(replicates)

    def solve(self, sides: roots.Sides, start: float, precision: float) -> float:
        """The t at which the sides are equal. They must be computed from `probabilities`."""
        atoms = np.concatenate([integral.atoms() for integral in self.integrals])
        jumps, step = np.unique(atoms[np.isfinite(atoms), None] - self.offsets), 1.0
        if any(integral.estimate for integral in self.integrals):
            # Solve with rough probabilities first. Then only a few exact ones are needed.
            self._rough = True
            guess = roots.solve(sides, start, step, jumps, 1e-4)
            self._rough = False
            if not isinf(guess):
                start, step, jumps = guess, 0.001, jumps[np.abs(jumps - guess) < 0.1]
        t = roots.solve(sides, start, step, jumps, precision)
        ties = (self.probabilities(j, t)[1::2].sum() for j in range(len(self.integrals)))
        if self.sampled and sum(ties) < 1.5 / SAMPLES:
            return t + 3 * TIE  # one sampled point is not a real tie, so step past it
        return t
