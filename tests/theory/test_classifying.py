"""Posteriors and decisions of Gaussian classes, along every path that the scorer can take."""

import tracemalloc

import mpmath
import numpy as np
import pandas as pd
import pytest
from examples import pair, random_gaussians
from pytest import approx

import bayesnotes as bn

pytestmark = pytest.mark.filterwarnings("error")


def make_problem(covariance, features, classes):
    problem = random_gaussians(np.random.default_rng(2), features, classes)
    kinds = {}
    for name, g in zip(problem.classes, problem.distributions):
        covs = {"full": g.cov, "diagonal": np.diag(g.sd**2), "pooled": problem.distributions[0].cov}
        kinds[name] = bn.Gaussian(g.mean, cov=covs[covariance] + 0.3 * np.eye(features))
    return bn.Problem(kinds, problem.priors, features=[f"x{j}" for j in range(features)])


@pytest.fixture(
    params=[
        (covariance, features, classes)
        for covariance in ("full", "diagonal", "pooled")
        for features, classes in [(1, 2), (1, 3), (3, 2), (3, 5), (24, 2)]
    ],
    ids=str,
)
def problem(request):
    return make_problem(*request.param)


def methods(problem):
    return problem.posterior, problem.log_posterior, bn.minimum_error(problem).decide


@mpmath.workdps(120)
def exact_log_posterior(problem, rows):
    joint = []
    for prior, g in zip(problem.priors, problem.distributions):
        cov = mpmath.matrix(g.cov.tolist())
        height, precision = mpmath.log(prior) - mpmath.log(mpmath.det(cov)) / 2, cov**-1
        offsets = (mpmath.matrix(list(x)) - mpmath.matrix(g.mean.tolist()) for x in rows)
        joint.append([height - (v.T * precision * v)[0] / 2 for v in offsets])
    shifted = [[score - max(row) for score in row] for row in zip(*joint)]
    totals = [mpmath.log1p(sum(mpmath.exp(score) for score in row if score)) for row in shifted]
    return np.array([[score - t for score in row] for row, t in zip(shifted, totals)], float)


def test_near_and_far_against_mpmath(problem):
    reach = np.array([[1], [10], [60], [1e3], [1e9], [1e30]])
    rows = reach * np.random.default_rng(3).normal(size=(6, problem.dimension))
    expected = exact_log_posterior(problem, rows)
    assert problem.log_posterior(rows) == approx(expected, rel=1e-11, abs=1e-300)
    for x, logs in zip(rows, expected):
        assert problem.posterior(x[None])[0] == approx(np.exp(logs), rel=1e-11, abs=1e-300)
    decided = bn.minimum_error(problem).decide(rows)
    assert list(decided) == [problem.classes[k] for k in expected.argmax(axis=1)]


@pytest.mark.parametrize("far", [1e3, 1e10, 1e200, 1.7e308])
@pytest.mark.parametrize("sd", [1, 2])
def test_a_square_that_swamps_the_difference_between_classes(far, sd):
    problem = pair(bn.Gaussian([5, 0], sd=1), bn.Gaussian([5, 1], sd=[1, sd]))
    odds = sd * np.exp(-(0.3**2) / 2 + (0.7 / sd) ** 2 / 2)
    assert problem.posterior([far, 0.3])[0] == approx(odds / (1 + odds), rel=1e-14, abs=0)
    assert problem.log_posterior([far, 0.3])[1] == approx(-np.log1p(odds), rel=1e-14, abs=0)


def test_any_type_and_layout_is_the_same_as_float64(problem):
    x = np.random.default_rng(4).integers(-3, 4, (40, problem.dimension)).astype(float)
    x.flags.writeable = False
    frame = pd.DataFrame(x, columns=problem.features)
    forms = [x.astype(dtype) for dtype in (np.float32, np.int8, object)]
    forms += [x.tolist(), np.asfortranarray(x), x[::-1].copy()[::-1], x.repeat(2, 1)[:, ::2]]
    forms += [x.copy(), frame.iloc[:, ::-1], frame.astype("Int64"), frame.to_dict("list")]
    for given in forms:
        before = repr(given), np.array(given).tolist()
        assert np.abs(problem.posterior(given) - problem.posterior(x)).max() < 1e-13
        assert (repr(given), np.array(given).tolist()) == before


def test_empty_input(problem):
    empty = np.empty((0, problem.dimension))
    for x in (empty, [], pd.DataFrame(empty, columns=problem.features)):
        shapes = [method(x).shape for method in methods(problem)]
        assert shapes == [(0, len(problem.classes))] * 2 + [(0,)]


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_bad_value_is_never_classified(problem, bad):
    x = np.zeros((50, problem.dimension))
    x[37, -1] = bad
    for method in methods(problem):
        with pytest.raises(ValueError, match=f"row 37 .*column '{problem.features[-1]}'"):
            method(x)


