"""What the package needs to know about any distribution."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator

from .arrays import UNDERFLOW, Array
from .normal import Normal
from .points import combinations

Names = tuple[Hashable, ...]
Codes = dict[int, dict[Hashable, float]]  # for each feature with named outcomes, their numbers

MOST_OUTCOMES = 2**22

# The tail probabilities at which a distribution on the line is looked at.
_LEVELS = np.concatenate(
    [10 ** -np.geomspace(300, 20, 30), np.logspace(-19, -3, 33), np.linspace(0, 0.5, 65)[1:]]
)


class Distribution:
    """The distribution of the features in one class: p(x | class).

    Make one with `Gaussian`, `Categorical`, `Independent` or `Mixture`, or take one from SciPy.

    Examples
    --------
    >>> bn.Problem({"low": stats.poisson(3), "high": stats.poisson(5)}).distributions
    (poisson(3), poisson(5))
    """

    # The methods below take and return observations as the rows of an (n, features) array.
    _discrete: tuple[bool, ...]  # a flag for each feature
    _labels: Names | None = None  # the names of the features
    _codes: Codes = {}  # the named outcomes
    _normal: Normal | None = None  # the parameters, if it is Gaussian
    _surface = ""  # the surface on which the density is defined, if it is not the whole space
    _support = (-np.inf, np.inf)  # of one variable
    _breaks: Array = np.empty(0)  # the points at which the density of one variable may jump
    _floor = -np.inf  # a log density that is no larger may be wrong, because of underflow

    @property
    def dimension(self) -> int:
        """The number of features, d.

        Examples
        --------
        >>> bn.Gaussian([0, 0, 0], sd=1).dimension
        3
        """
        return len(self._discrete)

    @property
    def _on_a_line(self) -> bool:
        """Whether it is one continuous variable."""
        return self._discrete == (False,)

    @property
    def _parts(self) -> Sequence["Distribution"]:
        """Its features if they are independent, and otherwise itself alone."""
        return (self,)

    def _named(self, labels: Names) -> Self:
        """A copy whose features have these names."""
        named = copy(self)
        vars(named)["_labels"] = labels
        return named

    def _log_density(self, x: Array) -> Array:
        raise NotImplementedError

    def _underflows(self, x: Array) -> np.ndarray:
        """Where a density is very small, and cannot be computed."""
        low, high = self._support
        return ~(self._log_density(x) > self._floor) & (low < x[:, 0]) & (x[:, 0] < high)

    def _log_masses(self, outcomes: list[Array]) -> Iterator[Array]:
        """The log density at each block of `combinations(outcomes)`."""
        return map(self._log_density, combinations(outcomes))

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        """Turn uniform numbers into observations. Without a quantile function, draw new ones."""
        raise NotImplementedError

    def _draw(self, n: int, rng: Generator) -> Array:
        return self._from_uniform(uniform(rng, n, self.dimension), rng)

    def _marginal(self, columns: list[int]) -> "Distribution":
        """The distribution of these features, in this order."""
        if columns != list(range(self.dimension)):
            raise ValueError(f"the marginal distributions of {self} are not known")
        return self

    def _outcomes(self, negligible: float) -> list[Array] | None:
        """Each discrete feature's values, without tails of negligible mass. None if too many."""
        return None

    def _tails(self, x: Array) -> tuple[Array, Array]:
        """For one variable, P(X <= x) and P(X > x)."""
        raise NotImplementedError

    def _quantiles(self, tails: Array) -> Array:
        """For one variable, the points that leave these probabilities below, and then above."""
        raise NotImplementedError

    @cached_property
    def _landmarks(self) -> Array:
        """For one variable, sorted points that follow its probability far into both tails."""
        # SciPy cannot find the most remote quantiles of every distribution.
        for levels in (_LEVELS, _LEVELS[_LEVELS >= 1e-12]):
            with (
                warnings.catch_warnings(action="ignore"),
                suppress(ArithmeticError, ValueError, RuntimeError),
            ):
                points = self._quantiles(levels)
                points = np.unique(points[np.abs(points) < 1e150])
                # Quantiles are slow to find, so two more points go between each two of them.
                return np.interp(np.arange(3 * len(points) - 2) / 3, range(len(points)), points)
        raise ValueError(
            f"problem: SciPy cannot find the quantiles of {self}. If you defined it, check its "
            "_cdf and _ppf, or give only its _pdf"
        )


def log_densities(distributions: Sequence[Distribution], x: Array) -> Array:
    """A row for each distribution, and a column for each observation."""
    return np.array([distribution._log_density(x) for distribution in distributions])


def comparable_log_densities(distributions: Sequence[Distribution], x: Array) -> Array:
    """The same, or NaN where x is not finite, or where underflow hides which is the largest."""
    logs = np.fmax(log_densities(distributions, x), -np.inf)  # far out, SciPy may give NaN for 0
    # To win against a density that cannot be computed, the best must be well above the floor.
    unsure = logs.max(axis=0) < max(UNDERFLOW, *(d._floor + 8 for d in distributions))
    if unsure.any():
        unsure[unsure] = np.any([d._underflows(x[unsure]) for d in distributions], axis=0)
    return np.where(unsure | ~np.isfinite(x).all(axis=1), np.nan, logs)


def normals(distributions: Sequence[Distribution]) -> list[Normal]:
    """The distributions' parameters if all are Gaussian, and otherwise an empty list."""
    found = [d._normal for d in distributions if d._normal]
    return found if len(found) == len(distributions) else []


def landmarks(distributions: Sequence[Distribution]) -> Array:
    """The landmarks of several distributions. Many of them need fewer points each."""
    stride = min(1 + len(distributions) // 6, 16)
    points = [np.append(d._landmarks[::stride], d._landmarks[-1]) for d in distributions]
    return np.unique(np.concatenate(points))


def shared_codes(distributions: Sequence[Distribution]) -> Codes:
    """The named outcomes of all these distributions, for each feature that has any."""
    return {
        column: {name: code for d in distributions for name, code in d._codes[column].items()}
        for column in distributions[0]._codes
    }


def uniform(rng: Generator, n: int, dimension: int) -> Array:
    """Uniform numbers that are never 0, because the quantile at 0 may be infinite."""
    return rng.uniform(np.finfo(float).tiny, 1, (n, dimension))
