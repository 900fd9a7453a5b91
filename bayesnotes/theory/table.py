"""The readable form of problems, rules and results: rounded text, and HTML for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape

from bayesnotes._numerics.arrays import rounded


def as_html(text: str) -> str:
    # MathJax pairs dollar signs only within one element.
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


class Table:
    """Rows of values under column headings, shown as text or as HTML.

    Numbers get six significant figures. Text stays text: it is never read as HTML or LaTeX.

    Parameters
    ----------
    columns : sequence
        The headings.
    rows : iterable of iterables
        One value for each column, in each row.
    title, note : str, optional
        A line above the table, and a line below it.

    Attributes
    ----------
    cells : list of lists of str
        The headings and the rows, as they are shown.
    title, note : str

    Examples
    --------
    >>> bn.Table(["class", "posterior"], [["normal", 9 / 11], ["abnormal", 2 / 11]])
    class     posterior
    normal    0.818182
    abnormal  0.181818
    """

    def __init__(
        self,
        columns: Sequence[object],
        rows: Iterable[Iterable[object]],
        title: str = "",
        note: str = "",
    ) -> None:
        self.cells = [[rounded(value) for value in row] for row in [columns, *rows]]
        if any(len(row) != len(columns) for row in self.cells):
            raise ValueError(f"rows must each hold {len(columns)} values, one for each column")
        self.title, self.note = title, note

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.cells)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in self.cells]
        return "\n".join(filter(None, [self.title, *lines, self.note]))

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str) -> str:
            cells = "".join(f"<{tag}>{as_html(cell)}</{tag}>" for cell in row)
            return f"<tr>{cells}</tr>"

        body = "".join(line(row, "td") for row in self.cells[1:])
        title = self.title and f"<div><strong>{as_html(self.title)}</strong></div>"
        note = self.note and f"<div>{as_html(self.note)}</div>"
        head = line(self.cells[0], "th")
        return f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table>{note}"
