"""The rows that Gaussians are fitted to, and the reasons why some cannot give a covariance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesnotes._numerics.arrays import EPS

from .checks import Array, Names, as_names, as_real, labels_of
from .frames import bad_value, row_name
from .labels import encode, require_same_rows

_MISSING_MARKS = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "?"}


def as_table(X: Any) -> tuple[np.ndarray, Names | None]:
    """X with a row for each observation, and the names of its columns if it has any."""
    if isinstance(X, Mapping):
        raise ValueError("X must be an array or a DataFrame; pandas.DataFrame(X) converts a dict")
    try:
        rows = as_real("X", X)
    except ValueError as error:
        raise ValueError(bad_value("X", X) or str(error)) from None
    if rows.ndim not in (1, 2) or not rows.size:
        raise ValueError(f"X must have a row for each observation, but has shape {rows.shape}")
    rows = rows.reshape(len(rows), -1)
    if hasattr(X, "columns"):
        return rows, as_names("X's columns", X.columns, rows.shape[1])
    name = getattr(X, "name", None)  # a Series has one
    return rows, None if name is None else as_names("X's columns", [name], rows.shape[1])


def as_classes(y: ArrayLike, X: object) -> tuple[Names, np.ndarray, np.ndarray]:
    """The sorted classes, the position of each row's class, and the rows in each class."""
    classes, codes = encode("y", y)
    require_same_rows("X and y", X, y)
    if mark := next((name for name in classes if name in _MISSING_MARKS), None):
        raise ValueError(
            f"y has the label {mark!r}, which usually marks a missing value. If it does, use "
            f"table.replace({mark!r}, None).dropna(). If it is a class, give it another name"
        )
    if len(classes) < 2:
        raise ValueError(f"y must hold at least two classes, but every label is {classes[0]!r}")
    counts = np.bincount(codes)
    if counts.min() == 1:
        row = row_name(y, int((codes == counts.argmin()).argmax()))
        raise ValueError(
            f"y: class {classes[counts.argmin()]!r} has only 1 row, which is {row}. "
            "Correct the label if it is mistyped. Delete the row if it holds totals or means. "
            "Otherwise collect more rows of this class"
        )
    return classes, codes, counts


def require_clear_order(priors: Any, y: Any, classes: Names) -> None:
    """A list of priors follows the sorted classes, but y's categories may have another order."""
    categories = getattr(getattr(y, "dtype", None), "categories", classes)
    stated = [name for name in categories if name in classes]
    if priors is not None and not labels_of(priors, classes) and stated != list(classes):
        raise ValueError(
            f"priors has no names, and may follow y's categories {stated} or the sorted classes "
            f"{list(classes)}. Give it as a dict, by name"
        )


def require_rows(
    classes: Names, counts: np.ndarray, d: int, covariance: str, ddof: int, shrinkage: float
) -> None:
    """Refuse too few rows for the covariance that is asked for."""
    rank = 1 if covariance == "diagonal" or shrinkage else d
    beyond_classes = max(rank, len(classes) * (ddof - 1) + 1)
    least = max(ddof + 1, 1 if shrinkage else rank + 1)
    if covariance != "pooled" and shrinkage < 1 and counts.min() < least:
        remedy = "shrinkage, fewer features or " if counts.min() > max(ddof, 1) else ""
        raise ValueError(
            f"X: class {classes[counts.argmin()]!r} has only {counts.min()} row(s), so its "
            f"covariance is singular; with {d} feature(s) it needs {least}. "
            f"Collect more rows, or use {remedy}covariance='pooled'"
        )
    if counts.sum() < len(classes) + beyond_classes:
        remedy = ", or use shrinkage or fewer features" if rank > 1 else ""
        raise ValueError(
            f"X has only {counts.sum()} rows for {len(classes)} classes, so the pooled covariance "
            f"is singular; with {d} feature(s) it needs {len(classes) + beyond_classes}. "
            f"Collect more rows{remedy}"
        )


def require_regular(
    covs: Array,
    pooled: Array,
    means: Array,
    dtype: np.dtype,
    classes: Names,
    features: Names | None,
) -> None:
    """Refuse a covariance in which some direction varies by no more than rounding."""

    def feature(j: int | np.integer) -> str:
        return f"feature {features[j]!r}" if features else f"feature {j} (counting from 0)"

    precision = max(EPS, float(np.finfo(dtype).eps) / 2) if dtype.kind == "f" else EPS
    d, shared = len(pooled), len(covs) == 1
    roundings = np.maximum(precision * np.abs(means), 1e-150)  # the rounding error in each feature
    roundings = roundings.min(axis=0, keepdims=True) if shared else roundings
    sds = np.sqrt(covs.diagonal(axis1=1, axis2=2))
    if (sds <= roundings).any():
        k, j = np.argwhere(sds <= roundings)[0]
        flat = np.sqrt(pooled.diagonal()) <= roundings.min(axis=0)
        if flat.any():
            raise ValueError(
                f"X: {feature(flat.argmax())} is constant within every class, "
                f"{list(classes)!r:.200}, so the covariance is singular. Drop that feature"
            )
        raise ValueError(
            f"X: {feature(j)} is constant within class {classes[k]!r}, so its covariance is "
            "singular. Drop that feature, or use shrinkage or covariance='pooled'"
        )
    if np.count_nonzero(covs) == sds.size:
        return
    noises = (d + 32) * d * EPS + precision**2 + (roundings / sds) ** 2
    for label, cov, sd, noise in zip(classes, covs, sds, noises):
        # Cholesky's method stops at the first feature that the earlier ones determine.
        if stopped := scipy.linalg.lapack.dpotrf(cov / sd / sd[:, None] - np.diag(noise))[1]:
            raise ValueError(
                f"X: within {'every class' if shared else f'class {label!r}'}, "
                f"{feature(stopped - 1)} is a linear combination of the features before it "
                "(collinear), so the covariance is singular. Drop that feature, or use shrinkage "
                "or covariance='diagonal'"
            )
