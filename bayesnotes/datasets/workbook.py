"""The cells of an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import openpyxl
from openpyxl.utils.escape import unescape

from .columns import EXACT_INTEGERS, Column, as_text
from .header import TOP_ROWS, find_header
from .limits import MAX_CELLS, check_bytes, check_extent, refuse_extent
from .numerals import as_number, trim
from .table import Grid

_Row = list[str | float]
_EXCEL_ROWS = 2**20


def read_workbook(data: bytes, text: bool, header: int | None, sheet: str | None) -> Grid:
    file = io.BytesIO(data)
    with _opening():
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
    check_bytes(unpacked, "unpacked, the workbook")
    # openpyxl warns of styles and extensions that it would lose on saving.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        with _opening():
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        rows = dict(_filled_rows(_choose(book.worksheets, sheet), text))
    top = {number: list(map(as_text, row)) for number, row in islice(rows.items(), TOP_ROWS)}
    start, names = find_header(top, header)
    below = [number for number in rows if number > start]
    columns = zip_longest(names, *(rows[number] for number in below), fillvalue="")
    return Grid(names, [_column(cells[1:]) for cells in columns], below, usual_mark=".")


def _column(cells: tuple[str | float, ...]) -> Column:
    # Excel keeps 1.10 only as text. Beside it, the number 1.1 may be a label too.
    if twins := {as_number(cell, ".") for cell in set(cells) if isinstance(cell, str) and cell}:
        cells = tuple(as_text(cell) if cell in twins else cell for cell in cells)
    column = Column(np.array([cell if isinstance(cell, str) else "0" for cell in cells], object))
    column.stored = np.array([np.nan if isinstance(cell, str) else cell for cell in cells], float)
    return column


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise ValueError(
            "it is damaged or is not an xlsx workbook; save it again as xlsx or CSV"
        ) from error


def _choose(sheets: list[Any], name: str | None) -> Any:
    if not sheets:
        raise ValueError("no sheet in it can be read; save it as a plain xlsx workbook or as CSV")
    if name is None:
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        found = [sheet for sheet in visible if any(_filled_rows(sheet, False))] or sheets[:1]
    else:
        found = [sheet for sheet in sheets if sheet.title == name]
    if len(found) == 1:
        return found[0]
    cause = f"there is no sheet named {name!r}" if name is not None else "several sheets hold data"
    titles = ", ".join(repr(sheet.title) for sheet in found or sheets)
    raise ValueError(f"{cause}; pass sheet= with one of {titles}")


def _filled_rows(sheet: Any, text: bool) -> Iterator[tuple[int, _Row]]:
    width = passed = 0
    for number, cells in enumerate(_stored_rows(sheet, text), 1):
        # Cells that are only formatted take time to pass, though they are no part of the table.
        passed += len(cells)
        if passed > MAX_CELLS or number > _EXCEL_ROWS:
            refuse_extent(number, len(cells))
        row = [_shown(cell) if text else _value(cell) for cell in cells]
        while row and row[-1] == "":
            row.pop()
        if row:
            width = max(width, len(row))
            check_extent(number, width)
            yield number, row


def _stored_rows(sheet: Any, with_formats: bool) -> Iterator[tuple]:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
    with _opening():
        yield from sheet.iter_rows(values_only=not with_formats)


def _value(value: object) -> str | float:
    if value is None:
        return ""
    if type(value) is float or (type(value) is int and abs(value) < EXACT_INTEGERS):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    # Excel stores a control character as its code: _x000D_ is a carriage return.
    return trim(unescape(str(value)).replace("\0", ""))


def _shown(cell: Any) -> str:
    """As text, with the zeros of a 7 that is formatted as 007."""
    value = _value(cell.value)
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return as_text(value)
