"""SciPy's gaussian_kde: a mixture of many Gaussians with one covariance."""

from functools import cached_property

import numpy as np
import scipy
from numpy.random import Generator

from .arrays import BLOCK_VALUES, Array
from .distribution import Distribution
from .normal import Normal


class KernelDensity(Distribution):
    """p(x) = sum of weights[k] N(x; centres[k], cov). This is quicker than SciPy's own logpdf."""

    def __init__(self, centres: Array, weights: Array, cov: Array) -> None:
        self._centres, index = np.unique(centres[weights > 0], axis=0, return_inverse=True)
        self._weights = np.bincount(index.ravel(), weights[weights > 0]).astype(float)
        # Measured from one of the centres, a large offset costs no digits.
        self._kernel, self._discrete = Normal(self._centres[0], cov), (False,) * len(cov)

    def _blocks(self, x: Array) -> list[Array]:
        return np.array_split(x, len(x) * len(self._centres) // BLOCK_VALUES + 1)

    @np.errstate(invalid="ignore")
    def _log_density(self, x: Array) -> Array:
        centres, sums = self._kernel.whiten(self._centres).T, []
        for z in self._blocks(self._kernel.whiten(x).T):
            squares = scipy.spatial.distance.cdist(z, centres, "sqeuclidean")
            least = squares.min(axis=1)  # taken out of the sum, so that it cannot underflow
            terms = np.exp(np.maximum((least[:, None] - squares) / 2, -700))
            sums.append(np.log(terms @ self._weights) - least / 2)
        return self._kernel.log_peak + np.concatenate(sums)

    def _from_uniform(self, u: Array, rng: Generator) -> Array:
        noise = scipy.special.ndtri(u) @ self._kernel.root.T
        return rng.choice(self._centres, len(u), p=self._weights) + noise

    def _marginal(self, columns: list[int]) -> Distribution:
        cov = self._kernel.cov[np.ix_(columns, columns)]
        return KernelDensity(self._centres[:, columns], self._weights, cov)

    def _tails(self, x: Array) -> tuple[Array, Array]:
        blocks = ((b[:, None] - self._centres.T) / self._kernel.sd for b in self._blocks(x))
        below, above = np.hstack([scipy.special.ndtr([z, -z]) @ self._weights for z in blocks])
        return below, above

    @cached_property
    def _landmarks(self) -> Array:
        """Steps of a quarter of the kernel's width near each centre, and longer in the tails."""
        step = self._kernel.sd[0] / 4
        places = np.unique(np.round(self._centres / step))
        outside = np.append(places[0] - np.arange(0, 149, 4), places[-1] + np.arange(0, 149, 4))
        return step * np.union1d(places[:, None] + np.arange(-16, 17), outside)

    def __repr__(self) -> str:
        return f"gaussian_kde of {len(self._centres)} distinct points"
