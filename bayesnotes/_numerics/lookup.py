"""A list of outcomes and their probabilities."""

import numpy as np

from .arrays import Array, Integers


class Lookup:
    """The same as SciPy's logpmf and ppf, and several times as fast."""

    @np.errstate(divide="ignore")
    def __init__(self, values: Array, probabilities: Array) -> None:
        self.values, self.totals, order = values, probabilities.cumsum(), values.argsort()
        self.ascending, self.logs = values[order], np.log(probabilities[order])

    def log_mass(self, x: Array) -> Array:
        index = self._rank(x)
        return np.where(self.ascending.take(index) == x, self.logs.take(index), -np.inf)

    def _rank(self, x: Array) -> Integers:
        """Among a few outcomes, counting the smaller ones is quicker than a binary search."""
        if len(self.ascending) > 16:
            return self.ascending[:-1].searchsorted(x)
        return (self.ascending[:-1, None] < x).sum(axis=0, dtype=np.uint8).astype(np.intp)

    def quantiles(self, u: Array) -> Array:
        return self.values[np.searchsorted(self.totals / self.totals[-1], u, side="right")]
