"""SciPy's distributions, with the methods of `Distribution`."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.random import Generator

from .arrays import UNDERFLOW, Array, rounded
from .distribution import MOST_OUTCOMES, Distribution
from .lookup import Lookup

# SciPy has two interfaces, such as stats.gamma(2) and stats.Normal(). These are their names.
_NEWER_NAMES = {"sf": "ccdf", "ppf": "icdf", "isf": "iccdf"}
_SURFACES = {"dirichlet": "a simplex", "vonmises_fisher": "a sphere"}
_SUBNORMAL = float(np.log(np.finfo(float).tiny))  # smaller floats have fewer digits


def overrides(family: Any, method: str) -> bool:
    """Whether a continuous family has its own formula for a method, such as "cdf"."""
    if isinstance(family, scipy.stats.rv_continuous):
        name = f"_{method}"
        return getattr(type(family), name) is not getattr(scipy.stats.rv_continuous, name)
    return f"_{method}_formula" in vars(type(family))


class Univariate(Distribution):
    """A SciPy distribution of one variable."""

    def __init__(self, given: Any, low: float, high: float) -> None:
        self._given, self._family, self._support = given, getattr(given, "dist", given), (low, high)
        bases = {base.__name__ for base in type(self._family).__mro__}
        self._discrete = (bool(bases & {"rv_discrete", "DiscreteDistribution"}),)
        self._is_short = high - low <= 8
        self._breaks = np.array([end for end in (low, high) if np.isfinite(end)])
        self._is_laplace = "laplace_gen" in bases  # its logpdf underflows, so it is replaced
        if "rv_continuous" in bases and not (self._is_laplace or overrides(self._family, "logpdf")):
            self._floor = _SUBNORMAL
        if "rv_histogram" in bases:
            bins = self._family._hbins  # SciPy has no public name for them
            self._breaks = np.interp(bins, bins[[0, -1]], [low, high])

    @np.errstate(all="ignore")
    def _call(self, name: str, x: Array) -> Array:
        return (getattr(self._given, name, None) or getattr(self._given, _NEWER_NAMES[name]))(x)

    def _log_density(self, x: Array) -> Array:
        if self._is_laplace:
            return _log_laplace(x[:, 0], *self._given.args, **self._given.kwds)
        if self._is_short and self._table:
            return self._table.log_mass(x[:, 0])
        return self._call("logpmf" if self._discrete[0] else "logpdf", x[:, 0])

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        try:
            table = (self._is_short or len(u) > 4000) and self._table  # a long one is slow to make
            return table.quantiles(u) if table else self._call("ppf", u)
        except RuntimeError:
            raise ValueError(f"problem: the tail of {self} is too heavy to sample") from None

    def _draw(self, n: int, rng: Generator) -> Array:
        # SciPy's own sampler is much quicker, but it cuts discrete values to whole numbers.
        if not hasattr(self._given, "rvs") or (self._discrete[0] and self._median % 1):
            return super()._draw(n, rng)
        return self._given.rvs((n, 1), random_state=rng)

    def _tails(self, x: Array) -> tuple[Array, Array]:
        if self._discrete[0]:
            x = self._median + np.floor(x - self._median)
        below, above = self._call("cdf", x), self._call("sf", x)
        if np.isnan(below + above).any():  # SciPy may give NaN far out, where the density is 0
            lost = np.isnan(below + above) & ~(self._log_density(x[:, None]) > UNDERFLOW)
            below, above = np.where(lost, [x > self._median, x < self._median], [below, above])
        return below, above

    def _quantiles(self, tails: Array) -> Array:
        return np.concatenate([self._call("ppf", tails), self._call("isf", tails)])

    @cached_property
    def _landmarks(self) -> Array:
        if isinstance(self._family, type(scipy.stats.vonmises)) and not len(self._breaks):
            raise ValueError(
                f"problem: {self} repeats itself along the line, so it has a posterior but no "
                "regions or errors. For one period, use scipy.stats.vonmises_line"
            )
        return super()._landmarks

    @cached_property
    def _table(self) -> Lookup | None:
        low, high = self._support
        if not self._discrete[0] or hasattr(self._family, "xk"):
            return None
        listed = [np.arange(low, high + 1.0)] if self._is_short else self._outcomes(1e-18)
        return Lookup(listed[0], self._call("pmf", listed[0])) if listed else None

    @cached_property
    def _median(self) -> float:
        return float(self._call("ppf", np.array(0.5)))

    def _outcomes(self, negligible: float) -> list[Array] | None:
        if not self._discrete[0]:
            return None
        low, high = self._support
        if hasattr(self._family, "xk"):  # made from a list of values, which may not be integers
            return [self._family.xk + float(low - self._family.xk[0])]
        # Go further and further from the median, until the rest is negligible.
        for reach in 2.0 ** np.arange(4, np.log2(MOST_OUTCOMES)):
            ends = self._median + np.array([-reach, reach])
            if self._call("pmf", ends).max() * reach <= negligible:
                values = np.arange(max(low, ends[0]), min(high, ends[1]) + 1, dtype=float)
                mass = self._call("pmf", values)
                if mass.sum() > 1 - 1e-9:
                    return [values[mass > negligible / reach]]
        return None

    def __repr__(self) -> str:
        if self._family is self._given:
            return " ".join(str(self._given).split())
        named = [f"{key}={rounded(value)}" for key, value in self._given.kwds.items()]
        return f"{self._family.name}({', '.join([*map(rounded, self._given.args), *named])})"


def _log_laplace(x: Array, loc: float = 0, scale: float = 1) -> Array:
    return -np.abs(x - loc) / scale - np.log(2 * scale)


class Multivariate(Distribution):
    """A SciPy distribution of a vector, such as multivariate_t or multinomial."""

    def __init__(self, name: str, given: Any) -> None:
        self._given, self._name = given, type(given).__name__.removesuffix("_frozen")
        rows = self._draw(2, np.random.default_rng(0)) if hasattr(given, "rvs") else np.empty(0)
        if getattr(rows, "ndim", 0) != 2:
            raise ValueError(f"{name} must be a distribution of vectors that SciPy can sample")
        self._discrete = (hasattr(given, "logpmf"),) * rows.shape[1]
        self._surface = _SURFACES.get(self._name, "")

    @np.errstate(all="ignore")
    def _log_density(self, x: Array) -> Array:
        if not self._discrete[0]:
            return np.ravel(self._given.logpdf(x.T if self._name == "dirichlet" else x))
        counts = ((x == x.round()) & (x >= 0)).all(axis=1) & (x.sum(axis=1) == self._given.n)
        logs = np.full(len(x), -np.inf)
        logs[counts] = self._given.logpmf(x[counts].astype(int))
        return logs

    def _draw(self, n: int, rng: Generator) -> Array:
        return self._given.rvs(size=n, random_state=rng)

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        return self._draw(len(u), rng).reshape(u.shape).astype(float) if len(u) else u

    def _marginal(self, columns: list[int]) -> Distribution:
        if self._name != "multivariate_t":
            return super()._marginal(columns)
        loc, shape = self._given.loc[columns], self._given.shape[np.ix_(columns, columns)]
        if len(columns) == 1:
            t = scipy.stats.t(self._given.df, loc.item(), shape.item() ** 0.5)
            return Univariate(t, -np.inf, np.inf)
        return Multivariate("t", scipy.stats.multivariate_t(loc, shape, self._given.df))

    def _outcomes(self, negligible: float) -> list[Array] | None:
        return [np.arange(self._given.n + 1.0)] * self.dimension if self._discrete[0] else None

    def __repr__(self) -> str:
        return f"{self._name} of {self.dimension} features"
