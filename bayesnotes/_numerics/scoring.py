"""Compare classes in logarithms.

Scores have a row for each class and a column for each observation. A column is NaN where the
classes cannot be compared.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import scipy

from .arrays import UNDERFLOW, Array, Function
from .distribution import Distribution, comparable_log_densities, normals
from .gaussian_scoring import GaussianScorer

_COARSE = 5e11  # a log density this large has a rounding error of about 1e-4


class DensityScorer:
    """From observations (n, features) to ln prior + ln density, shifted so that the best is 0."""

    def __init__(self, classes: Sequence[Distribution], log_priors: Array) -> None:
        self.log_priors, parts = log_priors, [distribution._parts for distribution in classes]
        # Independent features add. Scored apart, the normal ones stay accurate far from the means.
        possible = np.where(np.isfinite(log_priors), 0.0, -np.inf)
        self.terms: list[Function] = [
            GaussianScorer(gaussians, possible)
            if (gaussians := normals(group))
            else partial(comparable_log_densities, group)
            for group in (zip(*parts) if min(map(len, parts)) > 1 else [classes])
        ]

    @np.errstate(invalid="ignore", over="ignore")
    def __call__(self, x: Array) -> Array:
        columns = x.T[:, :, None] if len(self.terms) > 1 else [x]
        scores = self.log_priors[:, None] + sum(term(c) for term, c in zip(self.terms, columns))
        scores[np.isinf(self.log_priors)] = -np.inf
        return from_best(scores)

    def joint(self, x: Array) -> Array:
        return np.exp(self(x))

    def log_odds(self, x: Array) -> Array:
        scores = self(x)
        return scores[:1] - scores[1:]


Scorer = DensityScorer | GaussianScorer


def make_scorer(classes: Sequence[Distribution], log_priors: Array) -> Scorer:
    if gaussians := normals(classes):
        return GaussianScorer(gaussians, log_priors)
    return DensityScorer(classes, log_priors)


@np.errstate(invalid="ignore")
def from_best(scores: Array) -> Array:
    """Shift each column so that its best score is 0."""
    top = scores.max(axis=0)
    scores = np.where(scores == top, 0.0, scores - top)
    # Two scores cannot be compared if both are infinite, or if rounding hides their difference.
    near_best = (scores >= np.where(np.isinf(top), 0, top / _COARSE)).sum(axis=0)
    return np.where((np.isinf(top) | (top < -_COARSE)) & (near_best > 1), np.nan, scores)


def log_normalised(scores: Array) -> Array:
    """ln(exp(scores) / their sum), for scores whose best is 0."""
    # The best adds exactly 1 to the sum. log1p adds that 1 without losing the other terms.
    best = scores == 0
    return scores - np.log1p((np.exp(scores) - best).sum(axis=0) + (best.sum(axis=0) - 1))


@np.errstate(divide="ignore", invalid="ignore")
def log_product(weights: Array, logs: Array) -> Array:
    """ln(weights @ exp(logs)), for weights that are not negative."""
    result = np.log(weights @ np.exp(logs))
    tiny = (result < UNDERFLOW).any(axis=0)
    if tiny.any():
        terms = np.log(weights)[:, :, None] + logs[:, tiny]
        result[:, tiny] = scipy.special.logsumexp(terms, axis=1)
    return result.clip(-1e300)
