"""Points that stand for a class: every combination of its outcomes, or a quasi-random sample."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import scipy

from .arrays import BLOCK_VALUES, Array

REPLICATES = 16
_BITS = 30


def outer_sums(tables: Sequence[Array]) -> Iterator[Array]:
    """Every sum of one column from each table, in blocks that depend only on their widths."""

    def add(one: Array, other: Array) -> Array:
        return (one[:, :, None] + other[:, None, :]).reshape(len(one), -1)

    zero, half = np.zeros((len(tables[0]), 1)), len(tables) // 2
    first, second = reduce(add, tables[:half], zero), reduce(add, tables[half:], zero)
    step = max(1, BLOCK_VALUES // 4 // second.shape[1])
    for start in range(0, first.shape[1], step):
        yield add(first[:, start : start + step], second)


def combinations(values: Sequence[Array]) -> Iterator[Array]:
    """Every row that takes one value from each list, a block of rows at a time."""
    tables = [np.outer(axis, column) for axis, column in zip(np.eye(len(values)), values)]
    return (block.T for block in outer_sums(tables))


def quasi_uniform(samples: int, dimension: int, rng: np.random.Generator) -> Iterator[Array]:
    """One Sobol set under independent digital shifts, whose scatter gives the standard error."""
    power = (-(-samples // REPLICATES) - 1).bit_length()
    points = scipy.stats.qmc.Sobol(dimension, bits=_BITS, rng=rng).random_base2(power)
    digits = (points * 2**_BITS).astype(np.uint32)
    for shift in rng.integers(2**_BITS, size=(REPLICATES, dimension), dtype=np.uint32):
        yield ((digits ^ shift) + 0.5) / 2**_BITS


def standard_error(replicates: Array, costs: Array, priors: Array, samples: int) -> float:
    """The standard error of a mean cost, from replicates of P(action | class). One is exact."""
    if len(replicates) == 1:
        return 0.0
    totals = (replicates * costs).sum(axis=2) @ priors
    one_point = priors @ np.ptp(costs, axis=1) / samples  # a sample cannot show less than this
    return float(max(totals.std(ddof=1) / np.sqrt(len(totals)), one_point))
