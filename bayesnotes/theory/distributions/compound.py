"""Distributions that are made from others: independent features, and mixtures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Protocol, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names
from bayesnotes._inputs.classes import with_same_features
from bayesnotes._numerics.compound import Product, WeightedSum
from bayesnotes._numerics.distribution import Distribution, normals, shared_codes
from bayesnotes.theory.table import rounded
from bayesnotes.theory.value import Frozen, set_fields

from .gaussian import Gaussian
from .scipy_adapter import from_scipy


class _SciPyDensity(Protocol):
    def logpdf(self, x: Any, /) -> Any: ...


class _SciPyMass(Protocol):
    def logpmf(self, x: Any, /) -> Any: ...


DistributionLike = Distribution | _SciPyDensity | _SciPyMass


@dataclass(frozen=True, eq=False)
class Independent(Product):
    """Independent features, as in naive Bayes: p(x) = p_1(x_1) p_2(x_2) ... p_d(x_d).

    Parameters
    ----------
    features : list or dict
        A distribution of one variable for each feature. The keys of a dict name the features.

    Attributes
    ----------
    features : tuple of distributions

    Examples
    --------
    >>> def day(sunny, degrees):
    ...     sky = bn.Categorical({"sunny": sunny, "rainy": 1 - sunny})
    ...     return bn.Independent({"sky": sky, "degrees": bn.Gaussian(degrees, sd=5)})
    >>> seasons = bn.Problem({"summer": day(0.8, 25), "winter": day(0.2, 5)})
    >>> seasons.posterior({"degrees": 15, "sky": "sunny"})
    array([0.8, 0.2])
    """

    features: tuple[Distribution, ...]

    def __init__(
        self, features: Sequence[DistributionLike] | Mapping[Any, DistributionLike]
    ) -> None:
        if not isinstance(features, Sequence | Mapping) or not features:
            raise ValueError("Independent needs a list of distributions, one for each feature")
        items = features.items() if isinstance(features, Mapping) else enumerate(features)
        parts = tuple(_as_distribution(f"feature {key!r}", given) for key, given in items)
        if any(part.dimension != 1 for part in parts):
            raise ValueError("each distribution in Independent must describe one feature")
        codes = {column: part._codes[0] for column, part in enumerate(parts) if part._codes}
        set_fields(self, features=parts, _discrete=tuple(part._discrete[0] for part in parts))
        set_fields(self, _codes=codes)
        own = tuple(label for part in parts for label in part._labels or ())
        if labels := checks.labels_of(features) or (own if len(set(own)) == len(parts) else None):
            set_fields(self, **vars(self._named(labels)))

    def _named(self, labels: Names) -> Self:
        named, pairs = super()._named(labels), zip(self.features, labels)
        set_fields(named, features=tuple(feature._named((label,)) for feature, label in pairs))
        return named

    @property
    def _parts(self) -> Sequence[Distribution]:
        return self.features

    def _log_density(self, x: Array) -> Array:
        return reduce(np.add, (f._log_density(x[:, [i]]) for i, f in enumerate(self.features)))

    def _marginal(self, columns: list[int]) -> Distribution:
        return _as_distribution("marginal", Independent([self.features[i] for i in columns]))

    def __repr__(self) -> str:
        return f"Independent({rounded(np.array(self.features))})"


@dataclass(frozen=True, eq=False)
class Mixture(WeightedSum, Frozen):
    """A class with several subgroups: p(x) = w_1 p_1(x) + w_2 p_2(x) + ...

    Parameters
    ----------
    components : list of distributions
        Any distributions on the same features, in any dimension.
    weights : list of probabilities, optional
        They are equal if left out.

    Attributes
    ----------
    components : tuple of distributions
    weights : array

    Examples
    --------
    >>> def two_peaks(*means):
    ...     return bn.Mixture([bn.Gaussian(mean, sd=0.6) for mean in means], weights=[0.5, 0.5])
    >>> round(bn.bayes_error(bn.Problem({"a": two_peaks(-3, 1), "b": two_peaks(-1, 3)})), 7)
    0.0716852
    """

    components: tuple[Distribution, ...]
    weights: Array

    def __init__(
        self, components: Sequence[DistributionLike], weights: ArrayLike | None = None
    ) -> None:
        if not isinstance(components, Sequence) or not components:
            raise ValueError("Mixture needs a list of distributions, one for each component")
        parts, labels = as_distributions("components", "component", dict(enumerate(components)))
        weights = checks.as_weighting("weights", weights, range(len(parts)), "components")
        ends, breaks = np.array([p._support for p in parts]), [p._breaks for p in parts]
        set_fields(self, components=parts, weights=weights, _discrete=parts[0]._discrete)
        set_fields(self, _labels=labels, _codes=shared_codes(parts), _surface=parts[0]._surface)
        set_fields(self, _support=(ends.min(), ends.max()), _breaks=np.concatenate(breaks))
        set_fields(self, _floor=max(part._floor for part in parts))

    def _named(self, labels: Names) -> Self:
        named = super()._named(labels)
        set_fields(named, components=tuple(c._named(labels) for c in self.components))
        return named

    @np.errstate(invalid="ignore")
    def _log_sum(self, logs: Iterable[Array]) -> Array:
        return reduce(np.logaddexp, (np.log(w) + log for w, log in zip(self.weights, logs) if w))

    def _marginal(self, columns: list[int]) -> Distribution:
        return Mixture([c._marginal(columns) for c in self.components], self.weights)

    def __repr__(self) -> str:
        return f"Mixture({rounded(np.array(self.components))}, weights={rounded(self.weights)})"


def _as_distribution(name: str, given: Any) -> Distribution:
    """The simplest form of a distribution, so that it gets the most exact method."""
    if isinstance(given, Independent) and normals(given.features):
        mean, sd = zip(*((normal.mean[0], normal.sd[0]) for normal in normals(given.features)))
        return Gaussian(dict(zip(given._labels, mean)) if given._labels else mean, sd=sd)
    if isinstance(given, Independent | Mixture):
        parts = given.features if isinstance(given, Independent) else given.components
        return parts[0] if len(parts) == 1 else given
    if isinstance(given, Distribution):
        return given
    if isinstance(given, scipy.stats.Mixture):
        return Mixture(given.components, given.weights)
    return from_scipy(name, given)


def as_distributions(
    argument: str, noun: str, given: Mapping[Any, Any], features: Any = None
) -> tuple[tuple[Distribution, ...], Names | None]:
    """Distributions with the same features in the same order, and the names of those features."""
    found = {name: _as_distribution(f"{noun} {name!r}", d) for name, d in given.items()}
    return with_same_features(argument, noun, found, features)
