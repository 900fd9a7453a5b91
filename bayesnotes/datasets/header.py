"""Which row names the columns. A row is passed over only if it is plainly a title."""

import re
from itertools import takewhile
from typing import NoReturn

import numpy as np

from .numerals import as_number, is_number, means_missing, trim

TOP_ROWS = 200  # a table's layout is judged from this many rows that are not empty
Rows = dict[int, list[str]]  # by the numbers that a spreadsheet gives them
_NAME = re.compile(r"(?!#\w|[<>.*])\D+\d?\D*")  # x1 or area (m2), unlike 2o5, <5 or #N/A


def quoted(row: list[str]) -> str:
    cells = " | ".join(filter(None, map(trim, row)))
    return repr(cells if len(cells) <= 60 else cells[:57] + "...")


def find_header(top: Rows, header: int | None, optional: bool = False) -> tuple[int, list[str]]:
    """The number of the last row above the data, and the names of the columns, if there are any.

    An `optional` header is often left out.
    """
    if not top:
        raise ValueError("there is no table in it: every cell is empty")
    if header is None:
        header = _Top(top, optional).header()
    if not header:
        return _Top(top, optional).last_title(), []
    if header not in top:
        raise ValueError(f"header: row {header} is empty, or not among the first {TOP_ROWS}")
    return int(header), top[header]


def _form(cell: str) -> str:
    """What the values of a column share: 0 for any number, 0-0-0 for a date. Words have no form."""
    if is_number(cell):
        return "0"
    return re.sub(r"\d+", "0", cell) if re.fullmatch(r"\d[\d./:-]+", cell) else ""


def _usual_form(cells: list[str]) -> str:
    forms = list(map(_form, cells))
    return next((form for form in forms if form and 2 * forms.count(form) >= len(forms)), "")


def _is_note(row: dict[int, str]) -> bool:
    """Such as "Date: | 1 May"."""
    return [cell[-1] in ":：" for cell in row.values()] == [True, False]


