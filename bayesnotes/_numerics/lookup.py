"""A list of outcomes and their probabilities."""

import numpy as np

from .arrays import Array


class Lookup:
    """The same as SciPy's logpmf and ppf, and several times as fast."""

    @np.errstate(divide="ignore")
    def __init__(self, values: Array, probabilities: Array) -> None:
        self.values, self.totals, order = values, probabilities.cumsum(), values.argsort()
        self.ascending, self.logs = values[order], np.log(probabilities[order])

    def log_mass(self, x: Array) -> Array:
        index = self.ascending[:-1].searchsorted(x)
        return np.where(self.ascending.take(index) == x, self.logs.take(index), -np.inf)

    def quantiles(self, u: Array) -> Array:
        return self.values[np.searchsorted(self.totals / self.totals[-1], u, side="right")]
