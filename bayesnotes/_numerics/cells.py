"""The two ways to sort values into numbered cells: by thresholds, and by the largest score."""

from dataclasses import dataclass

import numpy as np

from .arrays import TIE, Array, Integers


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The cells are: below the first cut, at it, between it and the next, at that one, and so on.

    The cuts ascend. Values have shape (1, n).
    """

    cuts: Array
    tolerance: float

    @property
    def count(self) -> int:
        return 2 * len(self.cuts) + 1

    def cells(self, values: Array) -> Integers:
        cells = np.zeros(values.shape[1:], np.min_scalar_type(self.count))
        for cut in self.cuts.tolist():
            cells += (values[0] >= cut - self.tolerance).view(np.uint8)
            cells += (values[0] > cut + self.tolerance).view(np.uint8)
        return cells

    @np.errstate(invalid="ignore")
    def margins(self, values: Array) -> Array:
        """How far each value is from a tie."""
        return np.abs(values - self.cuts[:, None]).min(axis=0, initial=np.inf)

    def scores(self, values: Array, choices: Array) -> Array:
        """For each action, how far the value lies inside the interval where it is chosen."""
        value = values[0].clip(-1e200, 1e200)
        scores = np.full((choices.shape[1], len(value)), -np.inf)
        edges = np.concatenate([[-1e300], self.cuts.clip(-1e100, 1e100), [1e300]])
        for lower, upper, action in zip(edges, edges[1:], choices[::2].argmax(axis=1)):
            scores[action] = np.maximum(scores[action], np.minimum(value - lower, upper - value))
        return scores

    def lead(self, values: Array, one: Integers, other: Integers) -> Array:
        """For each row of values, a function that is 0 where its two cells meet."""
        low, high = np.minimum(one, other) // 2, (np.maximum(one, other) - 1) // 2
        cuts = np.append(self.cuts, np.nan)
        return values[0] - cuts[np.where(low == high, low, -1), None]


@dataclass(frozen=True, eq=False)
class Largest:
    """There is a cell for each row of scores. The best scores are 0, and the first of them wins."""

    count: int

    def cells(self, scores: Array) -> Integers:
        # This is (scores >= -TIE).argmax(axis=0), which NumPy does several times more slowly.
        ranks = np.arange(self.count, 0, -1, dtype=np.min_scalar_type(self.count))
        return self.count - ((scores >= -TIE).T * ranks).max(axis=-1).T

    def margins(self, scores: Array) -> Array:
        """How far each best score is from a tie."""
        return -np.sort(scores, axis=0)[-2:][0]

    def scores(self, scores: Array, choices: Array) -> Array:
        return scores

    def lead(self, scores: Array, one: Integers, other: Integers) -> Array:
        """For each row of scores, a function that is 0 where its two cells meet."""
        rows = np.arange(len(one))
        return scores[one % self.count, rows] - scores[other % self.count, rows]


Partition = Thresholds | Largest


def cells_or_undefined(partition: Partition, values: Array) -> Integers:
    """Each value's cell. NaN goes to an extra cell, numbered `partition.count`."""
    return np.where(np.isnan(values[0]), partition.count, partition.cells(values)).astype(int)
