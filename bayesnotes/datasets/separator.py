"""Which character separates the cells of a text file."""

import io
import re
from collections import Counter
from itertools import islice, pairwise
from statistics import mode
from typing import NoReturn

from .header import quoted
from .numerals import is_number, trim
from .records import SPACES, single_spaced, top_rows

_CANDIDATES = "\t;|,"  # in order of preference, since commas also occur in numbers and names
_ONE_COLUMN = "\x1f"  # a separator that no table holds
# Half of a decimal number, or of a cell in quotation marks.
_HALF_A_CELL = re.compile(r'^\d[\dE+-]* *[;|\t]|[;|\t] *-?\d+$|[,;|\t]"[^"]*$')
_OTHER_SEPARATOR = re.compile(r"[;|]|(?<!\d),|,(?!\d)|\..*,|,.*[.,]")


def find_separator(content: bytes, header: int | None, decimal: str | None) -> str:
    content = b"".join(islice((line for line in io.BytesIO(content) if line.strip()), 1000))
    tops = {each: list(top_rows(content, each).values()) for each in _CANDIDATES}
    if empty := [each for each in tops if not tops[each]]:
        return empty[0]
    best = max(tops, key=lambda each: _regular_rows(tops[each]))
    if not _regular_rows(tops[best]):
        best = _ONE_COLUMN
    spaced = list(top_rows(single_spaced(content), SPACES).values())
    has_tabs = best == "\t" and any(sum(map(bool, map(trim, row))) > 1 for row in tops[best])
    if _mixes_tabs_and_spaces(spaced, tops[best]) if has_tabs else _is_spaced(spaced, best):
        _refuse_cut_cells(spaced)
        _refuse_cut_name(content.decode().splitlines(), spaced)
        return SPACES
    if best in ";\t" and _regular_rows(tops[","]):
        _refuse_uncut_rows(tops[best], best)
    return _ONE_COLUMN if best == "," and _is_one_column(tops[best], header, decimal) else best


def _regular_rows(rows: list[list[str]]) -> int:
    """How many rows this separator cuts into the same number of cells, or 0 if it cuts few."""
    cut = [place for place, row in enumerate(rows) if len(row) > 1]
    if not cut or 2 * len(cut) <= len(rows) - cut[0] or cut == [len(rows) - 1] != [0]:
        return 0
    widths = Counter(
        len(rows[place]) for place in cut if not any(map(_HALF_A_CELL.search, rows[place]))
    )
    return max(widths.values(), default=0)


def _is_one_column(rows: list[list[str]], header: int | None, decimal: str | None) -> bool:
    """Where the separator is a semicolon, Excel writes a lone column's commas without quotes."""
    cut = [row for row in rows if len(row) > 1]
    numbers = [is_number(trim(",".join(row))) for row in cut]
    under_a_name = len(rows[0]) == 1
    like_decimals = not decimal and all(re.fullmatch(r"-?\d+,\d+ *", ",".join(row)) for row in cut)
    if like_decimals and (header is False or not (header or under_a_name)):
        _refuse_to_choose(",".join(cut[0]), ";", ",")
    if (under_a_name and numbers[0]) or (all(numbers) and decimal == ","):
        return True
    words = not any(is_number(trim(cell)) for row in cut for cell in row)
    like_prose = len(cut) > 1 and len(cut[0]) == 2 and cut[0][1].startswith(" ")
    if like_prose and (all(numbers[1:]) or (under_a_name and words)):
        _refuse_to_choose(",".join(cut[0]), ";", ",")
    return False


