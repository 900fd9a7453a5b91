"""The user's own tables, as arrays or DataFrames: say where a fault lies."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .checks import Names, as_real


def slice_rows(table: Any, rows: slice) -> Any:
    """Some rows of an array, a list, a DataFrame or a dict of columns."""
    if isinstance(table, Mapping):
        return {name: slice_rows(column, rows) for name, column in table.items()}
    return getattr(table, "iloc", table)[rows]


def row_name(table: Any, row: int) -> str:
    if hasattr(table, "iloc"):
        return f"row {table.index[row : row + 1].tolist()[0]!r}"
    return f"row {row} (counting from 0)"


def bad_value(name: str, table: Any, features: Names | None = None, width: int = 1) -> str:
    """A message on the first value that is missing, infinite or not a number. Empty if none is.

    With a `width` above 1, a flat list is one row.
    """
    if np.ma.isMaskedArray(table):
        table = table.tolist()
    if not hasattr(table, "shape"):
        table = np.asarray(table, dtype=object)
    if table.shape == (width,) and width > 1:
        table = np.asarray(table)[None]
    if table.ndim not in (1, 2) or hasattr(type(table), "toarray"):
        return ""
    for start in range(0, len(table), 1024):
        block = slice_rows(table, slice(start, start + 1024))
        with suppress(ValueError):
            if np.isfinite(as_real(name, block)).all():
                continue
        cells = np.asarray(block, dtype=object).reshape(len(block), -1)
        for (row, column), value in np.ndenumerate(cells):
            if fault := _fault(value):
                place, hint = place_name(table, start + row, column, features)
                return f"{name} must be finite numbers, but {place} {fault}{hint}"
    return ""


def place_name(
    table: Any, row: int, column: int = 0, features: Names | None = None, is_gap: bool = True
) -> tuple[str, str]:
    """A cell's place. For a gap or a typo that `read_table` met, also a hint with the file's rows.

    Then the table's own row number is left out, because it would only confuse.
    """
    label, words = getattr(table, "name", None), []
    if getattr(table, "ndim", 1) == 2:
        numbers = range(table.shape[1])
        names = features if features and len(features) == len(numbers) else numbers
        label = list(getattr(table, "columns", names))[column]
        words.append(f"column {label!r}")
    rows = getattr(table, "attrs", {}).get("file_rows_to_check", {}).get(label)
    if rows and is_gap:
        listed = ", ".join(map(str, rows[:5])) + (" and others" if len(rows) > 5 else "")
        return "".join(words) or "it", f".\nIn your file, look at row {listed}"
    if len(table) > 1 or hasattr(table, "iloc"):
        words.insert(0, row_name(table, row))
    return ", ".join(words) or "it", ""


def is_missing(value: Any) -> bool:
    value = value.item() if isinstance(value, np.generic) else value
    # NaN and pandas' NA and NaT are not equal to themselves.
    return value is None or (value == value) is not True or not str(value).strip()


def _fault(value: Any) -> str:
    if np.ndim(value):
        return ""  # rows of unequal length, which as_real reports
    if is_missing(value):
        return "holds NaN (a missing value)"
    try:
        return "" if np.isfinite(float(value)) else f"holds {value} (an infinite value or NaN)"
    except (TypeError, ValueError, OverflowError):
        return f"holds {value!r:.60}, which is not a real number"
