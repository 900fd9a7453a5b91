"""Read observations x in any form, and work through them a block at a time."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from bayesnotes._numerics.arrays import BLOCK_VALUES
from bayesnotes._numerics.distribution import Codes, Distribution, log_densities
from bayesnotes._numerics.take import take

from .checks import Array, Names, as_real, require_finite
from .features import select_features
from .frames import bad_value, place_name, slice_rows

PIECE_VALUES = 2**19  # numbers taken at a time from a list or a DataFrame, so as not to copy it all

Work = Callable[[Array], np.ndarray]


def outcome_code(name: Hashable) -> float:
    """The number that stands for an outcome. It is the same in every class and every problem."""
    if isinstance(name, Real):
        return float(name)
    text = repr(tuple(map(outcome_code, name))) if isinstance(name, tuple) else str(name)
    return float(int.from_bytes(blake2b(text.encode(), digest_size=7).digest()) >> 3)


@dataclass(frozen=True)
class Reader:
    """Reads observations of `dimension` features, by name if the `features` have names."""

    dimension: int
    features: Names | None
    classes: int = 1
    codes: Codes = field(default_factory=dict)

    def apply(self, work: Work, x: Any, lookup: np.ndarray | None = None) -> Any:
        """`work` at each float64 block of rows, joined up. One observation drops the first axis.

        With `lookup`, `work` gives positions in it, and the result holds what stands there.
        """
        try:
            result, done = None, 0
            for block, total, single in self._blocks(x):
                part = work(block.astype(float, copy=False))
                if lookup is None and len(block) == total:
                    return part[0] if single else part
                if result is None:
                    like = part if lookup is None else lookup
                    result = np.empty_like(like, shape=(total, *like.shape[1:]))
                if lookup is None:
                    result[done : done + len(block)] = part
                else:
                    take(lookup, part, out=result[done : done + len(block)])
                done += len(block)
            return result[0] if single and result is not None else result
        except ValueError as error:
            failure = error
        # The fault was met in one block. Describe it for the whole of x.
        if message := bad_value("x", self._encoded(x), self.features, self.dimension):
            raise ValueError(message)
        self.rows(x)
        raise failure

    def _blocks(self, x: Any) -> Iterator[tuple[np.ndarray, int, bool]]:
        """Each block, the number of rows in all, and whether x is a single observation."""
        # The scores are read many times and x only a few times, so x can have the larger block.
        size = max(256, 2 * BLOCK_VALUES // max(self.classes, self.dimension // 2))
        step, length = max(PIECE_VALUES // self.dimension, self.dimension + 1), _length(x)
        whole = length <= step or (isinstance(x, np.ndarray) and x.dtype.kind != "O")
        for first in [0] if whole else range(0, length, step):
            rows, single = self.rows(x if whole else slice_rows(x, slice(first, first + step)))
            for start in range(0, max(len(rows), 1), size):
                yield rows[start : start + size], len(rows) if whole else length, single

    def rows(self, x: Any) -> tuple[np.ndarray, bool]:
        """x as numbers with a row for each observation, and whether it was a single observation."""
        x = self._encoded(x)
        if hasattr(x, "columns"):
            self._shaped(x)  # a DataFrame of one column is not a column vector
        return self._shaped(as_real("x", x.to_numpy() if hasattr(x, "iloc") else x))

    def decoded(self, rows: Array) -> np.ndarray:
        """Rows as a user writes them, with names in place of their numbers."""
        named: np.ndarray = rows.astype(object) if self.codes else rows
        for column, codes in self.codes.items():
            names = {code: name for name, code in codes.items()}
            named[:, column] = [names.get(code) for code in rows[:, column].tolist()]
        return named[:, 0] if self.dimension == 1 else named

    @np.errstate(all="ignore")
    def refuse(self, row: Array, classes: list[Distribution]) -> NoReturn:
        """Say why these classes cannot be compared at an observation."""
        require_finite("x", row)
        best = np.fmax.reduce(log_densities(classes, row)[:, 0])
        cause = "is too far out for the classes' densities to be compared"
        if best == -np.inf:
            cause = "is impossible under every class, or too far out for SciPy"
        elif best == np.inf:
            cause = "has infinite densities"
        raise ValueError(f"x = {self.decoded(row).tolist()[0]!r} {cause}; leave it out")

    def _shaped(self, array: Any) -> tuple[Any, bool]:
        d = self.dimension
        if array.ndim == 2 and array.shape[1] == d:
            return array, False
        if array.shape in (((d,), (d, 1)) if d > 1 else ((),)) and not hasattr(array, "iloc"):
            return array.reshape(1, d), True
        if array.ndim == 1 and (d == 1 or array.size == 0):
            return array.reshape(-1, d), False
        expected = "a number, (n,) or (n, 1)" if d == 1 else f"({d},) or (n, {d})"
        raise ValueError(f"x has shape {array.shape}; with {d} feature(s) it must be {expected}")

    def _encoded(self, x: Any) -> Any:
        """The features in x, with numbers in place of the names of outcomes."""
        x = select_features(x, self.features, self.dimension, numeric=not self.codes)
        if not self.codes:
            return x
        is_frame = hasattr(x, "columns")
        if self.dimension == 1 and any(isinstance(name, tuple) for name in self.codes[0]):
            x = _keeping_tuples(x)
        x = x.copy(deep=False) if is_frame else np.array(x, dtype=object, order="C")
        rows = self._shaped(x)[0]
        for column, codes in self.codes.items():
            cells = (rows.iloc if is_frame else rows)[:, column]
            try:
                # pandas finds the few distinct names quickly, and only those are looked up.
                index, names = cells.factorize(use_na_sentinel=False) if is_frame else (..., cells)
                found = np.array([codes[name] for name in names.tolist()], float)[index]
            except (KeyError, TypeError):
                names = cells.tolist()
                row = [isinstance(v, Hashable) and v in codes for v in names].index(False)
                place, _ = place_name(rows, row, column, self.features, is_gap=False)
                raise ValueError(
                    f"x: {place} holds {names[row]!r:.60}, which is not an outcome of any class; "
                    f"the outcomes are {list(codes)!r:.200}"
                ) from None
            if is_frame:
                x.isetitem(column, found)
            else:
                rows[:, column] = found
        return x


def _keeping_tuples(x: Any) -> Any:
    """NumPy would make a row of an outcome such as (0, 1)."""
    if isinstance(x, tuple):
        return np.fromiter([x], object).reshape(())
    return np.fromiter(x, object) if isinstance(x, list) else x


def _length(table: Any) -> int:
    """The number of rows, or 0 for a single value or for columns that differ in length."""
    if isinstance(table, Mapping):
        lengths = {_length(column) for column in table.values()}
        return lengths.pop() if len(lengths) == 1 else 0
    return len(table) if isinstance(table, list | tuple) else [*getattr(table, "shape", ()), 0][0]
