"""SciPy's distributions, mixtures and named outcomes as classes, under every rule."""

import numpy as np
import pandas as pd
import pytest
from examples import pair
from pytest import approx
from scipy import integrate, optimize, spatial, special, stats

import bayesnotes as bn

pytestmark = pytest.mark.filterwarnings("error")
COV = np.array([[2, 0.6], [0.6, 1]])
CLOUD = np.random.default_rng(0).normal(size=(2, 12))


def two_peaks(*means):
    return bn.Mixture([bn.Gaussian(mean, sd=0.6) for mean in means], weights=[0.5, 0.5])


def weather(sunny, degrees):
    sky = bn.Categorical({"sunny": sunny, "rainy": 1 - sunny})
    return bn.Independent({"sky": sky, "degrees": bn.Gaussian(degrees, sd=5)})


def coins(p):
    return bn.Independent([stats.bernoulli(p)] * 3)


# Each makes a class from a shift, and says whether errors are exact.
CLASSES = {
    "Normal": (lambda k: stats.Normal(mu=k, sigma=1 + k), True),
    "transformed": (lambda k: 2 * stats.Normal() + k, True),
    "make_distribution": (lambda k: stats.make_distribution(stats.gamma)(a=2.0 + k), True),
    "stats.Mixture": (lambda k: stats.Mixture([stats.Normal(mu=k), stats.Normal(mu=k + 4)]), True),
    "multivariate_normal": (lambda k: stats.multivariate_normal([k, 0], COV + k), True),
    "multivariate_t": (lambda k: stats.multivariate_t([k, 0], COV, df=4), False),
    "multivariate_t of one": (lambda k: stats.multivariate_t([k], 2, df=4), True),
    "multinomial": (lambda k: stats.multinomial(6, [0.25 + k / 4, 0.5 - k / 4, 0.25]), True),
    "multivariate_hypergeom": (
        lambda k: stats.multivariate_hypergeom([5 + 3 * k, 5 - 3 * k], 4),
        True,
    ),
    "dirichlet": (lambda k: stats.dirichlet([2 + 2 * k, 3, 2]), False),
    "kde": (lambda k: stats.gaussian_kde(CLOUD[k] + k), True),
    "kde in the plane": (lambda k: stats.gaussian_kde(CLOUD + k), False),
    "mixture": (lambda k: two_peaks(k - 3, k + 1), True),
    "mixture in the plane": (lambda k: two_peaks([k, 0], [k + 2, 3]), False),
    "mixture of counts": (lambda k: bn.Mixture([stats.poisson(2 + k), stats.binom(9, 0.8)]), True),
    "mixture of patterns": (lambda k: bn.Mixture([coins(0.2 + k / 5), coins(0.9)]), True),
    "names": (lambda k: bn.Categorical({"x": 0.2 + k / 2, "y": 0.7 - k / 2, "z": 0.1}), True),
    "names and numbers": (lambda k: weather(0.3 + k / 2, 4 * k), False),
}


@pytest.mark.parametrize("name", CLASSES)
def test_every_rule_agrees_with_counting(name):
    make, exact = CLASSES[name]
    problem = pair(make(0), make(1), 0.4)
    loss = bn.Loss([[0, 3], [1, 0]], rows="action")
    limited, level = bn.neyman_pearson(problem, {"a": 0.1}), bn.minimax(problem)
    x, truth = problem.sample(8000, rng=0)
    results = []
    for rule in (bn.minimum_error(problem), bn.minimum_risk(problem, loss), limited, level):
        results.append(bn.evaluate(rule, problem, samples=2**15, seed=1))
        assert (results[-1].standard_error == 0) == exact
        assert np.mean(rule.decide(x, rng=1) != truth) == approx(results[-1].error, abs=0.025)
    tolerance = 1e-10 if exact else 0.012
    assert results[2].class_errors[0] == approx(0.1, abs=tolerance)
    assert np.ptp(results[3].class_errors) < tolerance
    assert results[0].error < bn.chernoff_bound(problem) <= 0.4
    test = bn.sequential_test(problem, [0.1, 0.1])
    assert (test.simulate(300, rng=0).class_errors < 0.19).all()
    assert test.run(x[truth == "b"][:300]).length < 300


