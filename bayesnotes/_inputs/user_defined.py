"""A SciPy distribution whose formula a user has typed. SciPy does not check that its total is 1."""

from inspect import getfullargspec
from typing import Any

import numpy as np

from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.scipy_classes import Univariate, overrides
from bayesnotes._numerics.typed_density import TypedDensity

_MOST_TERMS = 10**5


def is_user_defined(given: Any) -> bool:
    # make_distribution keeps the methods of the object that it was given.
    methods = (getattr(given, name, None) for name in ("_pdf_formula", "_pmf_formula"))
    origins = [getattr(given, "dist", given), *(getattr(m, "__self__", None) for m in methods)]
    return any(not type(origin).__module__.startswith("scipy.") for origin in origins if origin)


def refuse_lost_parameters(name: str, family: Any) -> None:
    """To freeze a family, SciPy builds it again, and passes only the arguments that it knows."""
    if hasattr(family, "_updated_ctor_param") and is_user_defined(family):
        spec = getfullargspec(type(family).__init__)
        if lost := {*spec.args[1:], *spec.kwonlyargs} - set(family._updated_ctor_param()):
            raise ValueError(
                f"{name}: SciPy forgets {min(lost)} when you call the distribution. Make it an "
                "argument of _pdf or _pmf and not of __init__, or do not call the distribution"
            )


def as_user_defined(name: str, given: Any, low: float, high: float) -> Univariate:
    distribution, family = Univariate(given, low, high), getattr(given, "dist", given)
    is_discrete = distribution._discrete[0]
    has_cdf = overrides(family, "cdf")
    # With no density, SciPy differentiates the distribution function. That is noise in the tails.
    if not (is_discrete or overrides(family, "pdf") or (has_cdf and overrides(family, "logpdf"))):
        raise ValueError(f"{name} needs a method _pdf, with the formula of its density")
    quartiles = np.empty(0)
    try:
        if is_discrete:
            total = _sum(distribution)
        else:
            if has_cdf:
                quartiles = _quartiles(distribution)  # they show where a narrow peak is
            density = TypedDensity(given, low, high, quartiles)
            distribution, total = distribution if has_cdf else density, density.total
    except (TypeError, ValueError, IndexError, OverflowError) as error:
        raise ValueError(
            f"the formula of {name} must work on an array of floats, so write np.exp for math.exp, "
            f"and np.where for if. For a table of probabilities, use Categorical. {error}"
        ) from None
    if not abs(total - 1) < 1e-3:
        raise ValueError(
            f"{name} has a total probability of {total:.4g}, not 1. Check its constant, and give "
            "the ends of its support as a= and b=. Move a narrow peak that is far from 0 with "
            "loc=. Write factors that overflow, such as factorials, as logarithms inside np.exp"
        )
    if quartiles.size and not np.allclose(density._tails(quartiles)[0], [0.25, 0.75], atol=1e-3):
        raise ValueError(f"the _cdf of {name} is not the integral of its _pdf")
    return distribution


def _sum(distribution: Univariate) -> float:
    """The first terms, and a slow tail by the trapezium rule. A slower one counts as the rest."""
    low, high = distribution._support
    outcomes = (low if low > -np.inf else -_MOST_TERMS // 2) + np.arange(_MOST_TERMS, dtype=float)
    masses = np.nan_to_num(distribution._call("pmf", outcomes[outcomes <= high]))
    if high <= outcomes[-1] or masses[-1] * _MOST_TERMS < 1e-4 * masses.sum():
        return masses.sum()
    far = outcomes[-1] + np.geomspace(1, min(high - outcomes[-1], 1e15), _MOST_TERMS).round()
    tail = np.nan_to_num(distribution._call("pmf", far))
    goes_on = low == -np.inf or (high > 1e15 and tail[-1] * far[-1] >= 1e-5)
    return max(masses.sum() + np.trapezoid(tail, far), goes_on)


def _quartiles(distribution: Univariate) -> Array:
    try:
        return distribution._quantiles(np.array([0.25]))
    except (RuntimeError, ValueError):  # then its errors are refused, but it still has posteriors
        return np.empty(0)