@pytest.mark.parametrize("order", "CF")
def test_a_bad_value_is_found_even_in_a_feature_of_no_weight(order):
    problem = pair(bn.Gaussian([0, 0], sd=1), bn.Gaussian([1, 0], sd=1))
    with pytest.raises(ValueError, match="row 1 .*column 1 holds NaN"):
        problem.posterior(np.array([[0, 0], [0, np.nan], [0, 0]], order=order))


def test_a_prior_of_zero(problem):
    priors = np.append(0, problem.priors[1:] / problem.priors[1:].sum())
    x = np.outer([0, 1e3, -1e200], np.ones(problem.dimension))
    for order in (1, -1):
        posterior = problem.with_priors(priors[::order]).posterior(x)[:, ::order]
        assert not posterior[:, 0].any()
        assert posterior.sum(axis=1) == approx(1)


def test_numpy_settings_are_left_alone(problem):
    before = np.getbufsize(), np.geterr()
    problem.posterior(np.zeros((2, problem.dimension)))
    assert (np.getbufsize(), np.geterr()) == before


@pytest.mark.parametrize("covariance", ["full", "diagonal", "pooled"])
def test_long_input_is_never_copied_whole(covariance):
    problem = make_problem(covariance, 10, 3)
    x = np.random.default_rng(5).integers(-3, 4, (500_001, 10), np.int8)  # 40 MB as float64
    frame = pd.DataFrame(x, columns=problem.features).astype({"x3": float}).iloc[:, ::-1]
    for given in (x, frame, dict(frame.items())):
        tracemalloc.start()
        posterior = problem.posterior(given)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak - posterior.nbytes < 32e6
        assert np.abs(posterior[::5000] - problem.posterior(x[::5000])).max() < 1e-13
    frame.loc[499_999, "x3"] = np.nan
    with pytest.raises(ValueError, match="row 499999, column 'x3'"):
        problem.posterior(frame)


@pytest.mark.parametrize("names", [("low", "high"), (0, "high")])
def test_decisions_on_input_of_many_blocks(names):
    problem = bn.Problem(dict(zip(names, [bn.Gaussian(-1, sd=1), bn.Gaussian(1, sd=1)])))
    rule, x = bn.minimum_error(problem), np.random.default_rng(6).normal(size=100_001)
    assert rule.decide(x).tolist() == [names[value > 0] for value in x.tolist()]
    assert (rule.action_probabilities(x) == np.column_stack([x < 0, x > 0])).all()


def test_many_remote_rows_keep_their_digits_in_little_memory():
    problem = pair(bn.Gaussian(np.zeros(10), sd=1), bn.Gaussian(np.zeros(10), sd=[2] + [1] * 9))
    x = np.full((60_000, 10), 1e10)
    x[:, 0] = np.linspace(-3, 3, len(x))
    tracemalloc.start()
    posterior = problem.posterior(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    odds = 2 * np.exp(-3 * x[:, 0] ** 2 / 8)
    np.testing.assert_allclose(posterior[:, 0], odds / (1 + odds), rtol=1e-13)
    assert peak - posterior.nbytes < 32e6


def test_a_covariance_is_singular_only_within_rounding():
    def correlated(gap):
        return bn.Gaussian([0, 0], cov=[[1, 1 - gap], [1 - gap, 1]])

    # The eigenvalues are gap and 2 - gap, and Cholesky's method succeeds on both.
    assert correlated(1e-14).cov[0, 1] == 1 - 1e-14
    with pytest.raises(ValueError, match="not positive definite"):
        correlated(2e-16)


@pytest.mark.parametrize("rows", [5003, 70_001])
@pytest.mark.parametrize(
    "names", [["sea bass", "eel"], [3, 1, 2], [0, "b", (1, 2), 4.5], [*"abcde"]]
)
def test_each_of_many_rows_gets_the_name_of_its_nearest_mean(names, rows):
    rule = bn.minimum_error(bn.Problem({n: bn.Gaussian(k, sd=1) for k, n in enumerate(names)}))
    x = np.random.default_rng(0).uniform(-0.4, len(names) - 0.6, rows)
    nearest = np.rint(x).astype(int)
    assert rule.decide(x).tolist() == [names[k] for k in nearest]
    np.testing.assert_array_equal(rule.action_probabilities(x), np.eye(len(names))[nearest])
