"""Single arguments: numbers, probabilities and names."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.distribution import Names

from .class_order import order_of, require_order

# Values in order, or by name. A pandas Series or DataFrame is both.
Values = ArrayLike | Mapping[Any, ArrayLike]
Seed = int | np.random.Generator

# How far rounding, even in float32, can move a sum from 1 or a matrix from its transpose.
ROUNDING = 3e-7


def as_real(name: str, value: Any) -> np.ndarray:
    """An array of real numbers. One that is numeric already is neither copied nor converted."""
    require_same_labels(name, value)
    try:
        if np.ma.is_masked(value):
            raise ValueError("some values are masked")
        if hasattr(type(value), "toarray"):
            raise ValueError("it is a sparse matrix, so pass its .toarray()")
        array = np.asarray(value)
        if array.dtype.kind == "O":
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be numbers, in rows of equal length: {error}") from None
    if array.dtype.kind not in "biuf":
        found = "text" if array.dtype.kind in "SUT" else f"{array.dtype} values"
        raise ValueError(f"{name} must be real numbers, not {found}")
    return array


def require_same_labels(name: str, parts: Any) -> None:
    """Series in a list are paired by position, so they must have the same labels."""
    if isinstance(parts, list | tuple) and parts and hasattr(parts[0], "iloc"):
        indexes = [part.index for part in parts if hasattr(part, "iloc")]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise ValueError(
                f"{name} holds Series whose labels differ, or are in different orders. "
                "Put them in one DataFrame, which matches them by label"
            )


def as_frame(rows: Any) -> Any:
    """A list of Series as a DataFrame, so that their labels count. Anything else is unchanged."""
    if not isinstance(rows, list | tuple) or not rows:
        return rows
    if not all(hasattr(row, "iloc") and row.ndim == 1 for row in rows):
        return rows
    data_frame = type(rows[0].to_frame())  # taken from the Series, so that pandas is not imported
    return data_frame(list(rows))


def require_finite(name: str, array: np.ndarray) -> None:
    if not np.isfinite(array).all():
        found = "NaN (a missing value)" if np.isnan(array).any() else "an infinite value"
        raise ValueError(f"{name} must be finite, but contains {found}")


def as_finite(name: str, value: Any) -> Array:
    """A float64 copy, with no NaN or infinity."""
    array = as_real(name, value).astype(float)
    require_finite(name, array)
    return array


def as_vector(name: str, value: Any) -> Array:
    """One or more finite numbers. Textbooks write a vector as a column, so that is accepted too."""
    array = as_finite(name, value)
    if not array.size or array.ndim > 2 or array.size != max(array.shape, default=1):
        raise ValueError(f"{name} must be a number or a vector, but has shape {array.shape}")
    return array.ravel()


def as_number(name: str, value: Any, low: float = -np.inf, high: float = np.inf) -> float:
    array = as_real(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}")
    if not low <= float(array) <= high:
        raise ValueError(f"{name} must be a number from {low:.9g} to {high:.9g}, not {value}")
    return float(array)


def as_count(name: str, value: Any, low: int = 0, high: float = np.inf) -> int:
    if not isinstance(value, int | np.integer) or value < low:
        raise ValueError(f"{name} must be a whole number of at least {low}, not {value!r}")
    if value > high:
        raise ValueError(f"{name} must be a number from {low} to {high}, not {value}")
    return int(value)


def as_probabilities(name: str, value: Any, *, rows: bool = False) -> Array:
    """Non-negative numbers that sum to 1: one list of them or, with `rows`, also a table."""
    array = as_finite(name, value)
    if array.ndim not in ((1, 2) if rows else (1,)):
        raise ValueError(f"{name} must be a list of probabilities, but has shape {array.shape}")
    if (array < 0).any():
        raise ValueError(f"{name} cannot be negative, but one is {array.min():g}")
    totals = array.sum(axis=-1, keepdims=True)
    wrong = np.abs(totals - 1) > ROUNDING
    if wrong.any():
        total = totals[wrong][0]
        remedy = f". If they are rounded, write np.array({array.tolist()}) / {total:.9g}"
        rounded = array.ndim == 1 and len(array) < 30 and abs(total - 1) < 0.051
        raise ValueError(f"{name} must sum to 1, not {total:.9g}{remedy if rounded else ''}")
    return array / totals


def as_weighting(name: str, value: Any, names: Sequence[Hashable], nouns: str) -> Array:
    """A probability for each name, in their order. None gives them all the same one."""
    if value is not None and not hasattr(as_frame(value), "keys"):
        value = as_vector(name, value)
    value = np.full(len(names), 1 / len(names)) if value is None else in_order(name, value, names)
    array = as_probabilities(name, value)
    if len(array) != len(names):
        raise ValueError(f"{name} has {len(array)} values, but there are {len(names)} {nouns}")
    return array


def as_priors_and_likelihoods(priors: Any, likelihoods: Any) -> tuple[Names | None, Array, Array]:
    """The classes, if either argument shows them, and both arguments in their order."""
    labels = labels_of(priors, labels_of(likelihoods))
    classes = labels or labels_of(likelihoods) or order_of(likelihoods) or order_of(priors)
    require_order("priors", priors, classes)
    require_order("likelihoods", likelihoods, classes)
    priors = as_probabilities("priors", in_order("priors", priors, labels))
    return classes, priors, _as_likelihoods(in_order("likelihoods", likelihoods, labels), priors)


def _as_likelihoods(value: Any, priors: Array) -> Array:
    """A likelihood for each prior, or rows of them, scaled so that they cannot all underflow."""
    array = as_finite("likelihoods", value)
    if array.ndim not in (1, 2) or array.shape[-1] != len(priors):
        raise ValueError(f"likelihoods has shape {array.shape}, but there are {len(priors)} priors")
    if (array < 0).any():
        raise ValueError(f"likelihoods cannot be negative, but one is {array.min():g}")
    array *= priors > 0
    if not array.any(axis=-1).all():
        raise ValueError("likelihoods: the observation is impossible under every class")
    return array / array.max(axis=-1, keepdims=True)


def as_names(name: str, values: Any, count: int) -> Names:
    if isinstance(values, str | set) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of names, not {values!r}")
    names = tuple(v.item() if isinstance(v, np.generic) else v for v in values)
    if len(names) != count:
        raise ValueError(f"{name} must hold {count} names, not {len(names)}")
    if not all(isinstance(v, Hashable) for v in names) or len(set(names)) != count:
        raise ValueError(f"{name} must be distinct names, not {list(names)}")
    return names


def positions(name: str, wanted: Sequence[Hashable], given: Sequence[Hashable]) -> list[int]:
    """Where each wanted name stands among the given ones, which must be the same names."""
    index = {label: i for i, label in enumerate(given)}
    for label in given:
        if label not in wanted:
            raise ValueError(f"{name}: unknown name {label!r}; expected {list(wanted)}")
    for label in wanted:
        if label not in index:
            raise ValueError(f"{name}: {label!r} is missing; expected {list(wanted)}")
    return [index[label] for label in wanted]


def labels_of(values: Any, other: Any = None) -> Names | None:
    """The keys of a dict, the index of a Series or the columns of a DataFrame.

    pandas' default labels 0, 1, 2, ... are positions, so they give None. But they count as names
    if `other`, which is to be matched with them, holds the same labels.
    """
    values = as_frame(values)
    labels = tuple(values.keys()) if hasattr(values, "keys") else ()
    are_default = labels == tuple(range(len(labels))) and not isinstance(values, Mapping)
    are_default = are_default and set(labels) != set(other or [None])
    return None if are_default else as_names("the labels", labels, len(labels))


def as_positions(labels: Iterable[Hashable] | None) -> Names | None:
    """(0, 1, 2, ...) if the labels are these numbers in any order, and otherwise None.

    Such labels can be matched with things that have no names, because they are their positions.
    """
    numbers = tuple(range(len(labels := set(labels or ()))))
    return numbers if numbers and labels == set(numbers) else None


def in_order(name: str, values: Any, names: Sequence[Hashable] | None) -> Any:
    """Labelled values, or a table's columns, in the order of `names`. A list is left as it is."""
    values = as_frame(values)
    if not hasattr(values, "keys"):
        return values
    labels = list(values.keys())
    positions(name, names or labels, as_names(f"the labels of {name}", labels, len(labels)))
    return np.transpose(as_real(name, [values[label] for label in names or labels]))


def as_limit(limit: Any, classes: Names) -> tuple[int, float]:
    """From {name: value}, the position of the class whose error is limited, and the limit."""
    if not isinstance(limit, Mapping) or len(limit) != 1:
        raise ValueError(f"limit must name one class, as in {{{classes[0]!r}: 0.05}}")
    ((name, value),) = limit.items()
    if name not in classes:
        raise ValueError(f"limit: unknown class {name!r}; expected one of {list(classes)}")
    return classes.index(name), as_number("limit", value, 0, 1)


def require_type(name: str, value: Any, kind: type, hint: str) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {hint}, not {type(value).__name__}")


def as_generator(rng: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(f"rng must be a NumPy Generator or a seed, not {rng!r}") from None
