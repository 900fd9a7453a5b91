"""Any distribution of SciPy's as a class."""

from copy import copy
from typing import Any

import numpy as np
import scipy

from bayesnotes._inputs.checks import as_real
from bayesnotes._inputs.user_defined import as_user_defined, is_user_defined, refuse_lost_parameters
from bayesnotes._numerics.distribution import Distribution
from bayesnotes._numerics.kernel_density import KernelDensity
from bayesnotes._numerics.scipy_classes import Multivariate, Univariate

from .gaussian import Gaussian


def from_scipy(name: str, given: Any) -> Distribution:
    """A normal distribution becomes a Gaussian, so that its answers are in closed form."""
    stats = scipy.stats
    refuse_lost_parameters(name, getattr(given, "dist", None))
    if isinstance(given, stats.rv_continuous | stats.rv_discrete) and given.numargs == 0:
        family, given = given, stats.norm() if hasattr(given, "pdf") else stats.poisson(1)
        # SciPy's own freeze builds a new object, which loses what the user has stored in this one.
        vars(given).update(dist=copy(family), args=())
    if isinstance(given, stats.gaussian_kde):
        return KernelDensity(given.dataset.T, given.weights, given.covariance)
    if callable(given) or not (hasattr(given, "logpdf") or hasattr(given, "logpmf")):
        raise ValueError(
            f"{name} must be a Gaussian, Categorical, Independent or Mixture, or a scipy.stats "
            f"distribution with its parameters, such as poisson(3), not {type(given).__name__}"
        )
    if hasattr(given, "cov_object"):  # multivariate_normal
        return Gaussian(given.mean, cov=given.cov)
    if hasattr(given, "shape_info"):  # multivariate_t
        if given.shape_info.rank < given.dim:
            raise ValueError(f"{name} has a singular shape matrix, so it has no density")
        if given.dim == 1:
            return from_scipy(name, stats.t(given.df, given.loc[0], given.shape[0, 0] ** 0.5))
    if not hasattr(given, "support"):
        return Multivariate(name, given)
    for value in (*getattr(given, "args", ()), *getattr(given, "kwds", {}).values()):
        as_real(f"the parameters of {name}", value)
    with np.errstate(all="ignore"):
        support = np.array(given.support())
    if support.shape != (2,) or not (support[0] < np.inf and support[1] > -np.inf):
        raise ValueError(
            f"{name} must have valid parameters, each a single number. For several features, give "
            "Independent a list with a distribution for each. In your own subclass, SciPy allows "
            "only positive parameters, unless you define _argcheck"
        )
    if isinstance(getattr(given, "dist", given), type(stats.norm) | stats.Normal):
        return Gaussian(given.mean(), sd=given.std() if hasattr(given, "std") else given.sigma)
    if hasattr(given, "_dist"):  # 2 * X + 1 is valid only if X is
        from_scipy(name, given._dist)
    if is_user_defined(given):
        return as_user_defined(name, given, *support.tolist())
    return Univariate(given, *support.tolist())
