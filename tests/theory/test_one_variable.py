"""Boundaries and errors for one variable, against closed forms."""

import numpy as np
import pytest
from examples import BLOOD, pair
from pytest import approx
from scipy import optimize, special, stats

import bayesnotes as bn

pytestmark = pytest.mark.filterwarnings("error")


def edges(rule):
    return [region.upper for region in rule.regions()[:-1]]


@pytest.mark.parametrize(
    ("first", "second", "error"),
    [
        (stats.uniform(0, 2), stats.uniform(1, 3), 1 / 6),
        (stats.uniform(0, 1), stats.uniform(2, 1), 0),
        (stats.expon(), stats.expon(1), np.exp(-1) / 2),
        (stats.expon(), stats.expon(scale=2), 3 / 8),
        (stats.laplace(), stats.laplace(900), np.exp(-450) / 2),
        (stats.cauchy(), stats.cauchy(2), 1 / 4),
        (stats.cauchy(), stats.cauchy(0, 3), 1 / 3),
        (stats.t(3), stats.t(3, 2), stats.t(3).sf(1)),
        (stats.pareto(1), stats.pareto(2), 3 / 8),
        (stats.beta(0.1, 0.3), stats.beta(0.3, 0.1), stats.beta(0.1, 0.3).sf(0.5)),
        (stats.lognorm(1), stats.lognorm(1, scale=np.exp(40)), stats.norm.sf(20)),
        (stats.gamma(2), stats.gamma(2), 1 / 2),
        (stats.poisson(3), bn.Categorical([0.5, 0.5]), 2 * np.exp(-3)),
        (stats.zipf(2), stats.zipf(3), (1 + 1 / special.zeta(2) - 1 / special.zeta(3)) / 2),
    ],
)
def test_bayes_errors(first, second, error):
    problem = pair(first, second)
    result = bn.evaluate(bn.minimum_error(problem), problem)
    assert (result.error, result.standard_error) == (approx(error, rel=1e-12, abs=0), 0)


def test_histograms_with_hundreds_of_boundaries_and_empty_bins():
    counts = np.random.default_rng(0).poisson(2, (3, 300))
    bins = np.linspace(-1, 2, 301)
    kinds = {k: stats.rv_histogram((c, bins))(loc=0.1, scale=0.7) for k, c in enumerate(counts)}
    correct = (counts / counts.sum(axis=1, keepdims=True)).max(axis=0).sum() / 3
    assert bn.bayes_error(bn.Problem(kinds)) == approx(1 - correct, rel=1e-12, abs=0)


def test_a_sliver_at_the_edge_of_a_bin():
    counts = np.full(2000, 50)
    counts[700] = 51
    steps = stats.rv_histogram((counts, np.linspace(0, 1, 2001)))()
    rule = bn.ratio_rule(pair(steps, stats.powerlaw(2)), steps.pdf(0.3502) / (2 * 0.350001))
    assert edges(rule)[1:] == approx([0.35, 0.350001], rel=1e-12, abs=0)


@pytest.mark.parametrize("classes", [3, 13])
def test_a_row_of_classes(classes):
    problem = bn.Problem({k: bn.Gaussian(2 * k - 1, sd=0.2) for k in range(classes)})
    rule = bn.minimum_error(problem)
    assert edges(rule) == approx(2 * np.arange(classes - 1), rel=1e-15, abs=0)
    neighbours = np.array([1, *[2] * (classes - 2), 1])
    expected = neighbours * stats.norm.sf(5)
    assert bn.evaluate(rule, problem).class_errors == approx(expected, rel=1e-12, abs=0)


def test_a_thin_region_between_grid_points():
    wide, narrow, half = bn.Gaussian(0.3, sd=2), bn.Gaussian(0, sd=1), 1e-4
    odds = np.exp(np.log(2) + 0.3**2 / 6 - 3 / 8 * half**2)
    priors = np.array([odds, 1, 1e-9]) / (odds + 1 + 1e-9)
    problem = bn.Problem({"wide": wide, "narrow": narrow, "rare": narrow}, priors)
    # Log odds within 1e-12 are a tie, which at so shallow a crossing is 1.3e-8 wide.
    assert edges(bn.minimum_error(problem)) == approx([-0.1 - half, -0.1 + half], abs=2e-8)


def test_the_region_of_a_tiny_limit():
    lower, upper = edges(bn.neyman_pearson(BLOOD, {"healthy": 1e-12}))
    assert (upper - lower) * stats.norm(7000, 3000).pdf(1375) == approx(1e-12, rel=1e-4, abs=0)


