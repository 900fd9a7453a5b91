"""The rows of a text file, cut at a known separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np

from .header import TOP_ROWS, Rows
from .numerals import is_number, trim

SPACES = " "  # stands for any run of spaces and tabs


def single_spaced(content: bytes) -> bytes:
    """Ready to be cut at SPACES. NumPy and MATLAB mark a header as a comment. ; may end a row."""
    lines = content.decode().replace("\t", " ").replace("\u3000", " ").split("\n")
    lines = [line.strip().rstrip("; ") for line in lines]
    for place, line in enumerate(takewhile(lambda line: line[:2] in ("", "# ", "% "), lines)):
        if not any(map(is_number, line.split())):  # a row of data that is commented out stays so
            lines[place] = line[2:]
    return "\n".join(lines).encode()


def records(stream: io.BytesIO, separator: str, skip_spaces: bool = True) -> Iterator[list[str]]:
    return csv.reader(map(bytes.decode, stream), delimiter=separator, skipinitialspace=skip_spaces)


def top_rows(content: bytes, separator: str) -> Rows:
    """The first rows that are not empty. Their cells keep the spaces that mark a sentence."""
    readers = (records(io.BytesIO(content), separator, skip) for skip in (True, False))
    # Only a reader that skips spaces sees a quotation mark after one.
    rows = (
        (number, row if '"' in "".join(spaced) or len(spaced) != len(row) else spaced)
        for number, (row, spaced) in enumerate(zip(*readers), 1)
        if any(map(trim, row))
    )
    return dict(islice(rows, TOP_ROWS))


def row_widths(content: bytes, separator: str) -> np.ndarray:
    """The number of cells in each row. pandas does not tell it, and adds cells to a short row."""
    ends = f"\n{separator}".encode()
    bare = re.sub(b"  +", b" ", content) if separator == SPACES else content.replace(b" ", b"")
    if b'"' in bare:  # a separator inside quotation marks does not count
        opening = rb'"(?<![^%b]")' % re.escape(ends)  # a quotation mark that starts a cell
        bare = re.sub(rb'%b(?:[^"]++|"")*+"(?=[%b])' % (opening, re.escape(ends)), b"", bare)
        if left_open := re.search(opening, bare):
            row = bare.count(b"\n", 0, left_open.start()) + 1
            raise ValueError(
                f"row {row} opens a quotation mark that does not close at the end of a cell; "
                "remove it, or save the file again from a spreadsheet"
            )
    only_ends = np.frombuffer(bare.translate(None, bytes(set(range(256)) - set(ends))), np.uint8)
    return np.diff(np.flatnonzero(only_ends == ord("\n")), prepend=-1)
