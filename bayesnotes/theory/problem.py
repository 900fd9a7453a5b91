"""A classification problem, which is classes and their priors, and Bayes' rule."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import isnan
from typing import Any

import numpy as np

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names, Seed, Values
from bayesnotes._inputs.class_order import require_order, with_order
from bayesnotes._inputs.features import as_feature_positions
from bayesnotes._inputs.labels import label_array
from bayesnotes._inputs.observations import Reader
from bayesnotes._numerics.distribution import Distribution, log_densities, shared_codes, uniform
from bayesnotes._numerics.scoring import Scorer, log_normalised, make_scorer

from .distributions.compound import DistributionLike, as_distributions
from .table import Table
from .value import Shown, set_fields


def posterior(priors: Values, likelihoods: Values) -> Array:
    """Bayes' rule: P(class | x) = P(class) p(x | class) / p(x).

    Parameters
    ----------
    priors : list, dict or Series
    likelihoods : list, dict, Series or table
        p(x | class) for each class, or a row of them for each observation. If the priors have
        names too, the two are matched by name.

    Returns
    -------
    array
        The posteriors, in the order of the priors.

    Examples
    --------
    >>> bn.posterior(priors=[0.9, 0.1], likelihoods=[0.2, 0.4]) * 11
    array([9., 2.])
    """
    classes, priors, likelihoods = checks.as_priors_and_likelihoods(priors, likelihoods)

    joint = priors * likelihoods
    evidence = joint.sum(axis=-1, keepdims=True)
    return with_order(joint / evidence, classes)


@dataclass(frozen=True, eq=False, repr=False)
class Problem(Shown):
    """Named classes, each with a distribution p(x | class) and a prior P(class).

    Parameters
    ----------
    classes : dict
        Each name's distribution: a `Gaussian`, `Categorical`, `Independent` or `Mixture`, or a
        SciPy distribution such as ``stats.poisson(3)``, ``stats.Normal()`` or a ``gaussian_kde``.
    priors : list, dict or Series, optional
        They are equal if left out. They must sum to 1, and some may be 0.
    features : list of names, optional
        With names, the features are picked out of a DataFrame or a dict in any order.

    Attributes
    ----------
    classes : tuple of names
        Priors, losses and results follow this order.
    distributions : tuple of distributions
    priors : array
    features : tuple of names, or None
    dimension : int
        The number of features.

    Examples
    --------
    >>> bn.Problem(
    ...     {"ill": bn.Gaussian(2000, sd=1000), "healthy": bn.Gaussian(7000, sd=3000)},
    ...     priors=[0.005, 0.995],
    ... )
    class    prior  distribution
    ill      0.005  Gaussian(2000, sd=1000)
    healthy  0.995  Gaussian(7000, sd=3000)
    """

    classes: Names
    distributions: tuple[Distribution, ...]
    priors: Array
    features: Names | None
    dimension: int

    def __init__(
        self,
        classes: Mapping[Any, DistributionLike],
        priors: Values | None = None,
        *,
        features: Iterable[Hashable] | None = None,
    ) -> None:
        if not isinstance(classes, Mapping) or len(classes) < 2:
            raise ValueError("classes must be a dict of at least two names and their distributions")
        names = checks.as_names("classes", classes, len(classes))
        distributions, features = as_distributions("classes", "class", classes, features)
        require_order("priors", priors, names)
        priors = with_order(checks.as_weighting("priors", priors, names, "classes"), names)
        set_fields(self, classes=names, distributions=distributions, priors=priors)
        set_fields(self, features=features, dimension=distributions[0].dimension)

    def with_priors(self, priors: Values) -> "Problem":
        """The same classes with other priors P(class), given as a list or by name.

        Examples
        --------
        >>> coins = bn.Problem({"fair": stats.bernoulli(0.5), "bent": stats.bernoulli(0.9)})
        >>> coins.with_priors({"bent": 0.1, "fair": 0.9}).priors
        array([0.9, 0.1])
        """
        return Problem(dict(zip(self.classes, self.distributions)), priors, features=self.features)

    def marginal(self, features: Hashable | Iterable[Hashable]) -> "Problem":
        """The same classes on some of the features: p(x_kept | class) = integral of p(x | class).

        The integral is over the other features. Use it when those features are missing.

        Parameters
        ----------
        features : list of names, or of positions from 0
            The features to keep, in the order wanted.

        Examples
        --------
        >>> cov = [[1, 0.8], [0.8, 1]]
        >>> classes = {"a": bn.Gaussian([0, 0], cov=cov), "b": bn.Gaussian([2, 0], cov=cov)}
        >>> both = bn.Problem(classes, features=["length", "width"])
        >>> round(bn.bayes_error(both), 4), round(bn.bayes_error(both.marginal(["length"])), 4)
        (0.0478, 0.1587)
        """
        columns = as_feature_positions(features, self.features, self.dimension)
        classes = {name: d._marginal(columns) for name, d in zip(self.classes, self.distributions)}
        names = [self.features[column] for column in columns] if self.features else None
        return Problem(classes, self.priors, features=names)

    def density(self, x: Values) -> Array:
        """p(x | class), with a column for each class. For discrete classes it is a probability.

        Examples
        --------
        >>> coins = bn.Problem({"fair": stats.bernoulli(0.5), "bent": stats.bernoulli(0.9)})
        >>> coins.density([0, 1])
        array([[0.5, 0.1],
               [0.5, 0.9]])
        """

        @np.errstate(over="ignore")
        def densities(block: Array) -> Array:
            checks.require_finite("x", block)
            return np.exp(log_densities(self.distributions, block)).T

        return with_order(self._reader.apply(densities, x), self.classes)

    def posterior(self, x: Values) -> Array:
        """P(class | x) = P(class) p(x | class) / p(x), with a column for each class.

        Parameters
        ----------
        x : one observation, or one in each row
            An array, a list, a DataFrame or a dict. One observation gives one row, of shape (c,).

        Examples
        --------
        >>> classes = {"ill": bn.Gaussian(2000, sd=1000), "healthy": bn.Gaussian(7000, sd=3000)}
        >>> bn.Problem(classes, priors=[0.005, 0.995]).posterior(3100).round(7)
        array([0.0188042, 0.9811958])
        """

        def bayes_rule(block: Array) -> Array:
            # P(class) p(x | class), scaled at each x so that it cannot underflow in every class.
            joint = self._defined(self._scorer.joint(block), block)
            evidence = joint.sum(axis=0)
            joint /= evidence
            return joint.T

        return with_order(self._reader.apply(bayes_rule, x), self.classes)

    def log_posterior(self, x: Values) -> Array:
        """ln P(class | x). It stays accurate where the posterior rounds to 0 or 1.

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
        >>> problem.log_posterior(1000)
        array([-2000.,     0.])
        """

        def log_bayes_rule(block: Array) -> Array:
            return log_normalised(self._defined(self._scorer(block), block)).T

        return with_order(self._reader.apply(log_bayes_rule, x), self.classes)

    def sample(self, n: int, rng: Seed) -> tuple[np.ndarray, np.ndarray]:
        """Draw a class from the priors and then x from p(x | class), n times.

        Parameters
        ----------
        n : int
        rng : Generator, or an int as its seed

        Returns
        -------
        x : array of shape (n,) or (n, d)
        truth : array of the classes' names

        Examples
        --------
        >>> problem = bn.Problem({"a": bn.Gaussian([0, 0], sd=1), "b": bn.Gaussian([1, 1], sd=1)})
        >>> x, truth = problem.sample(100, rng=0)
        >>> x.shape, truth.shape
        ((100, 2), (100,))
        """
        n, rng = checks.as_count("n", n), checks.as_generator(rng)
        truth = rng.choice(len(self.classes), size=n, p=self.priors)
        x = uniform(rng, n, self.dimension)
        for k, distribution in enumerate(self.distributions):
            x[truth == k] = distribution._from_uniform(x[truth == k], rng)
        return self._reader.decoded(x), label_array(self.classes)[truth]

    @cached_property
    def _scorer(self) -> Scorer:
        """ln P(class) + ln p(x | class), less its largest value at each x."""
        with np.errstate(divide="ignore"):
            return make_scorer(self.distributions, np.log(self.priors))

    @cached_property
    def _reader(self) -> Reader:
        codes = shared_codes(self.distributions)
        return Reader(self.dimension, self.features, len(self.classes), codes)

    def _defined(self, values: Array, block: Array) -> Array:
        """The values at a block of observations. NaN marks an observation that must be refused."""
        if isnan(values[0].min(initial=0)):
            possible = list(compress(self.distributions, self.priors))
            self._reader.refuse(block[np.isnan(values[0])][:1], possible)
        return values

    def _table(self) -> Table:
        rows = zip(self.classes, self.priors, self.distributions)
        note = f"features: {', '.join(map(str, self.features))}" if self.features else ""
        return Table(["class", "prior", "distribution"], rows, note=note)


def require_problem(problem: Problem, two_classes_for: str = "") -> Problem:
    checks.require_type("problem", problem, Problem, "a Problem")
    if two_classes_for and len(problem.classes) != 2:
        kept = np.flatnonzero(problem.priors).tolist()
        classes = ", ".join(f"{problem.classes[k]!r}: problem.distributions[{k}]" for k in kept[:2])
        remedy = (
            f". To leave out the classes with prior 0, write bn.Problem({{{classes}}}, "
            f"{problem.priors[kept].tolist()}, features=problem.features)"
        )
        raise ValueError(
            f"problem has {len(problem.classes)} classes, but {two_classes_for} needs exactly two"
            + (remedy if len(kept) == 2 else "")
        )
    return problem
