"""Find the features of a problem among the names that a user gives."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from . import checks
from .checks import Array, Names

_NO_NAMES = "has names, but the features have none; give the Problem features="


def select_features(x: Any, features: Names | None, dimension: int, numeric: bool) -> Any:
    """Pick the named features out of a DataFrame, one of its rows or columns, or a dict."""
    if hasattr(x, "_fields") and set(x._fields) & set(features or ()):
        # A row from DataFrame.itertuples, which renames "my x" to "_1". That one goes by position.
        pairs = zip(x._fields, features or ())
        in_order = len(x) == dimension and all(own == name or own[0] == "_" for own, name in pairs)
        x = tuple(x) if in_order else x._asdict()
    if (
        isinstance(x, list | tuple)
        and x
        and (isinstance(x[0], Mapping) or hasattr(x[0], "_fields"))
    ):
        return [select_features(row, features, dimension, numeric) for row in x]
    x = checks.as_frame(x)
    if not hasattr(x, "keys"):
        return x
    if dimension == 1 and getattr(x, "ndim", None) == 1:
        return _one_feature(x, *features) if features else x
    given = tuple(x.keys().tolist() if hasattr(x, "iloc") else x)
    if features is None and isinstance(x, Mapping):
        raise ValueError(f"x {_NO_NAMES}")
    if features is None and checks.as_positions(given) not in (None, given):
        raise ValueError(
            f"x has the labels {list(given)!r:.200}, which may be the positions of the features. "
            "If they are, put them in order. If they are not, pass x.to_numpy()"
        )
    features = features or given
    if given == features and not isinstance(x, Mapping):
        return x
    if missing := [name for name in features if name not in given]:
        raise ValueError(f"x has no column {missing[0]!r}; it needs {list(features)}")
    if not isinstance(x, Mapping):
        return x.loc[list(features)] if x.ndim == 1 else x[list(features)]
    columns = [x[name] for name in features]
    checks.require_same_labels("x", columns)
    array = checks.as_real("x", columns) if numeric else np.array(columns, dtype=object)
    return array.T


def _one_feature(x: Any, feature: Hashable) -> Any:
    """A Series may be a row or a column. Numbers in a longer index are those of rows."""
    index = x.index[:1000].tolist()
    if feature in index and (len(index) == 1 or not isinstance(feature, Real)):
        return x.loc[[feature]]
    if x.name not in (None, feature):
        raise ValueError(f"x is the Series {x.name!r}, but the feature is {feature!r}")
    if x.name is None and any(isinstance(label, str) for label in index):
        raise ValueError(
            f"x has no label {feature!r}. If it is a column of that feature, "
            f"write x.rename({feature!r})"
        )
    return x


def as_weights(weights: Any, features: Names | None, dimension: int) -> Array:
    """A number for each feature, in their order."""
    if isinstance(weights, Mapping) and not features:
        raise ValueError(f"weights {_NO_NAMES}")
    if labels := checks.labels_of(weights, features):
        weights = checks.in_order("weights", weights, features or checks.as_positions(labels))
    weights = checks.as_vector("weights", weights)
    if len(weights) != dimension:
        raise ValueError(f"weights has shape {weights.shape}, but there are {dimension} feature(s)")
    return weights


def as_feature_positions(given: Any, features: Names | None, dimension: int) -> list[int]:
    """The positions of one or more features, each given by its name or its position."""
    given = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    index = dict(zip([*range(dimension), *(features or ())], [*range(dimension)] * 2))
    for key in checks.as_names("features", given, len(given)):
        if key not in index or (isinstance(key, bool) and key not in (features or ())):
            names = f"one of {list(features)!r:.200} or " if features else ""
            raise ValueError(
                f"features: {key!r} is not {names}a position from 0 to {dimension - 1}"
            )
    columns = [index[key] for key in given]
    if not columns or len(set(columns)) < len(columns):
        raise ValueError(f"features must list at least one feature, and each once, not {given}")
    return columns
