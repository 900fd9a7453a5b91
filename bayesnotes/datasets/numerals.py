"""Text as numbers, written with a decimal point or with a decimal comma."""

import re
from math import isnan, nan
from unicodedata import normalize

OTHER_MARK = {".": ",", ",": "."}
# What Unicode counts as space, and two marks that take up none.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff"
_TYPED_FORMS = str.maketrans("−–－＋．，％\xa0\u2009\u202f", "---+.,%   ")
_NO_VALUE = re.compile(r"n/?a|nan|null|[-–—―−－]*|[?？]", re.IGNORECASE)


def _grammar(mark: str) -> re.Pattern[str]:
    fraction = rf"(?:[{mark}]\d*+)?"
    # A float would change the end of a longer run of digits, such as an identity number.
    plain = rf"(?!\d{{16,}}$)(?:\d++{fraction}|[{mark}]\d++)"
    grouped = rf"[1-9]\d{{0,2}}(?:(?: \d{{3}})+|(?:[{OTHER_MARK[mark]}]\d{{3}})+){fraction}"
    return re.compile(rf"[-+]?(?:(?:{plain}|{grouped})(?: ?%)?|{plain}[eE][-+]?\d+)")


_NUMBER = {mark: _grammar(mark) for mark in ".,"}


def as_number(cell: str, mark: str) -> float:
    """The cell's value under this decimal mark, or NaN if it is not a number."""
    if not (cell.isascii() or cell[-1].isalpha()):  # translating is slow, and a word needs none
        cell = cell.translate(_TYPED_FORMS)
    if not _NUMBER[mark].fullmatch(cell):
        return nan
    ungrouped = cell.replace(" ", "").replace(OTHER_MARK[mark], "")
    return float(ungrouped.replace(mark, ".").replace("%", "e-2"))


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    return not (isnan(as_number(cell, ".")) and isnan(as_number(cell, ",")))


def trim(cell: str) -> str:
    """Without spaces at the ends, and with й or é as one character, as a keyboard types it."""
    return normalize("NFC", cell.strip(_SPACES))


def means_missing(cell: str) -> bool:
    """Only among numbers: elsewhere NA is a label like any other."""
    return bool(_NO_VALUE.fullmatch(cell))