class _Top:
    def __init__(self, top: Rows, optional: bool) -> None:
        self.raw, self.optional = top, optional
        self.rows = {
            number: {place: cell for place, cell in enumerate(map(trim, row)) if cell}
            for number, row in top.items()
        }
        # The lower half shows what data look like, even under several lines of title.
        lower = list(self.rows.values())[len(top) // 2 :]
        places = set().union(*lower)
        columns = {place: [row[place] for row in lower if place in row] for place in places}
        self.usual = {place for place in places if 2 * len(columns[place]) > len(lower)}
        forms = {place: form for place in places if (form := _usual_form(columns[place]))}
        # Numbers are the surest sign of data. Dates and ranges count only if there are none.
        self.numeric = {place: form for place, form in forms.items() if form == "0"}
        self.forms = self.numeric or forms

    def header(self) -> int:
        numbers = list(self.rows)
        several = len(self.usual) > 1 or sum(len(row) > 1 for row in self.rows.values()) > 1
        wide = [number for number in numbers if self._spans(number, several)] or numbers
        found = wide[0]
        for following in wide[1:]:
            if not self._is_title(found, following):
                break
            found = following
        if self._is_data(found):
            above = max((number for number in numbers if number < found), default=0)
            if self.optional and above == self.last_title() and self._is_measured(found):
                return 0
            named, width = len(self.rows.get(found - 1, ())), len(self.raw[found])
            if named > 1 and len(self.raw[found - 1]) < len(self.raw[found]):
                raise ValueError(
                    f"row {found} ({quoted(self.raw[found])}) looks like data, and the row above "
                    f"names {named} of its {width} cells. Add the missing names in the file. Or, "
                    'if the separator cuts a number or a label, put "quotation marks" round it. '
                    'If several tabs align the columns, pass separator=" "'
                )
            raise ValueError(
                f"row {found} ({quoted(self.raw[found])}) looks like data, not names of columns; "
                "pass header=False if the table has no header, or the header's row number, "
                f"such as header={above or found}"
                + (". If the lines above are only notes, delete them" if above else "")
            )
        for above in numbers[: numbers.index(found)]:
            if self._may_be_header(above, found):
                self._refuse_to_choose(above, found)
        return found

    def last_title(self) -> int:
        """With no header, only an empty row under it can tell a title from a row with gaps."""

        def may_be_title(number: int) -> bool:
            row = self.rows[number]
            one_cell = row.keys() == {0} and (len(self.usual) > 1 or bool(self.forms))
            cut_at_spaces = self.optional and len(row) != len(self.usual) and bool(self.forms)
            unlike_data = (one_cell or cut_at_spaces) and not any(map(_form, row.values()))
            return (unlike_data or _is_note(row)) and not self._recurring(number)

        titles = takewhile(may_be_title, list(self.rows)[:-1])
        return max((number for number in titles if number + 1 not in self.rows), default=0)

    def _spans(self, number: int, several: bool) -> bool:
        """Whether the row is filled across the table. pandas leaves its index unnamed."""
        row = self.rows[number]
        needed = self.usual - {0} if len(self.usual) > 2 else self.usual
        return needed <= row.keys() and len(row) > several and not _is_note(row)

    def _recurring(self, number: int) -> int:
        """How many of the row's cells come again further down, as labels do and names do not."""
        row = self.rows[number]
        below = [other for later, other in self.rows.items() if later > number]
        return sum(any(other.get(place) == row[place] for other in below) for place in row)

    def _variety(self, number: int) -> list[float]:
        """The fraction of distinct cells in each of the row's columns."""
        columns = ([row[i] for row in self.rows.values() if i in row] for i in self.rows[number])
        return [len(set(cells)) / len(cells) for cells in columns]

    def _over_values(self, number: int) -> list[tuple[str, bool]]:
        """Each of the row's cells whose column has a form, and whether the cell has that form."""
        cells = [(self.rows[number].get(place, ""), form) for place, form in self.forms.items()]
        return [(cell, _form(cell) == form) for cell, form in cells if not means_missing(cell)]

    def _is_data(self, number: int) -> bool:
        cells = self._over_values(number)
        alike = 2 * sum(has_form for _, has_form in cells) >= len(cells) > 0
        if alike or (cells and self.numeric):
            return alike
        # Only a column of labels can show it. In a column of people's names, nothing comes again.
        return 2 * self._recurring(number) > sum(share < 1 for share in self._variety(number))

    def _is_measured(self, number: int) -> bool:
        """Whether the row holds numbers that do not count up in equal steps, as names do."""
        steps = np.diff([as_number(cell, ".") for cell, _ in self._over_values(number)])
        counts_up = steps.size and (steps == (steps[0] if steps.size > 1 else 1)).all()
        return bool(self.numeric) and not (counts_up and steps[0] > 0)

    def _is_names(self, number: int) -> bool:
        """Whether the row has words over numbers or, with no numbers, new words over labels."""
        if self._recurring(number):
            return False
        if not self.forms:
            return min(self._variety(number)) < 0.5
        cells = self._over_values(number)
        return bool(cells) and all(_NAME.fullmatch(cell) for cell, _ in cells)

    def _is_sentence(self, number: int) -> bool:
        """Whether the row was cut at the commas of prose, each followed by a space."""
        rest = [cell for cell in self.raw[number][1:] if trim(cell)]
        return bool(rest) and all(cell.startswith(" ") for cell in rest)

    def _is_title(self, number: int, following: int) -> bool:
        """For a row that is as wide as the table, and so could be its header."""
        row, names_follow = self.rows[number], self._is_names(following)
        if len(row) == 1:
            if names_follow != (following > number + 1) and not self._is_data(following):
                self._refuse_to_choose(number, following)
            return names_follow
        if self._is_sentence(number) and not self._is_sentence(following):
            if names_follow or len(self.raw[number]) != len(self.raw[following]):
                return not self._is_data(following)
            if not self.forms and not self._is_data(following):
                self._refuse_to_choose(number, following)
        if names_follow:
            self._refuse_to_choose(number, following)
        return False

    def _may_be_header(self, above: int, found: int) -> bool:
        """Whether a row that was passed over may be a header with a name left out."""
        if self._is_names(found) or self._is_sentence(above):
            return False
        names, cells = self.rows[above], self.rows[found]
        like_title = _is_note(names) or names.keys() == {min(cells)}
        return len(cells) > 1 and 2 * len(names) >= len(cells) + like_title

    def _refuse_to_choose(self, first: int, second: int) -> NoReturn:
        raise ValueError(
            f"the header may be row {first} ({quoted(self.raw[first])}) or row {second} "
            f"({quoted(self.raw[second])}); pass header={first} or header={second}"
        )