def test_a_boundary_beyond_any_probability():
    variance = 1.01**2
    roots = np.roots([1 / variance - 1, -2 / variance, 1 / variance + np.log(variance)])
    rule = bn.minimum_error(pair(bn.Gaussian(0, sd=1), bn.Gaussian(1, sd=1.01)))
    assert edges(rule) == approx(sorted(roots), rel=1e-12, abs=0)


@pytest.mark.parametrize("family", [stats.norm, stats.logistic])
def test_rejection_on_other_classes_given_in_another_order(family):
    loss = bn.Loss([[0, 1], [1, 0], [0.2, 0.2]], rows="action", actions=["a", "b", "reject"])
    rule = bn.minimum_risk(pair(bn.Gaussian(-1, sd=1), bn.Gaussian(1, sd=1)), loss)
    truth = bn.Problem({"b": family(2), "a": family(-0.5, 2)}, [0.9, 0.1])
    cuts = np.array([-np.inf, -1, 1, np.inf]) * np.log(4) / 2
    expected = np.diff([family(2).cdf(cuts), family(-0.5, 2).cdf(cuts)])[:, [0, 2, 1]]
    result = bn.evaluate(rule, truth)
    assert result.confusion == approx(expected, rel=1e-12, abs=0)
    assert result.class_errors == approx([expected[0, 0], expected[1, 1]], rel=1e-12, abs=0)
    assert result.rejected == approx(truth.priors @ expected[:, 2], rel=1e-12, abs=0)
    assert result.risk == approx(result.error + 0.2 * result.rejected, rel=1e-12, abs=0)


def test_a_gap_between_supports_is_in_no_region_and_is_refused_in_use():
    rule = bn.minimum_error(pair(stats.uniform(0, 1), stats.uniform(2, 1)))
    assert rule.regions() == [(0, 1, "a"), (2, 3, "b")]
    with pytest.raises(ValueError, match="problem: .* impossible under every class"):
        bn.evaluate(rule, pair(bn.Gaussian(0, sd=1), stats.uniform(2, 1)))


def test_a_class_with_no_prior_and_a_support_of_its_own():
    problem = bn.Problem({k: stats.uniform(k, 2) for k in range(3)}, [0.75, 0.25, 0])
    result = bn.evaluate(bn.minimum_error(problem), problem)
    assert result.class_errors == approx([0, 0.5, 0.5], abs=1e-14)


def test_laplace_densities_that_underflow():
    problem = pair(stats.laplace(), stats.laplace(1))
    assert problem.posterior(1000)[0] == approx(1 / (1 + np.e), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("first", "second", "cuts"),
    [
        # x^2 / 2 - x^2 / 8 = ln 4, and (ln x)^2 (2 - 1 / 2) = ln 2.
        (stats.rayleigh(), stats.rayleigh(scale=2), [np.sqrt(8 * np.log(4) / 3)]),
        (
            stats.lognorm(0.5, scale=3),
            stats.lognorm(1, scale=3),
            3 * np.exp(np.sqrt(np.log(2) / 1.5) * np.array([-1, 1])),
        ),
    ],
)
def test_rounding_next_to_zero_makes_no_region(first, second, cuts):
    regions = bn.minimum_error(pair(first, second)).regions()
    assert [region.lower for region in regions] == approx([0, *cuts], rel=1e-12, abs=0)


@pytest.mark.parametrize("family", [stats.wald, lambda scale: stats.invgauss(0.5, scale=scale)])
def test_a_distribution_function_that_is_nan_next_to_zero(family):
    first, second = family(scale=1), family(scale=2)
    cut = optimize.brentq(lambda x: first.logpdf(x) - second.logpdf(x), 0.1, 5, xtol=1e-14)
    assert bn.bayes_error(pair(first, second)) == approx((first.sf(cut) + second.cdf(cut)) / 2)


def test_a_density_whose_quantiles_scipy_cannot_find_is_refused():
    class Broken(stats.rv_continuous):
        def _pdf(self, x):
            return np.exp(-abs(x)) / 2

        def _cdf(self, x):
            return stats.laplace.cdf(x)

        def _ppf(self, q):
            raise RuntimeError("failed to converge")

    with pytest.raises(ValueError, match="cannot find the quantiles"):
        bn.bayes_error(pair(Broken()(), stats.norm()))


def test_separate_classes_have_an_ordinary_minimax_threshold():
    rule = bn.minimax(pair(stats.uniform(-3, 2), stats.beta(4, 0.6)))
    assert (rule.threshold, rule.least_favourable_priors.tolist()) == (1, [0.5, 0.5])
