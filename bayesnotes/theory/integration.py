"""Integrate over a class: in closed form, along a line, by a sum, or else by sampling.

This is the one place where the method is chosen. `cell_probabilities` chooses it for the error of
a rule, and `independent_pairs` for the integrals that compare two densities.
"""

from collections.abc import Sequence

import numpy as np

from bayesnotes._numerics import divergences, integrals
from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.distribution import Distribution, normals
from bayesnotes._numerics.gaussian_pair import GaussianPair
from bayesnotes._numerics.gaussian_ratio import least_error
from bayesnotes._numerics.integrals import SAMPLES, Integral
from bayesnotes._numerics.scipy_classes import Univariate

from .distributions.compound import Mixture
from .statistics import Statistic


def cell_probabilities(
    statistic: Statistic,
    classes: Sequence[Distribution],
    samples: int = SAMPLES,
    seed: int = 0,
    reused: bool = False,
) -> list[Integral]:
    """An integral for each class. If they are `reused`, points are kept instead of made again."""
    line = integrals.SharedLine(lambda: statistic.tabulated(classes))
    own, from_logs = statistic.problem.distributions, statistic.from_log_densities

    def integral(index: int, distribution: Distribution) -> Integral:
        # Closed form: the statistic is quadratic, and the class is made of Gaussians.
        components, weights = [distribution], np.ones(1)
        if isinstance(distribution, Mixture):
            components, weights = list(distribution.components), distribution.weights
        if forms := [form for normal in normals(components) if (form := statistic.form(normal))]:
            return integrals.closed_form(forms, weights)

        # Line: find every boundary, and use the distribution function between them.
        if distribution._on_a_line:
            return integrals.along_line(distribution, line)

        # Sum: list every outcome.
        if outcomes := integrals.listed_outcomes(distribution):
            return integrals.summed(statistic, distribution, outcomes, own, from_logs, reused)

        # Sampling: the last choice. One count with very many outcomes tries the line first.
        sampled = integrals.sampled(statistic, distribution, samples, (seed, index), reused)
        if isinstance(distribution, Univariate):
            return integrals.along_integers(statistic, distribution, own, sampled)
        return sampled

    return [integral(index, distribution) for index, distribution in enumerate(classes)]


def quick_bayes_error(classes: Sequence[Distribution], priors: Array) -> float | None:
    """The Bayes error of two Gaussians with a curved boundary. None for any other classes."""
    gaussians = normals(classes)
    if len(gaussians) != 2 or classes[0].dimension == 1 or not priors.all():
        return None
    pair = GaussianPair(*gaussians)
    return least_error(pair, *priors.tolist()) if pair.excess.any() else None


@np.errstate(all="ignore")
def independent_pairs(*classes: Distribution) -> list[GaussianPair | divergences.SummedPair]:
    """Two classes side by side, split into independent groups of features.

    Over these groups, Chernoff's integral multiplies and the Kullback-Leibler divergences add.
    """
    first, second = classes
    if gaussians := normals(classes):
        return [GaussianPair(*gaussians)]
    if first._on_a_line:
        return [divergences.by_quadrature(classes)]
    if first.dimension == 1:
        return [divergences.over_integers(classes)]
    if len(first._parts) == len(second._parts) > 1:
        return [
            pair for two in zip(first._parts, second._parts) for pair in independent_pairs(*two)
        ]
    if outcomes := integrals.listed_outcomes(Mixture(classes)):
        return [divergences.over_outcomes(classes, outcomes)]
    return [divergences.SampledPair(classes, SAMPLES)]
