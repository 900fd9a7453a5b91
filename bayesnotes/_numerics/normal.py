"""A multivariate normal density, with its covariance factorised."""

from functools import cached_property

import numpy as np
import scipy

from .arrays import EPS, Array

WIDE = 24  # from this many features on, it is quicker to work along each row


class Normal:
    """`root` is the lower triangular matrix with root @ root.T == cov, if cov `is_regular`."""

    def __init__(self, mean: Array, cov: Array) -> None:
        upper, failed = scipy.linalg.lapack.dpotrf(cov)
        self.mean, self.cov, self.root, self.is_regular = mean, cov, upper.T, not failed
        self.sd, self.diagonal = np.sqrt(cov.diagonal()), np.count_nonzero(cov) == len(mean)

    @cached_property
    def whitener(self) -> Array:
        """The inverse of `root`: whitener @ (x - mean) is standard normal."""
        return scipy.linalg.lapack.dtrtri(self.root.T)[0].T

    @cached_property
    def log_peak(self) -> float:
        """The log density at the mean."""
        return -np.log(np.sqrt(2 * np.pi) * self.root.diagonal()).sum()

    def is_positive_definite(self) -> bool:
        """Cholesky's method can succeed by rounding alone, so look at the least eigenvalue too.

        These are the eigenvalues of the correlations, so that units never decide.
        """
        if self.diagonal or not self.is_regular:
            return self.is_regular
        sd, rounding = self.sd, len(self.sd) * EPS
        # A quick proof: this sum is at least 1 / (least eigenvalue), and the largest is at most d.
        if np.square(self.whitener * sd).sum() * len(sd) * rounding < 1:
            return True
        values = np.linalg.eigvalsh(self.cov / sd / sd[:, None])
        return values[0] > rounding * values[-1]

    def whiten(self, x: Array) -> Array:
        """Each row of x as a column, in the coordinates where this density is N(0, I)."""
        centred = (x - self.mean).T
        if len(centred) < WIDE:
            return self.whitener @ centred
        # The same product in half the operations, because the whitener is triangular.
        return scipy.linalg.blas.dtrmm(1, self.whitener.T, centred, trans_a=1, overwrite_b=1)

    def squared_distances(self, x: Array) -> Array:
        """The squared Mahalanobis distance of each row: r^2 = (x - mean)' inv(cov) (x - mean)."""
        if self.diagonal:
            centred = x - self.mean
            return np.dot(np.square(centred, out=centred), self.sd**-2)
        z = self.whiten(x)
        return np.einsum("dn,dn->n", z, z)


def lengths(z: Array) -> Array:
    """The length of each column. Its largest value is taken out, so that no square overflows."""
    size = np.abs(z).max(axis=0).clip(1e-300, 1e300)
    return size * np.linalg.norm(z / size, axis=0)
