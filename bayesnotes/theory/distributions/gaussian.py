"""The normal distribution, in any dimension."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Never, Self

import numpy as np
import scipy
from numpy.random import Generator

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names, Values
from bayesnotes._inputs.covariance import as_normal
from bayesnotes._inputs.observations import Reader
from bayesnotes._numerics.distribution import Distribution
from bayesnotes._numerics.normal import Normal, lengths
from bayesnotes.theory.table import rounded
from bayesnotes.theory.value import Frozen, set_fields


@dataclass(frozen=True, eq=False)
class Gaussian(Distribution, Frozen):
    """A normal class: p(x) = exp(-r^2 / 2) / sqrt(det(2 pi cov)), where r is `mahalanobis`.

    Parameters
    ----------
    mean : number, vector, dict or Series
        Labels name the features. `sd`, `cov` and the other classes are matched to them.
    sd : number or vector, optional
        The standard deviations of independent features.
    cov : number or matrix, optional
        The variance, or the covariance matrix. Give either `sd` or `cov`.

    Attributes
    ----------
    mean, sd : array of shape (d,)
    cov : array of shape (d, d)

    Examples
    --------
    >>> bn.Gaussian(2000, sd=1000)
    Gaussian(2000, sd=1000)
    >>> bn.Gaussian([3, 6], cov=[[4, 1], [1, 9]]).sd
    array([2., 3.])
    """

    mean: Array
    cov: Array
    sd: Array
    _normal: Normal

    def __init__(
        self, mean: Values, *_: Never, sd: Values | None = None, cov: Values | None = None
    ) -> None:
        if _:
            raise ValueError("write sd= or cov= before the second argument, because books differ")
        self._set(*as_normal(mean, sd, cov))

    def _set(self, normal: Normal, labels: Names | None = None) -> Self:
        set_fields(self, mean=normal.mean, cov=normal.cov, sd=normal.sd, _normal=normal)
        set_fields(self, _labels=labels, _discrete=(False,) * len(normal.mean))
        return self

    def mahalanobis(self, x: Values) -> Array:
        """The Mahalanobis distance r from the mean, where r^2 = (x - mean)' inv(cov) (x - mean).

        Parameters
        ----------
        x : one observation, or one in each row

        Returns
        -------
        float or array of shape (n,)
            r, not its square.

        Examples
        --------
        >>> bn.Gaussian([0, 0], sd=[1, 2]).mahalanobis([[3, 8], [0, 2]])
        array([5., 1.])
        """

        def distance(block: Array) -> Array:
            checks.require_finite("x", block)
            # With cov = L L', the vector z = inv(L) (x - mean) is N(0, I), and r is its length.
            with np.errstate(over="ignore"):
                return lengths(self._normal.whiten(block))

        return Reader(self.dimension, self._labels).apply(distance, x)

    @property
    def _parts(self) -> Sequence[Distribution]:
        if self.dimension == 1 or not self._normal.diagonal:
            return (self,)
        return [self._marginal([column]) for column in range(self.dimension)]

    def _log_density(self, x: Array) -> Array:
        return self._normal.log_peak - self._normal.squared_distances(x) / 2

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        return self.mean + scipy.special.ndtri(u) @ self._normal.root.T

    def _marginal(self, columns: list[int]) -> Distribution:
        return fitted_gaussian(self.mean[columns], self.cov[np.ix_(columns, columns)])

    def _tails(self, x: Array) -> tuple[Array, Array]:
        z = (x - self.mean) / self.sd
        return scipy.special.ndtr(z), scipy.special.ndtr(-z)

    def _quantiles(self, tails: Array) -> Array:
        z = scipy.special.ndtri(tails)
        return self.mean + self.sd * np.concatenate([z, -z])

    def __repr__(self) -> str:
        mean, sd = (rounded(v[0] if v.size == 1 else v) for v in (self.mean, self.sd))
        spread = f"sd={sd}" if self._normal.diagonal else f"cov={rounded(self.cov)}"
        return f"Gaussian({mean}, {spread})"


def fitted_gaussian(mean: Array, cov: Array, labels: Names | None = None) -> Gaussian:
    """A Gaussian from parameters that have been checked already."""
    return object.__new__(Gaussian)._set(Normal(mean, cov), labels)