@pytest.mark.parametrize(
    ("given", "mean", "cov"),
    [
        (stats.multivariate_normal([1, 2], COV), [1, 2], COV),
        (stats.Normal(mu=1, sigma=3), [1], [[9]]),
        (stats.Normal(), [0], [[1]]),
    ],
)
def test_scipys_normal_distributions_become_gaussians(given, mean, cov):
    gaussian = pair(given, given).distributions[0]
    assert (gaussian.mean.tolist(), gaussian.cov.tolist()) == (mean, np.array(cov).tolist())


def test_two_mixtures_against_one_gaussian_each():
    problem = pair(two_peaks(-3, 1), two_peaks(-1, 3))
    cuts = [region.upper for region in bn.minimum_error(problem).regions()[:-1]]
    assert cuts == approx([-1.999997, 0, 1.999997], abs=5e-7)
    assert bn.bayes_error(problem) == approx(0.0716852, abs=5e-8)
    single = pair(bn.Gaussian(-1, cov=4.36), bn.Gaussian(1, cov=4.36))
    assert bn.evaluate(bn.minimum_error(single), problem).error == approx(0.476105, abs=5e-7)


def test_a_line_through_a_gaussian_mixture_is_exact():
    problem = pair(
        bn.Mixture([bn.Gaussian([k, 7], cov=COV) for k in (0, 3)], [0.9, 0.1]),
        two_peaks([2, 0], [4, 0]),
    )
    result = bn.evaluate(bn.linear_rule(problem, [1, 0], -1), problem)
    expected = [
        stats.norm([0, 3], 2**0.5).sf(1) @ [0.9, 0.1],
        stats.norm([2, 4], 0.6).cdf(1).mean(),
    ]
    assert (result.class_errors, result.standard_error) == (approx(expected, rel=1e-13), 0)


def test_a_kernel_estimate_against_quadrature():
    first, second = stats.gaussian_kde(CLOUD[0], 0.2), stats.gaussian_kde(CLOUD[1] + 1, 0.2)
    problem, x = pair(first, second), np.linspace(-8, 9, 200_001)
    expected = integrate.trapezoid(np.minimum(first(x), second(x)), x) / 2
    first.set_bandwidth(2)  # the problem has its own copy
    assert bn.bayes_error(problem) == approx(expected, rel=1e-8)


@pytest.mark.parametrize("data", [CLOUD[0].round(), CLOUD + 1e6])
def test_a_weighted_kernel_estimate_has_scipys_density(data):
    kde = stats.gaussian_kde(data, weights=np.arange(12.0))
    x = kde.resample(50, seed=0)
    assert pair(kde, kde).density(x.T)[:, 0] == approx(kde(x), rel=1e-8)


def test_students_t_in_the_plane_is_within_its_standard_error():
    problem = pair(*(stats.multivariate_t([k, 0], np.eye(2), df=3) for k in (0, 2)))
    result = bn.evaluate(bn.minimum_error(problem), problem)
    assert result.error == approx(stats.t(3).sf(1), abs=4 * result.standard_error)
    assert bn.bayes_error(problem.marginal([0])) == approx(stats.t(3).sf(1), rel=1e-12)


def test_outcomes_are_matched_by_name_between_classes_and_problems():
    east, west = {"green": 0.7, "black": 0.3}, {"white": 0.5, "black": 0.4, "green": 0.1}
    tea = pair(bn.Categorical(east), bn.Categorical(pd.Series(west)))
    assert tea.posterior(["green", "black", "white"])[:, 0] == approx([7 / 8, 3 / 7, 0])
    other = pair(bn.Categorical({"black": 1}), bn.Categorical({"white": 0.75, "green": 0.25}))
    assert bn.evaluate(bn.minimum_error(tea), other).class_errors == approx([1, 0.25])
    assert set(tea.sample(100, rng=0)[0]) == set(west)
    dice = pair(bn.Categorical({6: 0.5, 1: 0.5}), stats.randint(1, 7))
    assert dice.posterior([6, 2])[:, 0] == approx([3 / 4, 0])


