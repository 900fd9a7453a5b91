"""Weigh classes against each other at some observations, in logarithms."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bayesnotes._numerics.arrays import Array, Function
from bayesnotes._numerics.gaussian_scoring import GaussianScorer
from bayesnotes._numerics.scoring import DensityScorer

from .distributions.base import Distribution, comparable_log_densities
from .distributions.gaussian import normals

Scorer = DensityScorer | GaussianScorer


def make_scorer(classes: Sequence[Distribution], log_priors: Array) -> Scorer:
    """A function from observations (n, features) to ln prior + ln density, (classes, n).

    Each column is shifted so that its best class scores 0. It is NaN if no class can be chosen.
    """
    if gaussians := normals(classes):
        return GaussianScorer(gaussians, log_priors)
    parts = [distribution._parts for distribution in classes]
    if min(map(len, parts)) == 1:
        return DensityScorer(
            [(slice(None), partial(comparable_log_densities, classes))], log_priors
        )

    # Independent features add. Scored apart, the normal ones stay accurate far from the means.
    possible = np.where(np.isfinite(log_priors), 0.0, -np.inf)
    terms: list[tuple[slice, Function]] = []
    for i, feature in enumerate(zip(*parts)):
        found = normals(feature)
        term = (
            GaussianScorer(found, possible) if found else partial(comparable_log_densities, feature)
        )
        terms.append((slice(i, i + 1), term))
    return DensityScorer(terms, log_priors)