def _is_spaced(rows: list[list[str]], best: str) -> bool:
    """Whether spaces separate the cells, and do not only stand inside them."""
    data = rows[len(rows) // 2 :]  # the lower half, under any title
    words = [cell for row in data for cell in row if " " not in cell or cell.endswith(",")]
    comma_header = best == "," and any(re.search(r"\D,\S", " ".join(row)) for row in rows)
    if not _regular_rows(rows) or comma_header:
        return False
    if best != _ONE_COLUMN and any(map(_OTHER_SEPARATOR.search, words)):
        return False
    lines = [" ".join(row) for row in rows if any(map(is_number, row))]
    under_a_name = len(rows[0]) == 1 and not is_number(rows[0][0])
    if lines and all(map(is_number, lines)):  # each is like 98 185: two numbers, or one
        if under_a_name and any(" " not in line or " 0" in line for line in lines):
            return False
        _refuse_to_choose(max(lines, key=len), ";", SPACES)
    if under_a_name and any(map(is_number, rows[1])):  # 5 kg under a name, or data under a title
        _refuse_to_choose(" ".join(rows[1]), ";", SPACES)
    if any(map(is_number, words)):
        return True
    # Two or three words may be one name. In two columns, each word comes with several others.
    distinct = set(map(tuple, rows[1:]))
    crossed = all(len(set(each)) < min(len(distinct), len(rows) / 2) for each in zip(*distinct))
    width = mode(map(len, data)) if crossed or len(set(map(len, data))) == 1 else 0
    if width == 3 or (width == 2 and (crossed or not under_a_name)):
        _refuse_to_choose(" ".join(data[0]), ";", SPACES)
    return width > 3


def _mixes_tabs_and_spaces(spaced: list[list[str]], tabbed: list[list[str]]) -> bool:
    """Whether a file with tabs between some cells has spaces between others."""
    titled = len(spaced) > 2 and not any(map(is_number, spaced[1]))
    row_names = 1 < len(tabbed[0]) == len(tabbed[-1]) - 1  # R's header is one cell short
    rows = tabbed[1:] if titled or row_names else tabbed
    widths = {len(row) for row in rows}
    filled_widths = {max(place for place, cell in enumerate(row) if trim(cell)) for row in rows}
    if len(set(map(len, spaced))) == 1 and len(widths) > 1 and len(filled_widths) > 1:
        return True
    for column in zip(*(map(trim, row) for row in tabbed if len(row) == len(tabbed[-1]))):
        data = column[len(column) // 2 :]
        if any(cell and " " not in cell and not is_number(cell) for cell in column[:-1]):
            continue  # a name of one word shows that the column is whole
        cut = [cell for cell in data if " " in cell and ", " not in cell]
        cut = [cell for cell in cut if any(map(is_number, cell.split()))]
        if 2 * len(cut) > len(data):
            if all(map(is_number, " ".join(cut).split())) and not all(map(is_number, cut)):
                return True
            _refuse_to_choose(cut[0], "\\t", SPACES)
    return False


def _refuse_cut_cells(rows: list[list[str]]) -> None:
    """With no header to count the columns, 1 000 and Iris setosa may each be one cell or two."""
    full = [row for row in rows if len(row) == len(rows[-1])]
    if not any(map(is_number, full[0])):
        return
    for left, right in pairwise(zip(*full)):
        pairs = [f"{a} {b}" for a, b in zip(left, right)]
        if all(map(is_number, pairs)) or not any(map(is_number, [*left, *right])):
            raise ValueError(
                f'{pairs[0]!r} may be one cell or two; pass separator=" " if it is two, or put '
                '"quotation marks" round each such cell in the file'
            )


def _refuse_cut_name(lines: list[str], rows: list[list[str]]) -> None:
    """pandas prints no name above its row names, so two words of one name can fill their place."""
    starts = [len(line) - len(line.lstrip(" ")) for line in lines]
    ends = [start + len(row[0]) for start, row in zip(starts, rows)]
    if any(
        len(row) == len(rows[-1]) and not any(map(is_number, row)) and start > max(ends[below:])
        for below, (start, row) in enumerate(zip(starts, rows[:-1]), 1)
    ):
        raise ValueError(
            'no name is above the first column. Put "quotation marks" round each name that has '
            'a space, or pass separator=" " if each word is a name'
        )


def _refuse_uncut_rows(rows: list[list[str]], end: str) -> None:
    """MATLAB ends a row with ;. So does Excel, after it has put a whole row into one cell."""
    cell = trim(rows[-1][0])
    one_column = not any(trim(other) for row in rows for other in row[1:])
    like_prose = "," not in rows[0][0] and not re.search(r",\S|\d", cell)
    if one_column and "," in cell and not (is_number(cell) or like_prose):
        raise ValueError(
            f"each row ends in {end!r}, but has commas inside; delete each {end!r} if the commas "
            f"separate cells, or pass separator={end!r} if a row is one cell"
        )


def _refuse_to_choose(text: str, whole: str, cutting: str) -> NoReturn:
    raise ValueError(
        f'{quoted([text])} may be one cell or two; pass separator="{whole}" if it is one, or '
        f'separator="{cutting}" if it is more'
    )