def test_rows_of_text_and_numbers_in_any_form():
    problem = pair(weather(0.8, 25), weather(0.2, 5))
    frame = pd.DataFrame({"degrees": [15, 20], "note": "-", "sky": ["sunny", "rainy"]})
    expected = special.expit([np.log(4), 4 - np.log(4)])
    rows = [["sunny", 15], ["rainy", 20]]
    forms = (
        frame,
        frame.astype({"sky": "category"}),
        frame.to_dict("list"),
        frame.to_dict("records"),
    )
    for given in (*forms, rows, np.array(rows, object)):
        assert problem.posterior(given)[:, 0] == approx(expected)
    for one in (frame.iloc[0], rows[0], {"degrees": 15, "sky": "sunny"}):
        assert problem.posterior(one) == approx([0.8, 0.2])
    assert problem.marginal("sky").posterior(frame["sky"])[:, 0] == approx([0.8, 0.2])


def test_mahalanobis_against_scipy():
    gaussian = bn.Gaussian(pd.Series({"u": 1, "v": 2}), cov=COV)
    expected = spatial.distance.cdist(CLOUD.T, [[1, 2]], "mahalanobis", VI=np.linalg.inv(COV))[:, 0]
    assert gaussian.mahalanobis(CLOUD.T) == approx(expected, rel=1e-13)
    assert gaussian.mahalanobis(pd.DataFrame({"v": CLOUD[1], "u": CLOUD[0]})) == approx(expected)
    assert bn.Gaussian(5, sd=2).mahalanobis([1, -1e200]) == approx([2, 5e199])


@pytest.mark.parametrize(
    "name", ["multivariate_normal", "multivariate_t", "kde in the plane", "mixture in the plane"]
)
def test_a_marginal_density_is_an_integral(name):
    problem = pair(*map(CLASSES[name][0], (0, 1)))
    for kept in (0, 1):
        expected = integrate.quad_vec(
            lambda t, k=kept: problem.density(np.roll([0.7, t], k)), -np.inf, np.inf
        )[0]
        assert problem.marginal([kept]).density(0.7) == approx(expected, rel=1e-7)
    assert problem.marginal([1, 0]).density([2, 1]) == approx(problem.density([1, 2]))


def test_a_feature_that_is_useless_alone_still_helps():
    cov = [[1, 0.8], [0.8, 1]]
    classes = {"a": bn.Gaussian([0, 0], cov=cov), "b": bn.Gaussian([2, 0], cov=cov)}
    problem = bn.Problem(classes, features=["length", "width"])
    errors = [bn.bayes_error(problem.marginal(kept)) for kept in ([1, 0], ["length"], "width")]
    assert errors == approx([0.0477904, 0.158655, 0.5], abs=5e-7)
    assert problem.marginal([1]).features == ("width",)


@pytest.mark.parametrize("features", [12, 20])
def test_many_binary_features_are_summed_exactly(features):
    problem = pair(*(bn.Independent([stats.bernoulli(p)] * features) for p in (0.3, 0.6)))
    masses = stats.binom.pmf(np.arange(features + 1), features, [[0.3], [0.6]])
    assert bn.bayes_error(problem) == approx(masses.min(axis=0).sum() / 2, rel=1e-12)


def test_a_limit_on_a_mixture_against_a_scalar_search():
    """The ratio of this mixture to its first component rises with x, so the rule has one cut."""
    mixture = bn.Mixture([stats.norm(), stats.norm(2)], [0.3, 0.7])
    rule = bn.neyman_pearson(pair(mixture, stats.norm()), {"a": 0.2})
    cut = optimize.brentq(lambda x: stats.norm([0, 2]).cdf(x) @ [0.3, 0.7] - 0.2, -5, 5, xtol=1e-14)
    assert rule.regions() == [(-np.inf, approx(cut, rel=1e-11), "b"), (approx(cut), np.inf, "a")]


