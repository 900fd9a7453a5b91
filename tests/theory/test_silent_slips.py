"""Input that looks right, and would give a wrong number if it were taken at face value."""

import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from pytest import approx
from scipy import sparse, special, stats

import bayesnotes as bn


@pytest.mark.parametrize("name", ["Ill", "ill ", "ILL"])
def test_a_misspelt_class_is_not_taken_for_a_rejection(name):
    blood = bn.Problem({"ill": bn.Gaussian(2, sd=1), "healthy": bn.Gaussian(7, sd=3)})
    loss = bn.Loss([[0, 1], [100, 0]], rows="action", actions=[name, "healthy"])
    with pytest.raises(ValueError, match="differ only in case, spaces or type"):
        bn.minimum_risk(blood, loss)


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_named_priors_and_likelihoods_are_matched(kind):
    priors = kind({"a": 0.9, "b": 0.1})
    assert bn.posterior(priors, kind({"b": 0.4, "a": 0.2})) == approx([9 / 11, 2 / 11])
    rows = pd.DataFrame({"b": [0.4, 0.9], "a": [0.2, 0.1]})
    assert bn.posterior(priors, rows)[:, 0] == approx([9 / 11, 1 / 2])
    with pytest.raises(ValueError, match="likelihoods: unknown name 'c'"):
        bn.posterior(priors, kind({"c": 0.4, "a": 0.2}))


def test_a_named_spread_follows_a_named_mean():
    mean = pd.Series({"u": 0, "v": 1})
    cov = pd.DataFrame([[1, 0.5], [0.5, 9]], index=["v", "u"], columns=["v", "u"])
    assert bn.Gaussian(mean, cov=cov).cov.tolist() == [[9, 0.5], [0.5, 1]]
    assert bn.Gaussian(mean, sd=pd.Series({"v": 1, "u": 3})).sd.tolist() == [3, 1]


@pytest.mark.parametrize(
    ("first", "second", "log_odds"),
    [
        (stats.gamma(2), stats.gamma(3), lambda x: np.log(2 / x)),
        (stats.laplace(0), stats.laplace(1), lambda x: -1),
    ],
)
def test_scipy_classes_far_out_are_right_or_refused(first, second, log_odds):
    problem = bn.Problem({1: first, 2: second})
    assert problem.log_posterior(1e6)[0] == approx(special.log_expit(log_odds(1e6)), rel=1e-8)
    for work in (problem.posterior, problem.log_posterior, bn.minimum_error(problem).decide):
        with pytest.raises(ValueError, match="too far out"):
            work([1.0, 1e17])


def test_a_difference_that_survives_rounding_is_kept():
    problem = bn.Problem({1: stats.expon(scale=1), 2: stats.expon(scale=2)})
    assert problem.log_posterior(1e17) == approx([-5e16, 0])


def test_heavy_tails_can_still_be_scored_by_a_light_tailed_rule():
    rule = bn.minimum_error(bn.Problem({1: stats.laplace(0), 2: stats.laplace(2)}))
    heavy = bn.Problem({1: stats.cauchy(0), 2: stats.cauchy(2)})
    assert bn.evaluate(rule, heavy).error == approx(1 / 4, abs=1e-11)


def test_walds_length_is_not_zero_where_it_does_not_apply():
    problem = bn.Problem({1: stats.uniform(0, 2), 2: stats.uniform(1, 2)})
    test = bn.sequential_test(problem, [0.1, 0.1])
    assert np.isnan(test.wald_lengths).all()
    # Each observation settles it with probability one half.
    assert test.simulate(20_000, rng=0).mean_lengths == approx([2, 2], abs=0.05)


XY, YX = pd.Series({"x": 0, "y": 10}), pd.Series({"y": 10, "x": 0})


@pytest.mark.parametrize(
    "make",
    [
        lambda mean: bn.Gaussian(mean, sd=1),
        lambda mean: bn.Gaussian(dict(mean), sd=1),
        lambda mean: bn.Gaussian(mean.to_frame(), sd=1),
        lambda mean: bn.Gaussian(mean.to_numpy(), sd=mean * 0 + 1),
        lambda mean: bn.Gaussian(
            mean.to_numpy(), cov=pd.DataFrame(np.eye(2), mean.index, mean.index)
        ),
        lambda mean: bn.Independent({name: stats.norm(m) for name, m in mean.items()}),
        lambda mean: bn.Independent({name: stats.logistic(m) for name, m in mean.items()}),
        lambda mean: bn.Mixture([bn.Gaussian(mean, sd=1), bn.Gaussian(XY, sd=2)]),
    ],
)
def test_the_features_of_two_classes_are_matched_by_label(make):
    problem = bn.Problem({"a": make(XY), "b": make(YX)})
    assert problem.features == ("x", "y")
    assert bn.bayes_error(problem) == approx(0.5)
    assert bn.Problem({"a": make(XY), "b": make(YX)}, features=["y", "x"]).density(
        [10, 0]
    ) == approx(problem.density([0, 10]))


