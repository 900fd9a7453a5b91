"""A table of words and numbers, taken apart into its columns."""

import re
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, Names, as_frame, as_names, require_same_labels
from .frames import bad_value
from .labels import encode

if TYPE_CHECKING:
    import pandas as pd


class Column(NamedTuple):
    name: Hashable
    outcomes: Names | None  # None for a column of numbers
    values: np.ndarray  # the numbers, or each row's position among the outcomes


def as_columns(X: ArrayLike) -> tuple[object, Names | None, list[Column]]:
    """X as something with rows to pair with labels, its feature names, and its columns."""
    import pandas as pd  # not at the top, so that importing bayesnotes does not load it

    parts: list[object] = list(X.values()) if isinstance(X, Mapping) else []
    require_same_labels("X", parts)
    try:
        table = pd.DataFrame(X := as_frame(X)).infer_objects()
    except (TypeError, ValueError):
        table = pd.DataFrame()
    if not table.size:
        raise ValueError("X must be a table with a row for each observation")
    table.attrs = getattr(X, "attrs", {})
    names = as_names("X's columns", table.columns, table.shape[1])
    is_named = hasattr(X, "columns") or getattr(X, "name", None) is not None
    features = names if is_named or names != tuple(range(len(names))) else None
    has_index = any(hasattr(part, "iloc") for part in [X, *parts])
    return table if has_index else range(len(table)), features, [_read(table, n) for n in names]


def _read(table: "pd.DataFrame", name: Hashable) -> Column:
    import pandas as pd

    column = table[name]
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float, na_value=np.nan)
        if not np.isfinite(values).all():
            raise ValueError(bad_value("X", table[[name]]) or f"X: column {name!r} must be finite")
        return Column(name, None, values)

    seen, codes = encode(f"X: column {name!r}", column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        outcomes = tuple(column.cat.categories.tolist())
    elif all(isinstance(value, bool) for value in seen):
        outcomes = (False, True)
    elif all(isinstance(value, str) for value in seen) and not _looks_measured(seen, len(codes)):
        outcomes = seen
    else:
        # A mistyped number must not turn its whole column into categories.
        fault = f"X: column {name!r} must hold words, or numbers that are not text, not {seen[0]!r}"
        raise ValueError(
            f"{bad_value('X', table[[name]]) or fault}.\n"
            'Make the column numbers, or use astype("category") if its values are categories'
        )
    position = {outcome: k for k, outcome in enumerate(outcomes)}
    return Column(name, outcomes, np.array([position[value] for value in seen])[codes])


def _looks_measured(texts: Names, rows: int) -> bool:
    """Whether most of these texts start with a number, and are not a few codes that repeat."""
    numbers = [text for text in map(str, texts) if re.match(r"[-+−– $€£¥]*[.,]?\d", text)]
    are_whole = not any(re.search(r"^[-+−– ]|[.,]\d|\d ?%", text) for text in numbers)
    are_codes = are_whole and len(numbers) <= min(10, 0.75 * rows)
    return 2 * len(numbers) > len(texts) and not are_codes


def require_variance(name: Hashable, classes: Names, means: Array, variances: Array) -> None:
    if not np.isfinite(variances).all():
        raise ValueError(f"X: column {name!r} has values too large to square; rescale it")
    constant = np.sqrt(variances.clip(0)) <= np.maximum(np.finfo(float).eps * abs(means), 1e-150)
    if constant.any():
        raise ValueError(
            f"X: column {name!r} is constant within class {classes[constant.argmax()]!r}, so no "
            'Gaussian fits it. Drop the column, or use astype("category") if it holds codes'
        )
