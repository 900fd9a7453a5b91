"""The types and constants that the numerical methods share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.integer]
Function = Callable[[Array], Array]

BLOCK_VALUES = 2**16  # this many numbers fit in the processor's cache
EPS = float(np.finfo(float).eps)
TIE = 1e-12  # logarithms this close differ only by rounding, and count as equal


def between(below: Array, above: Array) -> Array:
    """The probabilities before, between and after ascending points, given each point's two tails.

    Each comes from the smaller tail, so that a tiny probability keeps its digits.
    """
    below, above = np.concatenate([[0], below, [1]]), np.concatenate([[1], above, [0]])
    left, right = below[1:] - below[:-1], above[:-1] - above[1:]
    return np.maximum(np.where(below[1:] < above[:-1], left, right), 0)
