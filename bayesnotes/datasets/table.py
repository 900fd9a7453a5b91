"""From a file's columns to a DataFrame. A number that can be read in two ways is refused."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter

from .columns import Column, narrowed
from .numerals import OTHER_MARK, as_number, trim


class Grid(NamedTuple):
    names: list[str]
    columns: list[Column]  # one for each name, and perhaps more
    rows: Sequence[int]  # the file's number for each row under the names
    usual_mark: str | None  # the decimal mark to assume if no cell shows one


def make_table(grid: Grid, text: bool, decimal: str | None) -> pd.DataFrame:
    in_use = np.any([column.filled for column in grid.columns], axis=0)
    marks = {column.mark for column in grid.columns if column.mark}
    table_mark = None if len(marks) > 1 else next(iter(marks), grid.usual_mark)
    values, gaps = {}, {}
    for name, column in _named_columns(grid).items():
        mark = decimal or column.mark or table_mark
        valid = column.valid[mark or "."]
        if text or not column.is_mostly(valid):
            cells, good = column.as_text() if text else column.as_labels(), column.filled
        else:
            cells, good = column.as_numbers(mark or "."), valid[column.codes]
            # The user's decimal mark settles every doubt, unless a column contradicts it.
            if not decimal or OTHER_MARK[decimal] in marks:
                _refuse_ambiguous(column, name, grid.rows, mark, decimal)
            if not decimal:
                _refuse_merged_labels(column.equal_pairs(mark or "."), cells, name)
        values[name] = narrowed(cells[in_use]) if cells.dtype == float else cells[in_use]
        if good.any() and (rows := [grid.rows[i] for i in np.flatnonzero(in_use & ~good)[:6]]):
            gaps[name] = rows
    table = pd.DataFrame(values, copy=False)
    if gaps:  # the fits show these row numbers; pandas copies attrs often, so keep them few
        table.attrs["file_rows_to_check"] = dict(islice(gaps.items(), 100))
    return table if text else table.infer_objects()


def _named_columns(grid: Grid) -> dict[str, Column]:
    """Each column that has a name or a value."""
    given = dict(enumerate(map(trim, grid.names)))
    places: dict[str, int] = {}
    for place, column in enumerate(grid.columns):
        name = given.get(place) or f"column {get_column_letter(place + 1)}"
        if (given.get(place) or column.filled.any()) and places.setdefault(name, place) != place:
            first, second = get_column_letter(places[name] + 1), get_column_letter(place + 1)
            raise ValueError(
                f"columns {first} and {second} are both named {name!r}; rename one, or pass "
                "header= if the names are in another row"
            )
    return {name: grid.columns[place] for name, place in places.items()}


def _refuse_ambiguous(
    column: Column, name: str, rows: Sequence[int], mark: str | None, decimal: str | None
) -> None:
    for cell in column.ambiguous(mark):
        row = int(np.argmax((column.texts == cell)[column.codes]))
        if not np.isnan(column.stored[row]):  # the text is only the number's form
            cell = f"{column.stored[row]:.3f}".replace(".", cell[-4])
        point, comma = as_number(cell, "."), as_number(cell, ",")
        remedy = f'pass decimal="." if it means {point:g}, or decimal="," if it means {comma:g}'
        if decimal:
            remedy = "other cells use the other decimal mark. Write all the numbers with one mark"
        raise ValueError(f"{cell!r} in row {rows[row]}, column {name!r}, is ambiguous; {remedy}")


def _refuse_merged_labels(equal_pairs: list[tuple[str, str]], cells: np.ndarray, name: str) -> None:
    """Values that repeat may be labels, and then 1.1 and 1.10 are two of them."""
    if equal_pairs and 2 * len(pd.unique(cells)) <= len(cells) + 1:
        short, long = equal_pairs[0]
        raise ValueError(
            f"column {name!r} holds both {short!r} and {long!r}. If they are one number, pass "
            f'decimal="{"," if "," in short else "."}". If they are two labels, pass text=True, '
            "or put a letter before each label in the file"
        )