def test_labels_that_cannot_be_matched_are_refused():
    first, second, plain = bn.Gaussian(XY, sd=1), bn.Gaussian(YX, sd=1), bn.Gaussian([0, 1], sd=1)
    with pytest.raises(ValueError, match="features of class 'b': unknown name 'z'"):
        bn.Problem({"a": first, "b": bn.Gaussian({"x": 0, "z": 1}, sd=1)})
    with pytest.raises(ValueError, match="different orders"):
        bn.Problem({"a": first, "b": second, "c": plain})
    with pytest.raises(ValueError, match="rows of cov: unknown name 'z'"):
        bn.Gaussian(XY, cov=pd.DataFrame(np.eye(2), ["x", "z"], ["x", "y"]))


def test_labelled_weights_follow_the_features():
    problem = bn.Problem({"a": bn.Gaussian(XY, sd=1), "b": bn.Gaussian(-XY, sd=1)})
    assert bn.linear_rule(problem, YX, 0).weights.tolist() == [0, 1]


@pytest.mark.parametrize("rows", ["action", "class"])
def test_a_labelled_loss_is_reordered_and_not_renamed(rows):
    frame = pd.DataFrame([[0, 1], [100, 2]], ["treat", "wait"], ["ill", "well"])
    frame = frame if rows == "action" else frame.T
    loss = bn.Loss(frame, rows=rows, actions=["wait", "treat"], classes=["well", "ill"])
    assert loss.table.tolist() == [[2, 100], [1, 0]]
    assert bn.conditional_risk({"ill": 1, "well": 0}, loss).tolist() == [100, 0]
    with pytest.raises(ValueError, match="the table's classes: unknown name 'well'"):
        bn.Loss(frame, rows=rows, classes=["ill", "healthy"])


def test_a_series_of_another_feature_is_refused():
    iris = bn.load_dataset("iris")
    rule = bn.minimum_error(bn.fit_gaussians(iris["sepal_length"], iris["species"]))
    assert (rule.decide(iris["sepal_length"]) == rule.decide(iris)).all()
    with pytest.raises(
        ValueError, match="Series 'petal_length', but the feature is 'sepal_length'"
    ):
        rule.decide(iris["petal_length"])


def test_a_loss_whose_order_is_unclear_needs_its_classes():
    classes = {"ill": bn.Gaussian(2000, sd=1000), "healthy": bn.Gaussian(7000, sd=3000)}
    blood, turned = bn.Problem(classes), bn.Problem(dict(reversed(classes.items())))
    with pytest.raises(ValueError, match="classes="):
        bn.minimum_risk(
            blood, bn.Loss([[0, 100], [1, 0]], rows="action", actions=["healthy", "ill"])
        )
    with pytest.raises(ValueError, match="classes="):
        bn.evaluate(bn.minimum_error(blood), turned, bn.Loss([[0, 1], [100, 0]], rows="action"))


def test_a_density_that_underflows_in_scipy_does_not_lose():
    problem = bn.Problem({"rice": stats.rice(3), "rayleigh": stats.rayleigh()})
    assert bn.minimum_error(problem).regions()[-1][1:] == (np.inf, "rice")
    assert problem.posterior(30) == approx([1, 0])
    with pytest.raises(ValueError, match="too far out"):
        problem.posterior(45)
    assert bn.Problem({1: stats.norm(), 2: stats.expon()}).posterior(-45).tolist() == [1, 0]


def test_a_mixture_does_not_hide_a_component_that_underflows():
    mixture = bn.Mixture([stats.rice(3), stats.rayleigh()])
    problem = bn.Problem({"mixed": mixture, "wide": stats.rayleigh(scale=1.01)})
    assert problem.posterior(30) == approx([1, 0])
    with pytest.raises(ValueError, match="too far out"):
        problem.posterior(45)


