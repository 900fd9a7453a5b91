"""The types, constants and small functions that the numerical methods share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.integer]
Function = Callable[[Array], Array]

BLOCK_VALUES = 2**16  # this many numbers fit in the processor's cache
EPS = float(np.finfo(float).eps)
TIE = 1e-12  # logarithms this close differ only by rounding, and count as equal
UNDERFLOW = -700  # near the logarithm of the smallest float


def between(below: Array, above: Array) -> Array:
    """The probabilities before, between and after ascending points, given each point's two tails.

    Each comes from the smaller tail, so that a tiny probability keeps its digits.
    """
    below, above = np.concatenate([[0], below, [1]]), np.concatenate([[1], above, [0]])
    left, right = below[1:] - below[:-1], above[:-1] - above[1:]
    return np.maximum(np.where(below[1:] < above[:-1], left, right), 0)


def rounded(value: object) -> str:
    """Six significant figures: stable across machines, so nbval can compare them."""
    if isinstance(value, np.ndarray) and value.ndim:
        shown = ", ".join(rounded(item) for item in value[:8])
        return f"[{shown}, ...]" if len(value) > 8 else f"[{shown}]"
    if isinstance(value, float | np.floating):
        return f"{value + 0.0:.6g}"
    return str(value)
