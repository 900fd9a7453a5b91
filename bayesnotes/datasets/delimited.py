"""The header and the columns of a text file."""

import io
import re
from functools import partial
from itertools import islice, pairwise

import numpy as np
import pandas as pd
from packaging.version import Version

from .columns import Column
from .header import Rows, find_header, quoted
from .limits import check_extent
from .numerals import is_number, trim
from .records import SPACES, records, row_widths, single_spaced, top_rows
from .table import Grid

_EXCEL_BLOCK = 16
# A number's form is its text with 1 for every digit but 0. A million numbers have only a few forms.
_TO_FORM = bytes.maketrans(b"23456789", b"11111111")
# Before version 3.1, pandas may change the last digit of a long number, unless it is told not to.
_EXACT = {"float_precision": "round_trip"} if Version(pd.__version__) < Version("3.1") else {}


def read_delimited(
    content: bytes, separator: str, header: int | None, text: bool, decimal: str | None
) -> Grid:
    check_extent(content.count(b"\n"), 1)
    content = single_spaced(content) if separator == SPACES else content
    widths, top = row_widths(content, separator), top_rows(content, separator)
    if named := _header_before_row_names(top, content, separator):
        top[named] = ["", *top[named]]
    # Programs that separate by spaces usually write no header.
    start, names = find_header(top, header, optional=separator == SPACES)
    width = int(widths[start:].max(initial=len(names)))
    check_extent(len(widths), width)

    stream = io.BytesIO(content)
    list(islice(records(stream, separator), start))  # pass the titles and the header
    # A first row of x tells pandas the width, and stops it from turning forms into numbers.
    body = separator.join("x" * width).encode() + b"\n" + memoryview(content)[stream.tell() :]
    columns = _columns(body, separator, text, decimal)

    expected, ragged = _ragged_rows(columns, widths[start:], names, start, separator)
    for number in start + ragged[:1] + 1:
        row = next(islice(records(io.BytesIO(content), separator), number - 1, None))
        remedy = f"correct that row, or pass separator= if it is not {separator!r}"
        if separator == SPACES:
            remedy = 'put "quotation marks" round cells with spaces, write NA in gaps, delete notes'
        raise ValueError(
            f"row {number} ({quoted(row)}) has {len(row)} cell(s) where {expected} are "
            f"expected; {remedy}. If a column has no name, add one in the file. If the names are "
            f"not in row {start or 1}, pass header="
        )
    # Semicolons are used where the decimal mark is a comma, so 1.234 may be over a thousand.
    usual_mark = None if separator == ";" else "."
    return Grid(names, columns, range(start + 1, len(widths) + 1), usual_mark)


def _columns(body: bytes, separator: str, text: bool, decimal: str | None) -> list[Column]:
    """To save time, each column is judged by its forms, and only then read with its digits."""
    layout = {"sep": separator, "skipinitialspace": True, "skip_blank_lines": False}
    read = partial(pd.read_csv, header=None, keep_default_na=False, **layout, **_EXACT)
    forms = read(io.BytesIO(body.translate(_TO_FORM)), dtype="category")
    columns = [Column(cells.values[1:]) for _, cells in forms.items()]

    # pandas converts the columns of plain numbers. Any other column with digits is read as text.
    mark = decimal or ("," if any(column.mark == "," for column in columns) else ".")
    wanted = [place for place, column in enumerate(columns) if "1" in "".join(column.texts)]
    plain = {place for place in wanted if not text and columns[place].is_plain(mark)}
    types = {place: float if place in plain else object for place in wanted}
    gaps = {place: ["x", *columns[place].saved[columns[place].gaps]] for place in plain}
    exact = read(io.BytesIO(body), usecols=wanted, dtype=types, na_values=gaps, decimal=mark)
    for place in wanted:
        if place in plain:
            columns[place].stored = exact[place].to_numpy()[1:]
        else:
            columns[place] = Column(exact[place].to_numpy()[1:])
    return columns


def _header_before_row_names(top: Rows, content: bytes, separator: str) -> int:
    """The number of a header that is one cell short, as R's write.table saves it, or else 0."""
    (number, names), *below = top.items() or [(0, [])]
    rows = [list(map(trim, row)) for _, row in below]
    if not rows or any(len(row) != len(names) + 1 for row in rows) or any(map(is_number, names)):
        return 0
    first = [row[0] for row in rows]
    if len(set(first)) < len(first) or not all(first) or not any(row[-1] for row in rows):
        return 0
    if re.match(rb'\s*".*\n"', content):
        return number
    # Without quotation marks, the extra cell may also be half of a number or of a label.
    counts = first in ([str(i + base) for i in range(len(rows))] for base in (0, 1))
    cut_label = any(not is_number(a) and not is_number(b) for a, b in pairwise(rows[0]))
    cut_number = all(re.match(r"\d{3}\b", row[1]) for row in rows)
    if len(names) < 2 or separator == "," or (separator == SPACES and (cut_label or cut_number)):
        return 0
    return number if counts or not any(map(is_number, first)) else 0


def _ragged_rows(
    columns: list[Column], widths: np.ndarray, names: list[str], start: int, separator: str
) -> tuple[int, np.ndarray]:
    """The right width, and the rows whose values a separator too many or too few has moved."""
    filled = np.array([column.filled for column in columns])
    usual = int(np.bincount(widths[widths > 1], minlength=1).argmax()) or 1
    expected = len(names) or usual
    needed = max((place for place, name in enumerate(names, 1) if trim(name)), default=usual)
    in_use, long, short = filled.any(axis=0), filled[expected:].any(axis=0), widths < needed
    # An empty cell at the end is harmless, unless a split value may have pushed it there.
    if not filled[needed - 1, in_use | (widths == expected)].all():
        long |= widths > max(expected, usual)
    if separator != SPACES and short.any():
        # Excel may leave out last columns that are empty throughout a block of 16 rows.
        blocks = (np.arange(len(widths)) + start) // _EXCEL_BLOCK
        widest = pd.Series(widths).groupby(blocks).transform("max").to_numpy()
        short &= (widths < widest) | (blocks <= (start - 1) // _EXCEL_BLOCK)
    return expected, np.flatnonzero(in_use & (long | short))
