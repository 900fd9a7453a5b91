"""Class labels, to and from arrays."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesnotes._numerics.distinct import distinct

from .checks import Names, as_names, as_real
from .frames import is_missing, place_name
from .spelling import plain_spelling


def encode(name: str, labels: Any) -> tuple[Names, np.ndarray]:
    """The distinct labels, sorted, and each row's position among them."""
    if np.ma.is_masked(labels):
        labels = labels.tolist()
    # Left to itself, NumPy would turn the list ["ill", nan] into the text "ill" and "nan".
    array = np.asarray(labels, dtype=None if hasattr(labels, "shape") else object)
    if array.shape[1:] not in ((), (1,)) or not array.ndim or not array.size:
        raise ValueError(f"{name} must hold one label for each row, but has shape {array.shape}")
    try:
        found, codes = distinct(array.ravel())
        missing = [i for i, label in enumerate(found) if is_missing(label)]
        if missing:
            place, hint = place_name(labels, int(np.isin(codes, missing).argmax()))
            place = "" if place == "it" else f" in {place}"
            raise ValueError(f"{name} has a missing label{place}; fill it in or drop it{hint}")
        order = sorted(range(len(found)), key=lambda i: (isinstance(found[i], str), found[i]))
    except TypeError as error:
        raise ValueError(f"{name} must hold labels such as text or numbers: {error}") from None
    refuse_lookalikes(name, found)
    ranks = np.argsort(order).astype(np.min_scalar_type(len(order)))
    return tuple(found[i] for i in order), ranks.take(codes)


def refuse_lookalikes(name: str, labels: Iterable[Hashable]) -> None:
    seen: dict[str, Hashable] = {}
    for label in labels:
        twin = seen.setdefault(plain_spelling(label), label)
        if twin != label:
            raise ValueError(
                f"{name}: the labels {' and '.join(sorted([repr(twin), repr(label)]))} differ only "
                "in case, spaces or type; write them alike, or rename one if they really differ"
            )


def label_array(names: Names) -> np.ndarray:
    """Names as an array that keeps their types: NumPy would turn (0, "reject") into text."""
    if len({type(name) for name in names}) == 1 and isinstance(names[0], str | int | float):
        return np.array(names)
    return np.fromiter(names, dtype=object)


def require_same_rows(names: str, one: Any, other: Any) -> None:
    """Two columns are paired by position, so their lengths and any row labels must agree."""
    if len(one) != len(other):
        raise ValueError(f"{names} must have as many rows, not {len(one)} and {len(other)}")
    if hasattr(one, "iloc") and hasattr(other, "iloc") and not one.index.equals(other.index):
        same = set(one.index) == set(other.index)
        fault = "the same row labels in different orders" if same else "different row labels"
        raise ValueError(
            f"{names} have {fault}. Take both from the same rows of one table, or pass one of "
            "them with .to_numpy() to pair the rows by position"
        )


def scores_by_class(
    truth: ArrayLike, scores: ArrayLike, positive: Hashable
) -> tuple[Names, np.ndarray, np.ndarray]:
    """The classes, the scores of the positive cases, and the scores of all the others."""
    classes, codes = encode("truth", truth)
    values = as_real("scores", scores)
    if values.shape[1:] not in ((), (1,)) or not values.ndim:
        raise ValueError(
            f"scores must be one number for each row, but has shape {values.shape}; "
            "from posteriors, take the column of the positive class"
        )
    require_same_rows("truth and scores", truth, scores)
    values = values.ravel()
    if np.isnan(values).any():
        place, hint = place_name(scores, int(np.isnan(values).argmax()))
        raise ValueError(f"scores has NaN (a missing value){hint or f' in {place}'}")
    if not isinstance(positive, Hashable) or positive not in classes:
        raise ValueError(f"positive must be one of {list(classes)!r:.200}, not {positive!r}")
    if len(classes) < 2:
        raise ValueError(f"truth holds only {positive!r}, so there can be no false-alarm rate")
    is_positive = codes == classes.index(positive)
    return classes, values[is_positive], values[~is_positive]


def encode_pairs(
    truth: ArrayLike, decided: ArrayLike, classes: Any
) -> tuple[Names, Names, np.ndarray, np.ndarray]:
    """The classes, the actions, and each row's positions among them."""
    (present, rows), (taken, columns) = encode("truth", truth), encode("decided", decided)
    require_same_rows("truth and decided", truth, decided)
    names = present
    if classes is not None:
        names = as_names("classes", classes, np.asarray(classes, object).size)
    refuse_lookalikes("truth and decided", names + present + taken)
    others = tuple(action for action in taken if action not in names)
    actions = others if others == taken else names + others
    if len(names) * len(actions) > 10**6:
        raise ValueError(
            f"truth and decided hold {len(names)} classes and {len(actions)} actions, which is "
            "over a million pairs; pass labels, not measurements or probabilities"
        )
    for label in present:
        if label not in names:
            raise ValueError(f"truth: unknown name {label!r}; classes is {list(names)}")
    j = np.array([names.index(label) for label in present])[rows]
    i = np.array([actions.index(action) for action in taken])[columns]
    return names, actions, j, i


def are_numbered(classes: Names) -> bool:
    """Whether the classes are 1, 2, 3, ... No other labels show an order: 1 may come before 0."""
    return classes == tuple(range(1, len(classes) + 1))
