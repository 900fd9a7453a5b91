"""A column of cells, as numbers or as labels."""

import numpy as np
import pandas as pd

from .numerals import OTHER_MARK, as_number, means_missing, trim

EXACT_INTEGERS = 1e15  # a float holds every whole number below this exactly
_TRUTH = {"true": True, "false": False, "": np.nan}


class Column:
    """Row i holds `texts[codes[i]]`, so that each distinct text is judged only once.

    Where a row's number is known already, it is in `stored`, and its text shows only its form.
    """

    def __init__(self, cells: np.ndarray | pd.Categorical) -> None:
        self.codes, distinct = pd.factorize(cells)
        self.saved = np.asarray(distinct, object)
        self.texts = np.array(list(map(trim, self.saved)), object)
        self.counts = np.bincount(self.codes)
        self.filled = (self.texts != "")[self.codes]
        self.stored = np.full(len(cells), np.nan)
        self.gaps = np.array(list(map(means_missing, self.texts)), bool)
        self.numbers = {m: np.array([as_number(text, m) for text in self.texts]) for m in ".,"}
        self.valid = {mark: ~np.isnan(numbers) for mark, numbers in self.numbers.items()}

        # A cell such as 2,5 is a number under one decimal mark only. Most such cells decide.
        point, comma = self.valid["."], self.valid[","]
        lead = self.counts[point].sum() - self.counts[comma].sum()
        self.mark = ("." if lead > 0 else ",") if lead and self.is_mostly(point | comma) else None

    def is_mostly(self, chosen: np.ndarray) -> bool:
        """Whether at least half of the values have one of the chosen texts."""
        return self.counts[chosen].sum() >= max(self.counts[~chosen & ~self.gaps].sum(), 1)

    def is_plain(self, mark: str) -> bool:
        """Whether it holds only gaps, and numbers with no grouping, percent sign or equal pair."""
        characters = set("".join(text.strip(" ") for text in self.saved[~self.gaps]))
        plain = (self.valid[mark] | self.gaps).all() and characters <= {*"0123456789+-eE", mark}
        return plain and not self.equal_pairs(mark)

    def ambiguous(self, mark: str | None) -> list[str]:
        """Cells such as 1,234, which the other decimal mark makes 1,000 times as large or small."""
        both = self.valid["."] & self.valid[","]
        found = self.texts[both & (self.numbers["."] != self.numbers[","])]
        if mark is None:
            return list(found)
        # A cell such as 1,234.5 shows that this column groups thousands.
        grouping = OTHER_MARK[mark]
        if mark == self.mark and grouping in "".join(self.texts[self.valid[mark] & ~both]):
            return []
        return [text for text in found if grouping in text]

    def equal_pairs(self, mark: str) -> list[tuple[str, str]]:
        """Numbers that are also here with another zero, such as 1.1 as 1.10, or 1 as 01."""
        texts = {text for text in self.texts[self.valid[mark]] if "e" not in text.lower()}
        fractions = texts & set(self.texts[self.numbers[mark] % 1 > 0])
        pairs = [(t, t + "0") for t in fractions] + [(t, "0" + t) for t in texts if t[0].isdigit()]
        return sorted(pair for pair in pairs if pair[1] in texts)

    def as_text(self) -> np.ndarray:
        cells = np.where(self.texts == "", np.nan, self.texts)[self.codes]
        known = ~np.isnan(self.stored)
        cells[known] = list(map(as_text, self.stored[known]))
        return cells

    def as_labels(self) -> np.ndarray:
        if all(text.lower() in _TRUTH for text in self.texts):
            return np.array([_TRUTH[text.lower()] for text in self.texts], object)[self.codes]
        return self.as_text()

    def as_numbers(self, mark: str) -> np.ndarray:
        """A mistyped cell stays as text among the numbers, so that fitting can name it."""
        numbers = np.where(np.isnan(self.stored), self.numbers[mark][self.codes], self.stored)
        if (self.valid[mark] | self.gaps).all():
            return numbers
        cells, good = np.where(self.gaps, np.nan, self.texts)[self.codes], ~np.isnan(numbers)
        cells[good] = narrowed(numbers[good])
        return cells


def as_text(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15G}"


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """Integers if all are whole, since 18.0 in one kind of file is 18 in another."""
    whole = (numbers == np.rint(numbers)).all() and (np.abs(numbers) < EXACT_INTEGERS).all()
    return numbers.astype(np.int64 if whole else float, copy=False)
