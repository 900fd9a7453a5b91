"""What each fast path gains: a public call as it is, and with the plain code in its place.

Run `python benchmarks/fast_paths.py`. A fast path stays in the package only while it gains 1.5x.
Both sides must give the same answer.
"""

from functools import partial
from unittest.mock import patch

import numpy as np
from classifiers import FORMS, make_data
from exact import I_LAMBDA, against_standard, correlated
from scipy import special, stats
from threadpoolctl import threadpool_limits
from timing import best_seconds, show, times

import bayesnotes as bn
from bayesnotes._inputs import labels, observations
from bayesnotes._inputs.streams import one_by_one
from bayesnotes._numerics import integrals, line
from bayesnotes._numerics.arrays import TIE
from bayesnotes._numerics.cells import Largest
from bayesnotes._numerics.distribution import Distribution
from bayesnotes._numerics.gaussian_scoring import GaussianScorer
from bayesnotes._numerics.kernel_density import KernelDensity
from bayesnotes._numerics.lookup import Lookup
from bayesnotes._numerics.normal import Normal
from bayesnotes._numerics.quadratic_form import QuadraticForm
from bayesnotes._numerics.scipy_classes import Univariate
from bayesnotes.theory import evaluation, sequential, statistics
from bayesnotes.theory.distributions import gaussian


def classify(rows, features, classes, covariance="pooled", posterior=False):
    X, y = make_data(rows, features, classes, FORMS[0])
    problem = bn.fit_gaussians(X, y, covariance)
    return partial(problem.posterior if posterior else bn.minimum_error(problem).decide, X[:rows])


def on_pair(work, make):
    return lambda: work(bn.Problem({k: make(k) for k in (0, 1)}))


def fit(X, y):
    species = np.array(["setosa", "versicolor", "virginica"])[y]
    return lambda: bn.fit_gaussians(X, species).priors


def search(problem):
    return bn.neyman_pearson(problem, {0: 0.05}).threshold


def simulate(problem):
    # The two sides draw other numbers, so they agree only roughly.
    return bn.sequential_test(problem, [0.1, 0.1]).simulate(2000, 0).mean_lengths.mean().round(-1)


def centred_linear(self, weights, biases, x):
    return weights @ (x - self.centre).T + (biases + weights @ self.centre)[:, None]


def quadratic_as_stored(self, x):
    return self.heights[:, None] - np.array([c.squared_distances(x) for c in self.classes]) / 2


def whitened_squares(self, x):
    return np.einsum("dn,dn->n", z := self.whiten(x), z)


def unique(array):
    values, codes = np.unique(array, return_inverse=True)
    return values.tolist(), codes


def least_eigenvalue_is_positive(normal):
    return np.linalg.eigvalsh(normal.cov / normal.sd / normal.sd[:, None])[0] > 0


def weighted_logsumexp(weights, logs):
    return special.logsumexp(logs[None], axis=1, b=weights[:, :, None])


def scipy_kde(self, x):
    kde = stats.gaussian_kde(self._centres.T, weights=self._weights)
    kde.set_bandwidth(self._kernel.sd[0] / np.sqrt(kde.covariance[0, 0]) * kde.factor)
    return kde.logpdf(x.T)


