"""Cut the real line into the intervals on which a rule's cell is constant.

The rule's values are tabulated once, on a grid that includes their turning points. So no
interval can hide between two grid points, and each change of cell only has to be located.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .arrays import TIE, Array, Function, Integers, between
from .cells import Partition, Thresholds, cells_or_undefined

_SPLITS = np.linspace(0, 1, 257)
# Six values on equal steps are smooth if each difference is this small beside the first.
_DIFFERENCES = np.array([np.diff(np.eye(6), order)[:, 0] for order in range(1, 6)])
_SMOOTH = np.array([[1e-2], [1e-3], [1e-5], [1e-7]])
_ROUNDS = 12  # each divides a step by 256, so seven usually reach neighbouring floats


class Line:
    """`function` maps n points to values of shape (k, n), with NaN where it is undefined.

    `landmarks` follow the classes' probability. At `breaks`, a density may jump.
    The outermost points with values must be at the ends of the supports, or far in the tails.
    Values that differ by no more than `tolerance` count as equal.
    """

    @np.errstate(all="ignore")
    def __init__(
        self, function: Function, landmarks: Array, breaks: Array, tolerance: float = TIE
    ) -> None:
        self.function, self.breaks, self.tolerance = function, breaks, tolerance
        rounding = 8 * np.spacing(np.abs(breaks).max(initial=0))  # a shift or scale rounds a break
        sides = [breaks + side * step for side in (-1, 1) for step in (_finest(breaks), rounding)]
        x = np.unique(np.concatenate([landmarks, [0], breaks, *sides]))
        values = function(x)
        turns, at_turns = self._turning_points(x, values)
        self.x, order = np.unique(np.append(x, turns), return_index=True)
        self.values = np.hstack([values, at_turns])[:, order]
        self._split = x, values

    def _at(self, x: Array) -> Array:
        return self.function(x.ravel()).reshape(-1, *x.shape)

    def _turning_points(self, x: Array, values: Array) -> tuple[Array, Array]:
        """Zoom in on each peak of the heights, until it is level to within rounding."""
        heights, window = _heights(values), np.arange(-2, 3)
        middle = heights[:, 1:-1]
        rows, places = np.nonzero((middle > heights[:, :-2]) & (middle >= heights[:, 2:]))
        near = (places[:, None] + 1 + window).clip(0, len(x) - 1)
        points, found = [x[:0]], [values[:, :0]]
        x, heights = x[near], heights[rows[:, None], near]
        for _ in range(_ROUNDS):
            drops = heights[:, 2:3] - heights
            steep = drops.max(axis=1) > self.tolerance
            # On a slope, rounding can make a false peak of two points that are very near.
            steep &= (drops.min(axis=1) >= 0) | (drops[:, 1::2].min(axis=1) > self.tolerance)
            steep &= (np.abs(heights[:, 1:4]) < 1e300).all(axis=1)  # not at the end of a support
            steep &= (heights[:, 2] < 0) | (len(values) == 1)
            if not steep.any():
                break
            rows, x, index = rows[steep], x[steep], np.arange(steep.sum())
            x = x[:, :1] + (x[:, -1:] - x[:, :1]) * _SPLITS
            values = self._at(x)
            heights = _heights(values)[rows, index]
            top = heights.argmax(axis=1)
            points.append(x[index, top])
            found.append(values[:, index, top])
            near = (top[:, None] + window).clip(0, len(_SPLITS) - 1)
            x, heights = x[index[:, None], near], heights[index[:, None], near]
        return np.concatenate(points), np.hstack(found)

    @np.errstate(invalid="ignore")
    def level_values(self) -> Array:
        """The values that the function keeps over a whole interval, each given once."""
        level = np.abs(np.diff(self.values[0])) < TIE / 10
        level &= np.diff(self.x) > 1e-6 * np.abs(self.x[1:])
        found = np.unique(self.values[0, 1:-1][level[:-1] & level[1:]])
        return found[np.diff(found, prepend=-np.inf) > TIE / 2]

    @np.errstate(all="ignore")
    def intervals(self, partition: Partition) -> tuple[Array, Integers]:
        """The ascending edges at which the cell changes, and the cells before and after them."""
        cells = cells_or_undefined(partition, self.values)
        for lower, upper, cell in self.tails(partition):
            cells[(self.x >= lower) & (self.x <= upper) & (cells != partition.count)] = cell
        steps = np.flatnonzero(cells[:-1] != cells[1:])
        low, high, left, right = self.x[steps], self.x[steps + 1], cells[steps], cells[steps + 1]
        # For each edge: the start of its bracket, its place, and the cell after it.
        found = [np.array([[-np.inf], [-np.inf], [cells[0]]])]
        smooth, roots, defined = np.zeros(len(low), bool), low, self.x[cells != partition.count]
        start, end = defined.min(initial=np.inf), defined.max(initial=-np.inf)
        for remaining in range(_ROUNDS, -1, -1):
            done = smooth | (high - low <= _finest(np.maximum(-low, high))) | (remaining == 0)
            done |= (low < start) | (high > end)  # the outermost cells go on to the next point
            # Where a density is infinite, even the gap between two floats has probability.
            upper = (right == partition.count) | (high[:, None] == self.breaks).any(axis=1)
            ends = np.where(upper & (left != partition.count), high, low)
            roots = np.where(smooth, roots, ends)
            found.append(np.array([low, roots, right])[:, done])
            if done.all():
                break
            brackets = low[~done], high[~done], left[~done], right[~done]
            low, high, left, right, smooth, roots = self._narrow(partition, *brackets)
        table = np.hstack(found)
        _, edges, cells = table[:, table[0].argsort(kind="stable")]
        if isinstance(partition, Thresholds):
            # A very thin tie between the two sides of a cut is only the point of crossing.
            k = 1 + np.flatnonzero((cells[1:-1] % 2 == 1) & (np.abs(cells[2:] - cells[:-2]) == 2))
            around = self.x.take(self.x.searchsorted(edges[k]) + [[-4], [3]], mode="clip")
            k = k[
                (edges[k + 1] - edges[k] < 1e-5 * (around[1] - around[0]))
                & (cells[k] != partition.count)
            ]
            edges[k + 1] = (edges[k] + edges[k + 1]) / 2
            edges, cells = np.delete(edges, k), np.delete(cells, k)
        return np.maximum.accumulate(edges)[1:], cells.astype(int)

    def pieces(
        self, partition: Partition, low: float, high: float
    ) -> Iterator[tuple[float, float, int]]:
        """The start, end and cell of each interval from `low` to `high` that has a cell."""
        edges, cells = self.intervals(partition)
        for at in self.breaks:  # a gap starts at a break, not at the next float
            edges[np.abs(edges - at) <= _finest(at)] = at
        edges = np.concatenate([[-np.inf], edges, [np.inf]]).clip(low, high)
        kept = np.flatnonzero((cells < partition.count) & (edges[:-1] < edges[1:]))
        # Too far out to compare the densities, the outermost intervals go on to the ends.
        edges[kept[0]], edges[kept[-1] + 1] = low, high
        return zip(edges[kept].tolist(), edges[kept + 1].tolist(), cells[kept].tolist())

    def tails(self, partition: Partition) -> Iterator[tuple[float, float, int]]:
        """Each end of the line on which the values only tend to a tie, and the cell they come from.

        Two Cauchy densities, for example, agree to 12 digits far out, but they are never equal.
        """
        margins = partition.margins(self.values)
        defined = np.flatnonzero(~np.isnan(margins))
        for order, end in ((defined, np.inf), (defined[::-1], -np.inf)):
            for last in np.flatnonzero(margins[order] > 10 * TIE)[-1:]:
                start, tail = order[last], margins[order[last + 1 :]]
                if len(tail) and margins[start] < 1e-6 and np.median(tail) < 0.3 * TIE:
                    cell = int(partition.cells(self.values[:, [start]])[0])
                    yield min(self.x[start], end), max(self.x[start], end), cell

    @np.errstate(all="ignore")
    def estimator(self, log_density: Function) -> Callable[[Thresholds], Array]:
        """Each cell's probability to about three digits, from the table alone.

        It takes the function to be straight, and the density to be level, on each step.
        """
        values, middles = self.values[0].clip(-1e4, 1e4), (self.x[:-1] + self.x[1:]) / 2
        lowest, rise = np.minimum(values[:-1], values[1:]), np.abs(np.diff(values)) + TIE
        masses = np.exp(log_density(middles[:, None])) * np.diff(self.x)
        kept = (rise < 1e3) & (masses > 0) & (masses < np.inf)  # not across the end of a support
        lowest, rise, masses = lowest[kept], rise[kept], masses[kept] / masses[kept].sum()

        def probabilities(partition: Thresholds) -> Array:
            cuts = np.add.outer(partition.cuts, [-2 * TIE, 2 * TIE]).ravel()
            below = ((cuts[:, None] - lowest) / rise).clip(0, 1)
            return between(below @ masses, (1 - below) @ masses)

        return probabilities

    def _narrow(
        self, partition: Partition, low: Array, high: Array, left: Integers, right: Integers
    ) -> tuple[np.ndarray, ...]:
        """Split each bracket, and follow its first change of cell. If smooth, interpolate."""
        rows = np.arange(len(low))
        x = low[:, None] + (high - low)[:, None] * _SPLITS
        x[:, -1] = high
        if not np.array_equal(x, self._split[0]):  # a search often asks for the same brackets again
            self._split = x, self._at(x)
        values = self._split[1]
        cells = cells_or_undefined(partition, values)
        cells[:, 0], cells[:, -1] = left, right
        first = (cells != left[:, None]).argmax(axis=1)
        before, after, met = x[rows, first - 1], x[rows, first], cells[rows, first]

        start, step = (first - 3).clip(0, len(_SPLITS) - 6), (high - low) * _SPLITS[1]
        lead = partition.lead(values[:, rows[:, None], start[:, None] + np.arange(6)], left, met)
        slope, *bends = np.abs(_DIFFERENCES @ lead.T)
        zero = _inverse_interpolation(lead)
        smooth = (slope > 100 * TIE) & (bends < _SMOOTH * slope + 4 * TIE).all(axis=0)
        smooth &= np.abs(zero - 2.5) < 4
        roots = x[rows, start] + zero * step
        roots[np.abs(roots) < 1e-9 * step] = 0  # not -5e-17

        parts = before, after, left, met, smooth, roots
        rest = met != right  # a third cell lies between, so the rest of the bracket has an edge too
        others = after, high, met, right, np.zeros_like(smooth), after
        return tuple(np.concatenate([part, other[rest]]) for part, other in zip(parts, others))


def _heights(values: Array) -> Array:
    """Curves whose peaks matter: one value and its negative, or each of several scores."""
    heights = np.concatenate([values, -values]) if len(values) == 1 else values
    return np.fmax(heights, -1e300)


def _finest(x: Array) -> Array:
    """The least step from x. Near 0 it is longer than a float's, so that scaling cannot lose it."""
    return np.maximum(np.spacing(np.abs(x)), 1e-300)


def _inverse_interpolation(y: Array) -> Array:
    """Where each row of values crosses 0, in steps from its first, by Lagrange's formula."""
    factors = y[:, None, :] / (y[:, None, :] - y[:, :, None])
    weights = factors.prod(axis=2, where=~np.eye(y.shape[1], dtype=bool))
    return weights @ np.arange(y.shape[1])
