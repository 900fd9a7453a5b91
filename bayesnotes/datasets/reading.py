"""Opening a reader's own table."""

import csv
import io
import os
import re
from numbers import Integral
from pathlib import Path

import pandas as pd

from .decoding import decode
from .delimited import read_delimited
from .limits import check_bytes
from .separator import find_separator
from .table import make_table
from .workbook import read_workbook

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t !#-~])"?[,;\t ]*\n', re.IGNORECASE)


def read_table(
    path: str | os.PathLike[str],
    *,
    text: bool = False,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table from a text file or an xlsx workbook, as a spreadsheet or a program saves it.

    Titles, empty rows and stray spaces are left out. The optional arguments are worked out from
    the file. If the file can be read in two ways, a ValueError says which argument to pass.
    `docs/your-own-table.md` lists what is tidied, kept and refused.

    Parameters
    ----------
    path : str or Path
        The file.
    text : bool, default False
        Keep every cell as text, so that 007 is not 7.
    encoding : str, optional
        A text file's encoding, such as "cp1251" or "gbk".
    separator : str, optional
        The character between cells, such as ";" or "\\t". " " means any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark.
    header : int or False, optional
        The number of the row of column names, counted from 1, or False if there is none.
    sheet : str, optional
        The name of a workbook's sheet.

    Returns
    -------
    DataFrame
        Its rows are numbered from 0.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "fish.csv")
    ...     _ = path.write_text("length;kind\\n21,5;bass\\n48;salmon\\n")
    ...     bn.read_table(path)
       length    kind
    0    21.5    bass
    1    48.0  salmon
    """
    _check_arguments(path, encoding, separator, decimal, header)
    path = Path(path).expanduser()
    try:
        if not path.is_file():
            raise ValueError(f"there is no such file (the current folder is {Path.cwd()})")
        check_bytes(path.stat().st_size, "the file")
        data, suffix = path.read_bytes(), path.suffix.lower()
        if data.startswith(_OLD_OFFICE) or (suffix == ".xls" and not data.startswith(_ZIP)):
            raise ValueError(
                "it is an old .xls workbook or has a password; save it as xlsx or CSV, "
                "without a password"
            )
        if data.startswith(_ZIP) or suffix == ".xlsx":
            return make_table(read_workbook(data, text, header, sheet), text, decimal)
        if sheet is not None:
            raise ValueError("sheet: it is a text file, which has no sheets")
        data = _tidy_lines(decode(data, encoding)).encode()
        if stated := _SEPARATOR_LINE.match(data):
            separator, data = separator or stated[1].decode(), data[stated.end() :]
        separator = separator or find_separator(data, header, decimal)
        return make_table(read_delimited(data, separator, header, text, decimal), text, decimal)
    except csv.Error:
        raise ValueError(f"{path}: a cell is too long; is a quotation mark left open?") from None
    except OSError as error:
        raise ValueError(f"{path}: it cannot be opened: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _tidy_lines(text: str) -> str:
    """Each line ends in \\n. Spreadsheets may add a million empty rows, and DOS programs \\x1a."""
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    end = text.find("\n", len(text.rstrip(",;\t \n\x1a")))
    return text[: end + 1] if end >= 0 else text.removesuffix("\x1a") + "\n"


def _check_arguments(
    path: object, encoding: object, separator: object, decimal: object, header: object
) -> None:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the name of a file, not {type(path).__name__}")
    if not isinstance(encoding, str | None):
        raise ValueError(f'encoding must be a name such as "cp1251", not {encoding!r}')
    if separator not in (None, *" \t,;|:~^#"):
        raise ValueError(f'separator must be " ", "\\t" or one of , ; | : ~ ^ #, not {separator!r}')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}')
    is_row = isinstance(header, Integral) and header is not True and int(header) >= 1
    if not (is_row or header is None or header is False):
        raise ValueError(
            "header must be the number of the row of names, counted from 1 as in a spreadsheet, "
            f"or False if there is none, not {header!r}"
        )