def test_a_point_on_a_hyperplane_goes_to_the_first_class():
    plane = bn.Problem({"a": bn.Gaussian([0, 0], sd=1), "b": bn.Gaussian([3, 3], sd=1)})
    for a, b, x, y in np.ndindex(5, 5, 6, 6):
        rule = bn.linear_rule(plane, [a + 1, b - 2], -(a + 1) * x - (b - 2) * y)
        assert rule.decide([[x, y], [x + 1e-12, y]]).tolist() == ["a", "b"]


def test_a_majority_vote_has_binomial_errors():
    votes = bn.Problem({p: bn.Independent([stats.bernoulli(p)] * 10) for p in (0.2, 0.7)})
    errors = bn.evaluate(bn.linear_rule(votes, np.ones(10), -5), votes).class_errors
    assert errors == approx([stats.binom(10, 0.2).sf(5), stats.binom(10, 0.7).cdf(5)], rel=1e-12)


@pytest.mark.parametrize("heavy", [stats.cauchy(), stats.t(2)])
def test_an_infinite_mean_step_gives_no_wald_length(heavy):
    test = bn.sequential_test(bn.Problem({1: heavy, 2: stats.norm()}), [0.1, 0.1])
    assert np.isnan(test.wald_lengths).tolist() == [True, False]


def test_a_heavy_tail_with_a_variance_has_a_wald_length():
    test = bn.sequential_test(bn.Problem({1: stats.t(3), 2: stats.norm()}), [0.1, 0.1])
    divergence = np.log(2 * np.pi) / 2 + 3 / 2 - stats.t(3).entropy()
    assert test.wald_lengths[0] == approx(0.8 * np.log(9) / divergence)


@pytest.mark.parametrize("form", ["−{}.5", ".{}", "{}.0e+01", "{}.5 kg", "{} kg"])
def test_measurements_written_as_text_do_not_become_categories(form):
    X = pd.DataFrame({"weight": [form.format(k) for k in range(11, 25)]})
    with pytest.raises(ValueError, match="Make the column numbers"):
        bn.fit_naive_bayes(X, [0, 1] * 7)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (stats.vonmises(2), "repeats itself along the line"),
        (stats.multivariate_t([0, 0], np.ones((2, 2)), allow_singular=True), "singular shape"),
        (stats.normal_inverse_gamma(), "distribution of vectors"),
    ],
)
def test_a_scipy_distribution_with_no_errors_is_refused_with_its_cause(given, message):
    with pytest.raises(ValueError, match=message):
        bn.bayes_error(bn.Problem({1: given, 2: given}))


def test_angles_are_decided_in_every_period_but_have_no_regions():
    rule = bn.minimum_error(bn.Problem({k: stats.vonmises(2, loc=k) for k in (0, 1)}))
    assert rule.decide([0.2, 0.5, 0.8, 0.8 + 2 * np.pi]).tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="repeats itself"):
        rule.regions()


def test_a_true_zero_in_a_mixture_is_not_taken_for_underflow():
    square, bell = bn.Independent([stats.uniform()] * 2), bn.Gaussian([0, 0], sd=1)
    problem = bn.Problem({1: bn.Mixture([square, bell]), 2: bn.Gaussian([0, 0], sd=3)})
    expected = np.log(0.5) + np.log(9) - 40**2 / 2 + 40**2 / 18
    assert bn.log_likelihood_ratio(problem, [40, 0]) == approx(expected)
    unused = bn.Mixture([stats.rice(3), stats.rayleigh()], weights=[0, 1])
    assert bn.Problem({1: unused, 2: stats.rayleigh()}).posterior(45) == approx([0.5, 0.5])


def test_a_large_offset_is_not_taken_for_a_tie():
    far = bn.Problem({k: bn.Gaussian(1.7e15 + 2 * k, sd=1) for k in (0, 1)})
    assert bn.evaluate(bn.best_linear(far), far).error == approx(stats.norm.cdf(-1))
    flat = bn.Problem({k: stats.uniform(1e9 + k / 2, 1) for k in (0, 1)})
    rule = bn.linear_rule(flat, 1, -1e9 - 0.75)
    assert bn.evaluate(rule, flat).class_errors == approx([0.25, 0.25], abs=2e-7)


