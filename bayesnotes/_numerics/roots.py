"""Solve an equation in a threshold, where the two sides may jump past each other."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from math import asinh, copysign, inf, isinf, log, ulp

import numpy as np
import scipy

from .arrays import Array

# From a threshold, and the probability that a tie counts as above it, to two sides of an equation.
Sides = Callable[[float, float], tuple[float, float]]


def solve(sides: Sides, start: float, step: float, jumps: Array, precision: float) -> float:
    """The threshold at which the sides are equal for some split of a tie, or else are closest.

    Raising the threshold must never lower the left side or raise the right side. `jumps` holds the
    ascending thresholds at which a tie is known to have probability. The search begins with one
    `step` from `start`.
    """

    @cache
    def gap(threshold: float) -> float:
        """Positive where the left side is greater for every split, and 0 at a solution."""
        least, most = (relative_difference(*sides(threshold, above)) for above in (1, 0))
        return least if least > 0 else min(most, 0)

    if gap(start) == 0:
        return start
    index = bisect_left(jumps, 0.0, key=gap)
    if index < len(jumps) and gap(jumps[index]) == 0:
        return jumps[index]
    direction = copysign(1, -gap(start))
    near, far = start, start + step * direction
    while gap(far) * direction < 0:
        if abs(far - start) > 0.1 and gap(direction * inf) * direction <= 0:
            return direction * inf
        near, far = far, far + 3 * (far - near) + np.spacing(abs(far)) * direction
    if isinf(far):
        raise ValueError("problem: no threshold can be found, because the classes differ too much")
    return scipy.optimize.brentq(gap, near, far, xtol=precision, maxiter=3000)


def relative_difference(left: float, right: float) -> float:
    """The size of a difference, for sides as small as 1e-300. It is 0 within rounding."""
    # asinh limits the huge value from a side that is 0, which would mislead the root finder.
    difference = asinh(log(left + ulp(0)) - log(right + ulp(0)))
    return difference if abs(difference) > 1e-14 else 0.0


def excess(left: float, right: float) -> float:
    """How much `left` exceeds `right`, or 0 if it does so only by rounding or not at all."""
    return left - right if relative_difference(left, right) > 0 else 0.0


def part_of_jump(start: float, jump: float, target: float) -> float:
    """The gamma from 0 to 1 with start + gamma * jump = target. Rounding counts as 0 or 1."""
    return excess(target, start) / jump if excess(start + jump, target) else 1.0


def equalising_mixture(one: tuple[float, float], other: tuple[float, float]) -> tuple[float, float]:
    """The weights of two pairs of risks that make their mixture's two risks equal.

    The second risk is the larger in `one`, and the smaller in `other`.
    """
    rise, fall = excess(one[1], one[0]), excess(other[0], other[1])
    return (fall / (rise + fall), rise / (rise + fall)) if rise and one != other else (1.0, 0.0)


def convex_minimum(function: Callable[[float], float]) -> float:
    """Where a convex function is least on [0, 1]. Log odds find a minimum very near either end."""
    best = scipy.optimize.minimize_scalar(
        lambda log_odds: max(function(scipy.special.expit(log_odds)), -1e300),
        bounds=(-30, 30),
        options={"xatol": 1e-8},
    )
    return min(0.0, 1.0, scipy.special.expit(best.x), key=function)


def global_minimum(function: Callable[[Array], Array], reach: float) -> Array:
    """Where a function is least on (-reach, reach): scan it, and zoom in on each local minimum."""
    step = 0.1
    places = np.arange(-reach, reach, step)
    scan = np.concatenate([[np.inf], function(places), [np.inf]])
    minima = np.flatnonzero((scan[1:-1] <= scan[:-2]) & (scan[1:-1] <= scan[2:]))
    # Rounding makes many false minima where the function is level. Keep one of each depth.
    _, distinct = np.unique(scan[1:-1][minima].round(9), return_index=True)
    places = places[minima[distinct[:6]]]
    for _ in range(5):
        grid = places[:, None] + step * np.linspace(-1, 1, 41)
        values = function(grid)
        places, step = grid[np.arange(len(grid)), values.argmin(axis=1)], step / 20
    return grid.ravel()[values.argmin()]
