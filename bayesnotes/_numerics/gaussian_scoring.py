"""Gaussian discriminant functions: quick near the means, and still accurate far from them."""

from collections.abc import Sequence

import numpy as np

from .arrays import BLOCK_VALUES, Array
from .normal import WIDE, Normal

LARGE_SCORE = 500.0  # the difference of two larger scores loses too many digits


class GaussianScorer:
    """From observations (n, features) to ln prior + ln density, shifted so that the best is 0."""

    def __init__(self, classes: Sequence[Normal], log_priors: Array) -> None:
        peaks = np.array([normal.log_peak for normal in classes])
        self.classes, self.heights = classes, peaks - peaks.max() + log_priors
        self.linear = all(np.array_equal(normal.cov, classes[0].cov) for normal in classes[1:])
        if self.linear:  # the quadratic term is the same in every class, and is left out
            means, whitener = np.array([normal.mean for normal in classes]), classes[0].whitener
            self.centre = means.mean(axis=0)
            whitened = (means - self.centre) @ whitener.T
            self.weights = whitened @ whitener
            self.biases = log_priors - (whitened**2).sum(axis=1) / 2
            # Data near the origin lose no digits, and need not be copied to be centred.
            self.centred = (np.abs(self.weights) @ np.abs(self.centre)).max() < LARGE_SCORE
            if self.centred:
                self.biases -= self.weights @ self.centre

    def _linear(self, weights: Array, biases: Array, x: Array) -> Array:
        x = x if self.centred else x - self.centre
        # With one feature, the matrix product is several times slower than the plain one.
        scores = weights @ x.T if x.shape[1] > 1 else weights * x.T
        scores += biases[:, None]
        return scores

    def _quadratic(self, x: Array) -> Array:
        """Each class's height, less half the squared Mahalanobis distance from its mean."""
        # NumPy is quickest along long runs of memory: rows if they are wide, and otherwise columns.
        np.setbufsize(1024)  # or it copies short runs; the caller's errstate restores this
        x = x if x.shape[1] >= WIDE else np.asfortranarray(x)
        scores = np.empty((len(self.classes), len(x)))
        for row, normal in zip(scores, self.classes):
            np.multiply(normal.squared_distances(x), -0.5, out=row)
        scores += self.heights[:, None]
        return scores

    @np.errstate(invalid="ignore", over="ignore")
    def __call__(self, x: Array) -> Array:
        scores = self._linear(self.weights, self.biases, x) if self.linear else self._quadratic(x)
        return self._from_best(scores, x)

    def _from_best(self, scores: Array, x: Array) -> Array:
        """Shift the best score to 0, and compute again any scores that are too large."""
        top = scores.max(axis=0)
        scores -= top
        size = np.abs(top, out=top)
        if not size.max(initial=0) < LARGE_SCORE:  # also true of NaN
            close = ((scores > -size / 50).sum(axis=0) != 1) | ~np.isfinite(size)
            coarse = np.flatnonzero(close & ~(size < LARGE_SCORE))
            step = BLOCK_VALUES // x.shape[1] + 1  # differences need a dozen copies of x
            for start in range(0, len(coarse), step):
                rows = coarse[start : start + step]
                scores[:, rows] = self._by_differences(x[rows])
        return scores

    @np.errstate(invalid="ignore", over="ignore")
    def log_odds(self, x: Array) -> Array:
        """The first class's score less the second's, with shape (1, n)."""
        if self.linear:
            weights, biases = self.weights[:1] - self.weights[1:], self.biases[:1] - self.biases[1:]
            odds = self._linear(weights, biases, x)
            if np.vdot(odds, odds) < np.inf:  # so every one is finite
                return odds
        elif (scores := self._quadratic(x)).min(initial=0) > -LARGE_SCORE:
            return scores[:1] - scores[1:]
        scores = self(x) if self.linear else self._from_best(scores, x)
        return scores[:1] - scores[1:]

    def joint(self, x: Array) -> Array:
        """Prior times density, up to a factor at each x. Two classes need only one exponential."""
        if len(self.classes) == 2 and (log_odds := self.log_odds(x)).max(initial=0) < 700:
            joint = np.ones((2, len(x)))
            np.exp(log_odds, out=joint[:1])
            return joint
        scores = self(x)
        return np.exp(scores, out=scores)

    def _by_differences(self, x: Array) -> Array:
        """Find each observation's best class by comparing pairs, then score the rest against it."""
        possible = np.flatnonzero(np.isfinite(self.heights)).tolist()
        best = np.full(len(x), possible[0])

        def lead(k: int) -> Array:
            result = np.zeros(len(x))
            for r in np.unique(best[best != k]):
                distance = _distance_gap(self.classes[k], self.classes[r], x[best == r])
                result[best == r] = self.heights[k] - self.heights[r] - distance / 2
            return result

        for k in possible[1:]:
            best[lead(k) > 0] = k
        scores = np.full((len(self.classes), len(x)), -np.inf)
        scores[possible] = [lead(k) for k in possible]
        return np.where(np.isfinite(x).all(axis=1), scores, np.nan)


def _distance_gap(one: Normal, other: Normal, x: Array) -> Array:
    """The squared Mahalanobis distance from x to `one`, less that to `other`."""
    if one.log_peak < other.log_peak:
        return -_distance_gap(other, one, x)
    scale = np.maximum(1, (np.abs(x) * 1e-130 / np.minimum(one.sd, other.sd)).max(axis=1))
    a, b = (x - one.mean) / scale[:, None], (x - other.mean) / scale[:, None]  # no overflow
    za, zb = a @ one.whitener.T, b @ other.whitener.T
    to_one, to_other = (za**2).sum(axis=1), (zb**2).sum(axis=1)

    # With P = cov^-1:  a'P1 a - b'P2 b = (P1 a)'(cov2 - cov1)(P2 a) + (a - b)'P2 (a + b).
    # Whatever the classes share cancels exactly here, before x can magnify its rounding.
    precision = other.whitener.T @ other.whitener
    left, change, right = za @ one.whitener, other.cov - one.cov, a @ precision
    weights = precision @ (other.mean - one.mean)
    moved = left @ change
    curved = (moved * scale[:, None] * right).sum(axis=1)  # scaled back first, to avoid underflow
    curved = np.where(np.isfinite(curved), curved, (moved * right).sum(axis=1) * scale)
    gap = (curved + (a + b) @ weights) * scale
    # Of the two ways to the answer, take the one whose terms, and so whose rounding, are smaller.
    size = (abs(left) @ abs(change) * abs(right)).sum(axis=1) + abs(a + b) @ abs(weights) / scale
    return np.where(size < to_one + to_other, gap, (to_one - to_other) * scale * scale)
