"""Estimate Gaussian classes from labelled data."""

from collections.abc import Hashable, Mapping
from itertools import cycle
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayesnotes._inputs import checks, frames, training
from bayesnotes._numerics.moments import means_and_scatters

from .distributions.gaussian import fitted_gaussian
from .problem import Problem


def fit_gaussians(
    X: ArrayLike,
    y: ArrayLike,
    covariance: Literal["full", "pooled", "diagonal"] = "full",
    ddof: int = 1,
    priors: ArrayLike | Mapping[Hashable, float] | None = None,
    shrinkage: float = 0.0,
) -> Problem:
    """Fit a Gaussian to each class.

    Class j has n_j rows, with mean m_j and scatter S_j = sum of (x - m_j)(x - m_j)'. Its
    covariance is S_j / (n_j - ddof), and its prior is n_j / n.

    Parameters
    ----------
    X : array or DataFrame
        A row for each case, and a column for each feature. Column names become feature names.
    y : list, array or Series
        The class of each row. If X and y both have an index, it must be the same.
    covariance : {"full", "pooled", "diagonal"}
        "full" gives each class its own covariance, and "diagonal" its own variances. "pooled"
        gives all c classes one covariance, (S_1 + ... + S_c) / (n - c * ddof).
    ddof : int, default 1
        1 gives the unbiased estimate, and 0 the maximum-likelihood estimate.
    priors : dict or list, optional
        Use these instead of the class frequencies. Give them by name. A list follows the sorted
        labels, and is refused if y has categories in another order.
    shrinkage : float, default 0
        k gives (1 - k) * covariance + k * the diagonal of the pooled covariance, so the units of
        the features do not matter.

    Returns
    -------
    Problem
        Its classes are the labels in y, sorted.

    Raises
    ------
    ValueError
        For a missing or non-numeric value, labels that differ only in case or spaces, a label
        such as "NA", a class of one row, or a singular covariance. No row is ever dropped.

    Examples
    --------
    >>> iris = bn.load_dataset("iris")
    >>> problem = bn.fit_gaussians(iris.drop(columns="species"), iris["species"], "pooled")
    >>> decided = bn.minimum_error(problem).decide(iris)
    >>> np.flatnonzero(decided != iris["species"]) + 1
    array([ 71,  84, 134])
    """
    if not isinstance(covariance, str) or covariance not in ("full", "pooled", "diagonal"):
        raise ValueError(f"covariance must be 'full', 'pooled' or 'diagonal', not {covariance!r}")
    ddof, shrinkage = checks.as_count("ddof", ddof), checks.as_number("shrinkage", shrinkage, 0, 1)
    rows, features = training.as_table(X := checks.as_frame(X))
    classes, codes, counts = training.as_classes(y, X if hasattr(X, "iloc") else rows)
    training.require_clear_order(priors, y, classes)
    training.require_rows(classes, counts, rows.shape[1], covariance, ddof, shrinkage)

    # 1. Find each class's mean m_j and scatter S_j.
    means, scatters = means_and_scatters(rows, codes, counts, diagonal=covariance == "diagonal")
    if not np.abs(scatters).max() / counts.min() < 1e300:
        too_large = "X has values too large to square; rescale them to below 1e150"
        raise ValueError(frames.bad_value("X", X) or too_large)

    # 2. Divide the scatters to get a covariance for each class, or one for all the classes.
    pooled = scatters.sum(axis=0) / (len(rows) - len(classes) * ddof)
    own = scatters / np.maximum(counts - ddof, 1)[:, None, None]
    covs = np.array([pooled]) if covariance == "pooled" else own

    # 3. Shrink them towards the diagonal of the pooled covariance.
    if shrinkage:
        covs = (1 - shrinkage) * covs + np.diag(shrinkage * pooled.diagonal())
    training.require_regular(covs, pooled, means, rows.dtype, classes, features)

    # 4. The priors are the class frequencies. `cycle` gives a pooled covariance to every class.
    gaussians = [fitted_gaussian(mean, cov, features) for mean, cov in zip(means, cycle(covs))]
    priors = counts / len(rows) if priors is None else priors
    return Problem(dict(zip(classes, gaussians)), priors)