SAMPLE = np.random.default_rng(0).normal(size=1000)
OUTCOMES = np.random.default_rng(0).integers(3, size=(100_000, 10))
FISH = bn.minimum_error(
    bn.Problem({"salmon": bn.Gaussian(-1, sd=1), "trout": bn.Gaussian(1, sd=1)})
)
LENGTHS = np.random.default_rng(0).normal(size=100_000)
POINTS = np.random.default_rng(0).normal(size=(100_000, 10))
THREE = bn.Problem({k: bn.Gaussian(np.full(10, k / 5), sd=1) for k in range(3)})
MEAN, COV = correlated(200)
INTEGRAL = integrals.Integral
# The fast path, the case, the call, and the plain code with the place that it takes.
CASES = [
    (
        "A shared covariance gives a linear score",
        "`decide`, 100,000 x 10",
        classify(100_000, 10, 3),
        (GaussianScorer, "__call__", lambda s, x: s._from_best(s._quadratic(x), x)),
    ),
    (
        "Data near the origin are not centred",
        "`decide`, 100,000 x 10, pooled",
        classify(100_000, 10, 2),
        (GaussianScorer, "_linear", centred_linear),
    ),
    (
        "One feature needs no matrix product",
        "`decide`, 100,000 x 1, three classes",
        classify(100_000, 1, 3),
        (GaussianScorer, "_linear", lambda s, w, b, x: np.add(z := w @ x.T, b[:, None], out=z)),
    ),
    (
        "Two classes need one score",
        "`decide`, 100,000 x 2, pooled",
        classify(100_000, 2, 2),
        (GaussianScorer, "log_odds", lambda s, x: -np.diff(s(x), axis=0)),
    ),
    (
        "Two classes need one exponential",
        "`posterior`, 100,000 x 2, pooled",
        classify(100_000, 2, 2, posterior=True),
        (GaussianScorer, "joint", lambda s, x: np.exp(z := s(x), out=z)),
    ),
    (
        "Narrow rows are stored by column",
        "`decide`, 100,000 x 2, diagonal",
        classify(100_000, 2, 3, "diagonal"),
        (GaussianScorer, "_quadratic", quadratic_as_stored),
    ),
    (
        "A diagonal covariance needs no whitening",
        "`decide`, 10,000 x 30",
        classify(10_000, 30, 3, "diagonal"),
        (Normal, "squared_distances", whitened_squares),
    ),
    (
        "The whitener is triangular",
        "`decide`, 1,000 x 784, full",
        classify(1_000, 784, 2, "full"),
        (Normal, "whiten", lambda s, x: s.whitener @ (x - s.mean).T),
    ),
    (
        "An arg max by ranks",
        "`decide`, 100,000 x 2, three classes",
        classify(100_000, 2, 3),
        (Largest, "cells", lambda s, scores: (scores >= -TIE).argmax(axis=0)),
    ),
    (
        "Labels are copied four at a time",
        "`decide`, 100,000 x 1, text labels",
        lambda: FISH.decide(LENGTHS),
        (observations, "take", lambda table, index, out: table.take(index, 0, out, "clip")),
    ),
    (
        "Distinct labels without sorting",
        "`fit_gaussians`, 100,000 x 2, text labels",
        fit(*make_data(100_000, 2, 3, FORMS[0])),
        (labels, "distinct", unique),
    ),
    (
        "A quick proof that a covariance is regular",
        "`Gaussian`, 200 features",
        lambda: bn.Gaussian(MEAN, cov=COV).sd,
        (Normal, "is_positive_definite", least_eigenvalue_is_positive),
    ),
    (
        "The Bayes error as one tail",
        "`bayes_error`, Data I-Λ",
        lambda: bn.bayes_error(against_standard(*I_LAMBDA)),
        (evaluation, "quick_bayes_error", lambda *_: None),
    ),
    (
        "One quadratic term, by its roots",
        "`neyman_pearson`, two Gaussians",
        on_pair(search, lambda k: bn.Gaussian(5 * k, sd=1 + 2 * k)),
        (QuadraticForm, "_one_term_tails", lambda *_: None),
    ),
    (
        "A rough threshold first",
        "`neyman_pearson`, Student's t",
        on_pair(search, lambda k: stats.t(3, 2 * k)),
        (integrals, "Integral", lambda exact, atoms, estimate: INTEGRAL(exact, atoms)),
    ),
    (
        "Independent features add over a grid",
        "`bayes_error`, 16 binary features",
        on_pair(bn.bayes_error, lambda k: bn.Independent([stats.bernoulli(0.3 + k / 3)] * 16)),
        (bn.Independent, "_log_masses", Distribution._log_masses),
    ),
    (
        "Listed outcomes are looked up",
        "`bayes_error`, 24 binary features",
        on_pair(bn.bayes_error, lambda k: bn.Independent([stats.bernoulli(0.3 + k / 3)] * 24)),
        (Univariate, "_table", None),
    ),
    (
        "A few outcomes need no binary search",
        "`posterior`, 100,000 x 10, three outcomes",
        on_pair(
            lambda problem: problem.posterior(OUTCOMES),
            lambda k: bn.Independent([bn.Categorical([0.2 + k / 3, 0.3, 0.5 - k / 3])] * 10),
        ),
        (Lookup, "_rank", lambda s, x: s.ascending[:-1].searchsorted(x)),
    ),
    (
        "SciPy's own sampler",
        "`simulate`, two gamma features",
        on_pair(simulate, lambda k: bn.Independent([stats.gamma(3 + k / 3)] * 2)),
        (bn.Independent, "_draw", Distribution._draw),
    ),
    (
        "Kernel sums in blocks",
        "`bayes_error`, `gaussian_kde` of 1,000 points",
        on_pair(bn.bayes_error, lambda k: stats.gaussian_kde(SAMPLE + k)),
        (KernelDensity, "_log_density", scipy_kde),
    ),
    (
        "Lengths from scaled squares",
        "`mahalanobis`, 100,000 x 10",
        partial(bn.Gaussian(np.zeros(10), sd=1).mahalanobis, POINTS),
        (gaussian, "lengths", np.hypot.reduce),
    ),
    (
        "Risks as a matrix product",
        "`decide`, 100,000 x 10, with a loss",
        partial(bn.minimum_risk(THREE, bn.Loss(1 - np.eye(3), rows="action")).decide, POINTS),
        (
            statistics,
            "log_product",
            weighted_logsumexp,
        ),
    ),
    (
        "A smooth boundary is interpolated",
        "`neyman_pearson`, two gammas",
        on_pair(search, lambda k: stats.gamma(3 + 2 * k)),
        (line, "_SMOOTH", -np.inf),
    ),
    (
        "An array of observations is scored in blocks",
        "`run`, 1,000 observations",
        lambda: bn.sequential_test(FISH.problem, [0.1, 0.1]).run(np.zeros(1000)).log_ratios,
        (sequential, "one_by_one", lambda r, work, x: one_by_one(r, work, iter(x))),
    ),
]

if __name__ == "__main__":
    show("fast path", "case", "gain", heading=True)
    with threadpool_limits(1):
        for name, case, call, plain in CASES:
            answer, fast = call(), best_seconds(call)
            with patch.object(*plain):
                assert np.array_equal(call(), answer) or np.allclose(call(), answer, 1e-8, 0), name
                show(name, case, times(best_seconds(call) / fast))
