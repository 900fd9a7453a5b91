"""A SciPy distribution whose formula a user has typed. SciPy does not check that its total is 1."""

from typing import Any

import numpy as np
import scipy

from bayesnotes._numerics.scipy_classes import Univariate, overrides
from bayesnotes._numerics.typed_density import TypedDensity

_MOST_TERMS = 10**5


def is_user_defined(given: Any) -> bool:
    family = type(getattr(given, "dist", given))
    return not family.__module__.startswith("scipy.") or family.__name__ == "CustomDistribution"


def as_user_defined(name: str, given: Any, low: float, high: float) -> Univariate:
    distribution, family = Univariate(given, low, high), getattr(given, "dist", given)
    is_discrete = distribution._discrete[0]
    # Without it, SciPy differentiates the distribution function, which gives noise in the tails.
    if not (is_discrete or overrides(family, "pdf")):
        raise ValueError(f"{name} needs a method _pdf, with the formula of its density")
    try:
        if is_discrete:
            total = _sum(distribution)
        elif overrides(family, "cdf"):
            total = _twice_the_middle_half(distribution)
        else:
            distribution = density = TypedDensity(given, low, high)
            total = density.total
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"the formula of {name} must work on an array, so write np.exp for math.exp, and "
            f"np.where for if: {error}"
        ) from None
    if not abs(total - 1) < 1e-3:
        raise ValueError(
            f"{name} has a total probability of {total:.4g}, not 1. Check its constant, and give "
            "the ends of its support as a= and b=. Move a narrow peak that is far from 0 with "
            "loc=. Write factors that overflow, such as factorials, as logarithms inside np.exp"
        )
    return distribution


def _sum(distribution: Univariate) -> float:
    """The total of the first terms. If they do not die away, it is taken to be at least 1."""
    low, high = distribution._support
    outcomes = (low if low > -np.inf else -_MOST_TERMS // 2) + np.arange(_MOST_TERMS, dtype=float)
    masses = np.nan_to_num(distribution._call("pmf", outcomes[outcomes <= high]))
    goes_on = high > outcomes[-1] and masses[-1] * _MOST_TERMS >= 1e-4 * masses.sum()
    return max(masses.sum(), goes_on)


def _twice_the_middle_half(distribution: Univariate) -> float:
    """The density must have half of its total between the distribution function's quartiles."""
    try:
        quartiles = distribution._quantiles(np.array([0.25]))
    except RuntimeError:  # then its errors are refused, but it still has posteriors
        return 1.0
    return 2 * scipy.integrate.quad(distribution._given.pdf, *quartiles, full_output=True)[0]