SEASONS = pair(weather(0.8, 25), weather(0.2, 5))
BAD_INPUT = {
    "weights must sum to 1": lambda: bn.Mixture([stats.norm()] * 2, [1, 1]),
    r"x has shape \(2, 1\)": lambda: pair(*[two_peaks([0, 0], [1, 1])] * 2).posterior(
        pd.DataFrame([1, 2])
    ),
    "weights has 1 values, but there are 2": lambda: bn.Mixture([stats.norm()] * 2, [1]),
    "Mixture needs a list": lambda: bn.Mixture(stats.norm()),
    "components: 1 has 2 features": lambda: two_peaks(0, [0, 0]),
    "components: a feature is discrete": lambda: bn.Mixture([stats.norm(), stats.poisson(1)]),
    "with its parameters.*gamma_gen": lambda: pair(stats.gamma, stats.expon()),
    "with its parameters.*multivariate_t_gen": lambda: pair(stats.multivariate_t, stats.expon()),
    "with its parameters.*not type|with its parameters.*not ABCMeta": lambda: pair(
        stats.Normal, stats.expon()
    ),
    "valid parameters": lambda: pair(stats.Normal(mu=[0, 1]), stats.expon()),
    "distribution of vectors": lambda: pair(stats.wishart(3, COV), stats.wishart(3, COV)),
    "named outcomes .* and numbers": lambda: pair(bn.Categorical({"x": 1}), bn.Categorical([1])),
    "an outcome has no name": lambda: bn.Categorical({np.nan: 0.5, "x": 0.5}),
    "column 'sky' holds 'Sunny'.*'sunny', 'rainy'": lambda: SEASONS.posterior(["Sunny", 3]),
    "row 'Tue', column 'degrees' holds NaN": lambda: SEASONS.posterior(
        pd.DataFrame({"sky": "sunny", "degrees": [1, np.nan]}, ["Mon", "Tue"])
    ),
    "row 'Tue', column 'sky' holds": lambda: SEASONS.posterior(
        pd.DataFrame({"sky": ["sunny", None], "degrees": 1}, ["Mon", "Tue"])
    ),
    r"\['rainy', 3.0\] is impossible": lambda: pair(weather(1, 0), weather(1, 1)).posterior(
        ["rainy", 3]
    ),
    "a linear rule needs numbers": lambda: bn.linear_rule(SEASONS, [1, 1], 0),
    "'wind' is not one of": lambda: SEASONS.marginal(["wind"]),
    "2 is not .* a position from 0 to 1": lambda: SEASONS.marginal([2]),
    "each once": lambda: SEASONS.marginal(["sky", 0]),
    "at least one feature": lambda: SEASONS.marginal([]),
    "x must be finite.*NaN": lambda: bn.Gaussian(0, sd=1).mahalanobis(np.nan),
}


@pytest.mark.parametrize("message", BAD_INPUT)
def test_bad_input(message):
    with pytest.raises(ValueError, match=message):
        BAD_INPUT[message]()


def test_a_mixture_of_many_binary_features_is_summed():
    def coins(p):
        return bn.Independent([stats.bernoulli(p)] * 18)

    problem = pair(bn.Mixture([coins(0.2), coins(0.8)], weights=[0.3, 0.7]), coins(0.5))
    low, high, fair = stats.binom(18, [[0.2], [0.8], [0.5]]).pmf(np.arange(19))
    expected = np.minimum(0.3 * low + 0.7 * high, fair).sum() / 2
    assert bn.bayes_error(problem) == approx(expected, rel=1e-10)


def test_sampled_counts_agree_with_their_sum():
    problem = pair(*(bn.Independent([stats.poisson(rate)] * 6) for rate in (3, 4)))
    result = bn.evaluate(bn.minimum_error(problem), problem)
    expected = stats.poisson([[18], [24]]).pmf(np.arange(100)).min(axis=0).sum() / 2
    assert 0 < result.standard_error < 1e-3
    assert result.error == approx(expected, abs=4 * result.standard_error)


@pytest.mark.parametrize(
    ("heavy", "other"),
    [
        (stats.zipf(3), stats.poisson(4)),
        (stats.zipf(3, loc=1), stats.poisson(3)),
        (stats.yulesimon(2), stats.binom(10, 0.5)),
        (stats.zipf(1.5), bn.Categorical({1: 0.5, 5001: 0.5})),
    ],
)
def test_a_class_with_too_many_outcomes_to_list(heavy, other):
    problem = pair(heavy, other)
    expected = problem.density(np.arange(6000)).min(axis=1).sum() / 2
    assert bn.bayes_error(problem) == approx(expected, rel=1e-9)
