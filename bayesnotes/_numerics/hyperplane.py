"""A hyperplane: its two sides, and its best place between N(0, I) and N(mean, diag(variances))."""

import numpy as np

from .arrays import EPS, Array, Function
from .roots import global_minimum


@np.errstate(over="ignore", invalid="ignore")
def signed_distances(x: Array, weights: Array, bias: float) -> Array:
    """x @ weights + bias. It is 0 where it is only rounding error, and NaN if x is not finite."""
    h, size = x @ weights + bias, np.abs(x) @ np.abs(weights) + abs(bias)
    # Far from the origin, rounding may be as large as a class, and must not count as a tie.
    h[np.abs(h) < np.minimum((len(weights) + 2) * EPS * size, 1e-9)] = 0
    return np.where(np.isfinite(x).all(axis=1), h, np.nan)


def best_direction(mean: Array, variances: Array, risk: Function) -> Array:
    """The unit direction with the least `risk`, which is NaN where a direction has no threshold.

    Anderson and Bahadur (1962): the best direction is mean / (a + b variances), for some a and b
    that make no denominator negative. One of them may be negative, so the curve is longer than
    the textbook's sweep of s from 0 to 1.
    """
    m, v = mean.copy(), variances
    above, below = v - v.min(), v.max() - v
    if not above.any():
        above = below = np.ones(len(v))
    # Where m is 0 along the narrowest or widest axis, the best direction can still use that axis.
    # A shift of m, too small to change the error, bends the ends of the curve to include it.
    for axis in (v.argmin(), v.argmax()):
        m[axis] = np.copysign(max(abs(m[axis]), 1e-10 * min(1, np.sqrt(v[axis]))), m[axis])

    def directions(t: Array) -> Array:
        balance = np.exp(t)[..., None]
        w = m / (above / balance + below * balance)
        return w / np.sqrt(np.square(w).sum(axis=-1, keepdims=True))

    def risk_along(t: Array) -> Array:
        return np.fmin(risk(directions(t)), np.inf)

    reach = 20 + np.log(v.max() / v.min()) + np.log1p(np.abs(m).max()) / 2
    return directions(global_minimum(risk_along, reach))


@np.errstate(all="ignore")
def crossing(mean: Array, variance: Array, log_weights: Array) -> Array:
    """Where the weighted density of N(0, 1) falls below that of N(mean, variance), or NaN."""
    odds = 2 * (log_weights[1] - log_weights[0]) - np.log(variance)
    root = np.sqrt(variance) * np.sqrt(mean**2 + odds * (1 - variance))
    cut = (mean**2 - odds * variance) / (mean + root)
    return np.where(np.isfinite(cut), cut, np.nan)