def test_a_thin_reject_region_between_distant_classes_is_found():
    problem = bn.Problem({name: bn.Gaussian(100 * k, sd=1) for k, name in enumerate("abc")})
    table = np.vstack([1 - np.eye(3), [0.2] * 3])
    regions = bn.minimum_risk(problem, bn.Loss(table, rows="action", actions=[*"abcr"])).regions()
    assert "".join(region.action for region in regions) == "arbrc"
    assert regions[1][:2] == approx(50 + np.log([1 / 4, 4]) / 100, rel=1e-12)


BLOOD = bn.Problem({"ill": bn.Gaussian(2, sd=1), "healthy": bn.Gaussian(7, sd=3)})


@pytest.mark.parametrize("actions", [["treat", "healthy"], ["ill", "healty", "reject"]])
def test_an_action_that_may_stand_for_a_class_gives_no_error_rate(actions):
    loss = bn.Loss([[0, 1], [1, 0], [9, 9]][: len(actions)], rows="action", actions=actions)
    result = bn.evaluate(bn.minimum_risk(BLOOD, loss), BLOOD)
    left, right = np.sort(np.roots([-4 / 9, 11 / 9, 13 / 18 + np.log(3)]))  # equal densities
    ill, healthy = (np.diff(stats.norm(m, sd).cdf([left, right]))[0] for m, sd in [(2, 1), (7, 3)])
    assert result.risk == approx((1 - ill + healthy) / 2)
    assert "error" not in repr(result)
    with pytest.raises(ValueError, match="no error rate"):
        _ = result.error


def test_an_action_in_the_place_of_another_class_asks_for_the_order():
    loss = bn.Loss([[0, 100], [1, 0]], rows="action", actions=["healthy", "sick"])
    with pytest.raises(ValueError, match="classes="):
        bn.minimum_risk(BLOOD, loss)


@pytest.mark.parametrize("bands", [["$0-15k", "$15-35k", "$35k+"], ["1st", "2nd", "3rd"]])
def test_bands_that_repeat_are_categories(bands):
    problem = bn.fit_naive_bayes(pd.DataFrame({"band": [*bands, *bands[:2]]}), list("abbab"))
    assert problem.posterior(bands[0])[0] == approx(2 * 3 / 5 / (2 * 3 / 5 + 3 * 1 / 6))


def test_a_rejection_stands_for_no_class():
    loss = bn.Loss([[1, 0], [2, 2]], rows="action", actions=["healthy", "reject"])
    assert bn.evaluate(bn.minimum_risk(BLOOD, loss), BLOOD).error == 0.5


@pytest.mark.parametrize("form", ["{}", "{}K", "{} cm", "${}"])
def test_a_few_measurements_held_as_text_are_not_categories(form):
    rows = [["sun", form.format(value)] for value in (85, 80, 70, 68, 72, 75)]
    with pytest.raises(ValueError, match="Make the column numbers"):
        bn.fit_naive_bayes(np.array(rows), list("aabbab"))


def test_a_sampled_answer_says_so():
    corners = {k: bn.Gaussian([k // 2, k % 2], sd=0.25) for k in range(4)}
    error = bn.bayes_error(bn.Problem(corners))
    assert abs(error - (1 - stats.norm.cdf(2) ** 2)) < 4 * error.standard_error < 1e-3
    assert "standard error" in pretty(error)
    assert "standard error" not in pretty(bn.bayes_error(BLOOD))
    waits = bn.Problem({k: bn.Independent([stats.expon(scale=k)] * 2) for k in (1, 2)})
    assert "sampling" in repr(bn.neyman_pearson(waits, {1: 0.05}))
    assert "sampling" in repr(bn.minimax(waits))
    assert "sampling" not in repr(bn.minimax(BLOOD))


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: bn.Gaussian(0, 4), "sd= or cov="),
        (lambda: bn.Loss({"a": [0, 1], "b": [5, 0]}, rows="action"), "DataFrame"),
        (lambda: bn.Problem({k: stats.bernoulli([0.2, 0.3]) for k in "ab"}), "Independent"),
        (lambda: bn.fit_gaussians(sparse.csr_array(np.eye(4)), [0, 0, 1, 1]), "toarray"),
        (lambda: BLOOD.posterior(sparse.csr_array(np.ones((2, 1)))), "toarray"),
    ],
)
def test_a_usual_slip_names_its_remedy(call, remedy):
    with pytest.raises(ValueError, match=remedy):
        call()


def test_priors_may_be_a_column():
    assert BLOOD.with_priors([[0.2], [0.8]]).priors == approx([0.2, 0.8])
