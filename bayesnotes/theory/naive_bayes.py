"""Estimate classes whose features are independent, from a table of words and numbers."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from bayesnotes._inputs import checks, training
from bayesnotes._inputs.columns import as_columns, require_variance
from bayesnotes._numerics.moments import means_and_scatters

from .distributions.categorical import Categorical
from .distributions.compound import Independent
from .distributions.gaussian import Gaussian
from .problem import Problem


def fit_naive_bayes(X: ArrayLike, y: ArrayLike, smoothing: float = 1.0) -> Problem:
    """Fit each feature on its own in each class: p(x | j) = p(x_1 | j) * ... * p(x_d | j).

    A column of numbers gets a Gaussian, with the mean and the variance (divisor n_j - 1) of the
    n_j rows of class j. A column of text, of True and False, or of pandas' type "category" gets a
    Categorical. If it has K outcomes, and outcome k occurs n_jk times in class j,

        P(k | j) = (n_jk + smoothing) / (n_j + K * smoothing).

    The prior of class j is n_j / n.

    Parameters
    ----------
    X : DataFrame, array or list of rows
        A row for each case. Use ``astype("category")`` on a column of numbers that are codes.
    y : list, array or Series
        The class of each row. If X and y both have an index, it must be the same.
    smoothing : float, default 1
        1 is Laplace's rule. With 0, an outcome that a class never showed is impossible in it.

    Returns
    -------
    Problem
        Its classes are the labels in y, sorted. It takes rows like those of X. It refuses an
        outcome that is in no row of X, unless the column is a "category" that lists it.

    Examples
    --------
    >>> weather = bn.load_dataset("weather")
    >>> problem = bn.fit_naive_bayes(weather.drop(columns="play"), weather["play"], smoothing=0)
    >>> problem.classes
    ('no', 'yes')
    >>> problem.posterior(["sunny", "cool", "high", "windy"]).round(6)
    array([0.795417, 0.204583])
    """
    smoothing = checks.as_number("smoothing", smoothing, 0, 1e300)
    table, features, columns = as_columns(X)
    classes, codes, n = training.as_classes(y, table)

    fitted: list[list[Gaussian | Categorical]] = []  # for each feature, a distribution a class
    for name, outcomes, values in columns:
        if outcomes is None:
            means, scatters = means_and_scatters(values[:, None], codes, n, diagonal=True)
            variances = scatters.ravel() / (n - 1)
            require_variance(name, classes, means.ravel(), variances)
            fitted.append([Gaussian(m, sd=np.sqrt(v)) for m, v in zip(means, variances)])
        else:
            K = len(outcomes)
            pairs = K * codes.astype(int) + values  # a number for each class and outcome
            counts = np.bincount(pairs, minlength=len(n) * K).reshape(-1, K)
            probabilities = (counts + smoothing) / (n[:, None] + K * smoothing)
            fitted.append([Categorical(dict(zip(outcomes, p))) for p in probabilities])

    distributions: dict[Hashable, Independent] = {
        label: Independent(list(parts)) for label, parts in zip(classes, zip(*fitted))
    }
    return Problem(distributions, n / n.sum(), features=features)
