"""Means and scatter matrices that survive a large offset."""

import numpy as np

from .arrays import BLOCK_VALUES, Array

# These two set the order of the additions, and so the last digits of issued problem sets.
_WIDE = 24  # from this many features, a block is faster stored row by row


def means_and_scatters(
    rows: np.ndarray, codes: np.ndarray, counts: np.ndarray, diagonal: bool
) -> tuple[Array, Array]:
    """The mean and the scatter matrix of each class. `codes` gives the class of each row."""
    order, ends = codes.argsort(kind="stable"), counts.cumsum().tolist()
    members = (order[start:end] for start, end in zip([0, *ends], ends))
    means, scatters = zip(*(_mean_and_scatter(rows, index, diagonal) for index in members))
    return np.array(means), np.array(scatters)


@np.errstate(invalid="ignore", over="ignore")
def _mean_and_scatter(rows: np.ndarray, index: np.ndarray, diagonal: bool) -> tuple[Array, Array]:
    """The mean and scatter matrix of some rows, in one pass.

    They are measured from the mean of a sample of them. That removes any large offset, leaves
    little to cancel in the last step, and makes a constant feature exactly 0.
    """
    n, d = len(index), rows.shape[1]
    sample = rows[index[:: n // 256 + 1]].astype(float, copy=False)
    origin = sample[0] + (sample - sample[0]).sum(axis=0) / len(sample)
    total, scatter = np.zeros(d), np.zeros(d if diagonal else (d, d))
    step = max(256, BLOCK_VALUES // d)
    for start in range(0, n, step):
        chosen = index[start : start + step]
        # `take` is the quicker, but would first copy any other layout whole.
        block = rows.take(chosen, axis=0) if rows.flags.c_contiguous else rows[chosen]
        z = block.astype(float, order="C" if d >= _WIDE else "F", copy=False)
        z -= origin
        total += np.ones(len(z)) @ z
        scatter += np.einsum("nd,nd->d", z, z) if diagonal else z.T @ z
    mean = origin + total / n
    if diagonal:
        return mean, np.diag(scatter - total**2 / n)
    return mean, scatter - total[:, None] * total / n
