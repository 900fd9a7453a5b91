"""Integrate over a class: in closed form, along a line, by a sum, or else by sampling.

This is the one place where the method is chosen. `cell_probabilities` chooses it for the error of
a rule, and `independent_pairs` for the integrals that compare two densities.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from bayesnotes._numerics import divergences, integrals
from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.distribution import Distribution, normals
from bayesnotes._numerics.gaussian_pair import GaussianPair
from bayesnotes._numerics.gaussian_ratio import least_error
from bayesnotes._numerics.integrals import SAMPLES, Integral
from bayesnotes._numerics.scipy_classes import Univariate

from .distributions.compound import Mixture
from .statistics import LikelihoodStatistic, Statistic


def cell_probabilities(
    statistic: Statistic,
    classes: Sequence[Distribution],
    samples: int = SAMPLES,
    seed: int = 0,
    reused: bool = False,
) -> list[Integral]:
    """An integral for each class. If they are `reused`, points are kept instead of made again."""
    line = cache(partial(statistic.tabulated, classes))
    intervals = lru_cache(1)(lambda partition: line().intervals(partition))

    own = statistic.problem.distributions
    from_logs = statistic.from_log_densities if isinstance(statistic, LikelihoodStatistic) else None

    def integral(index: int, distribution: Distribution) -> Integral:
        # Closed form: the statistic is quadratic, and the class is made of Gaussians.
        components, weights = [distribution], np.ones(1)
        if isinstance(distribution, Mixture):
            components, weights = list(distribution.components), distribution.weights
        forms = [form for normal in normals(components) if (form := statistic.form(normal))]
        if forms:
            constants = [form.c.sum() for form in forms if form.is_constant]
            closed_form = partial(integrals.closed_form, forms, weights)
            return Integral(closed_form, partial(np.array, constants))

        # Line: find every boundary, and use the distribution function between them.
        if distribution._on_a_line:
            along = partial(integrals.along_line, distribution, intervals)
            estimator = cache(lambda: line().estimator(distribution._log_density))
            return Integral(along, lambda: line().level_values(), lambda cuts: estimator()(cuts))

        # Sum: list every outcome. Sampling: the last choice.
        outcomes = integrals.listed_outcomes(distribution)
        points: Callable[[], Iterable[integrals.Batch]] = (
            partial(integrals.every_outcome, statistic, distribution, outcomes, own, from_logs)
            if outcomes
            else partial(integrals.sample, statistic, distribution, samples, (seed, index))
        )
        points = cache(partial(list, points())) if reused else points
        over_points = partial(integrals.over_points, distribution, points, bool(outcomes))
        if not outcomes and isinstance(distribution, Univariate):
            return Integral(
                partial(integrals.along_integers, statistic, distribution, own, over_points)
            )
        return Integral(over_points, lambda: np.hstack([values[0] for values, _ in points()]))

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
        return [divergences.along_line(classes)]
    if first.dimension == 1:
        return [divergences.along_integers(classes)]
    if len(first._parts) == len(second._parts) > 1:
        return [
            pair for two in zip(first._parts, second._parts) for pair in independent_pairs(*two)
        ]
    if outcomes := integrals.listed_outcomes(Mixture(classes)):
        return [divergences.over_outcomes(classes, outcomes)]
    return [divergences.SampledPair(classes, SAMPLES)]
