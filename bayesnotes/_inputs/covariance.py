"""The mean and the covariance of a Gaussian, as a user gives them."""

from typing import Any

import numpy as np

from bayesnotes._numerics.normal import Normal

from .checks import (
    ROUNDING,
    Array,
    Names,
    as_finite,
    as_frame,
    as_vector,
    in_order,
    labels_of,
    positions,
)


@np.errstate(all="ignore")
def as_normal(mean: Any, sd: Any, cov: Any) -> tuple[Normal, Names | None]:
    """The density, and the names of its features. All three arguments are matched by them."""
    cov = as_frame(cov)
    if hasattr(mean, "columns"):  # a DataFrame of one column or one row
        mean = mean.squeeze()
    labels = labels_of(sd) or labels_of(cov)
    labels = labels_of(mean, labels) or labels
    if hasattr(cov, "columns") and (rows := labels_of(cov.T, labels)):
        cov = cov.iloc[positions("the rows of cov", labels or rows, rows)]
    mean = as_vector("mean", in_order("mean", mean, labels))
    spread = in_order("sd", sd, labels), in_order("cov", cov, labels)
    normal = Normal(mean, _as_covariance(len(mean), *spread))
    if not normal.is_positive_definite():
        raise ValueError(
            "cov is not positive definite: a combination of features has no positive variance"
        )
    return normal, labels


def _as_covariance(d: int, sd: Any, cov: Any) -> Array:
    """A symmetric d x d matrix with positive variances, from either `sd` or `cov`."""
    if (sd is None) == (cov is None):
        raise ValueError("give exactly one of sd (standard deviations) and cov (a covariance)")
    if cov is None:
        sd = as_vector("sd", sd)
        if len(sd) not in (1, d):
            raise ValueError(f"sd has shape {sd.shape}, but mean has {d} features")
        if not ((sd > 1e-150) & (sd < 1e150)).all():
            raise ValueError(f"sd must be positive (from 1e-150 to 1e150), not {sd}")
        return np.diag(np.full(d, sd**2))
    cov = as_finite("cov", cov)
    if cov.shape != (d, d) and not d == cov.size == 1:
        raise ValueError(
            f"cov must have shape {(d, d)} to match mean, not {cov.shape}. "
            "For independent features, write cov=np.diag(variances)"
        )
    cov = cov.reshape(d, d)
    least = cov.diagonal().min()
    if least <= 0:
        raise ValueError("cov is not positive definite: a variance is zero or negative")
    if least < 1e-300 or np.abs(cov).max() > 1e300:
        raise ValueError("cov must have variances from 1e-300 to 1e300")
    sd = np.sqrt(cov.diagonal())
    if (np.abs(cov - cov.T) / sd / sd[:, None]).max() > ROUNDING:
        raise ValueError("cov is not symmetric: cov[i][j] must equal cov[j][i]")
    return (cov + cov.T) / 2
