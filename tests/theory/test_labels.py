"""Whatever carries labels is matched by them, or refused."""

import pickle
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import bayesnotes as bn

CLASSES = {"a": bn.Gaussian([0, 10], sd=1), "b": bn.Gaussian([0, 12], sd=1)}
NAMED = bn.Problem(CLASSES, features=["x", "y"])
AT_B = special.expit([-2, 2])  # the posteriors at the mean of b
ROW = pd.Series({"y": 12, "x": 0})


def test_a_fitted_class_knows_its_features():
    iris = bn.load_dataset("iris")
    X, y = iris.drop(columns="species"), iris["species"]
    setosa = X[y == "setosa"].to_numpy()
    z = X.to_numpy()[:3] - setosa.mean(axis=0)
    expected = np.sqrt(np.diag(z @ np.linalg.solve(np.cov(setosa.T), z.T)))
    one, other = (bn.fit_gaussians(t, y).distributions[0] for t in (X, X.iloc[:, ::-1]))
    np.testing.assert_allclose(one.mahalanobis(X.iloc[:3, ::-1]), expected)
    np.testing.assert_allclose(other.mahalanobis(iris[:3]), expected)
    same = bn.Problem({"one": one, "other": other})
    np.testing.assert_allclose(same.posterior(X[:3]), 0.5)


def test_parts_of_a_class_know_their_features():
    mixed = bn.Problem(
        {"a": bn.Mixture(list(CLASSES.values())), "b": CLASSES["b"]}, features=["x", "y"]
    )
    assert mixed.distributions[0].components[0].mahalanobis(ROW) == 2
    assert mixed.marginal(["y", "x"]).distributions[1].mahalanobis({"x": 3, "y": 12}) == 3
    assert CLASSES["a"].mahalanobis(pd.Series({"u": 0, "v": 10})) == 0  # the input is unchanged


def test_independent_features_keep_their_names():
    x, y = (NAMED.marginal(name).distributions[0] for name in "xy")
    same = bn.Problem({"one": bn.Independent([x, y]), "other": bn.Independent([y, x])})
    assert bn.bayes_error(same) == 0.5


@pytest.mark.parametrize(
    "rows", [[ROW], (ROW,), [ROW, ROW[::-1]], (dict(ROW),), [namedtuple("Row", "y x")(12, 0)]]
)
def test_labelled_rows_are_matched(rows):
    np.testing.assert_allclose(NAMED.posterior(rows), [AT_B] * len(rows))


def test_numbered_columns_in_another_order_need_named_features():
    x = pd.DataFrame([[0, 12]]).iloc[:, ::-1]
    np.testing.assert_allclose(bn.Problem(CLASSES, features=[0, 1]).posterior(x), [AT_B])
    with pytest.raises(ValueError, match="may be the positions of the features"):
        bn.Problem(CLASSES).posterior(x)


def test_a_rule_has_its_loss_in_the_order_of_the_posteriors():
    rule = bn.minimum_risk(NAMED, bn.Loss([[0, 1], [10, 0]], rows="action", classes=["b", "a"]))
    risks = bn.conditional_risk(NAMED.posterior(ROW), rule.loss)
    assert dict(zip(rule.actions, risks)) == pytest.approx({"b": AT_B[0], "a": 10 * AT_B[1]})


B_THEN_A = bn.Loss([[0, 1], [10, 0]], rows="action", classes=["b", "a"])
SWAPPED = bn.Problem({"b": CLASSES["b"], "a": CLASSES["a"]})
MANY = np.tile([0.0, 12.0], (200_000, 1))  # more than one block


@pytest.mark.parametrize(
    "result",
    [
        lambda: NAMED.priors,
        lambda: pickle.loads(pickle.dumps(NAMED)).priors,
        lambda: NAMED.posterior(ROW),
        lambda: NAMED.posterior(MANY[:2])[1],
        lambda: NAMED.posterior(MANY)[-1],
        lambda: NAMED.posterior(MANY[:3])[np.array([True, False, True])][0],
        lambda: NAMED.posterior(MANY[:3])[[2, 0], :].mean(axis=0),
        lambda: NAMED.posterior(ROW).copy().round(9).astype(np.float32),
        lambda: np.vstack([NAMED.posterior(ROW), NAMED.priors])[1],
        lambda: np.exp(NAMED.log_posterior(ROW)),
        lambda: (joint := NAMED.priors * NAMED.density(ROW)) / joint.sum(),
        lambda: pickle.loads(pickle.dumps(NAMED.posterior(ROW))),
        lambda: [NAMED.posterior(ROW)],
        lambda: NAMED.posterior(MANY[:3])[np.where([True, False, True])][:, :2][0],
        lambda: bn.minimax(NAMED).least_favourable_priors,
        lambda: bn.posterior({"a": 0.9, "b": 0.1}, [0.2, 0.4]),
        lambda: bn.posterior([0.9, 0.1], {"a": 0.2, "b": 0.4}),
        lambda: bn.posterior([0.9, 0.1], NAMED.density(ROW)),
    ],
)
@pytest.mark.parametrize(
    "use",
    [
        lambda p: bn.conditional_risk(p, B_THEN_A),
        lambda p: bn.conditional_risk(p, bn.Loss(np.eye(2), rows="action", actions=["b", "a"])),
        lambda p: bn.posterior(p, {"b": 0.4, "a": 0.2}),
        lambda p: bn.posterior(p, SWAPPED.density([0, 12])),
        lambda p: bn.posterior({"b": 0.1, "a": 0.9}, p),
        SWAPPED.with_priors,
    ],
)
def test_a_result_is_not_read_in_another_order_of_its_classes(result, use):
    with pytest.raises(ValueError, match=r"order \['a', 'b'\]"):
        use(result())


def test_a_result_can_be_named_or_reordered():
    p = NAMED.posterior(MANY[:2])
    with pytest.raises(ValueError, match=r"put np.array\(...\) around it"):
        bn.conditional_risk(1 - p, B_THEN_A)
    frame = pd.DataFrame(p, columns=["a", "b"])
    reordered = [p[:, ::-1], p[:, [1, 0]], np.flip(p, 1), p.take([1, 0], 1), [q[::-1] for q in p]]
    for posterior in [np.array(1 - p), frame, frame[["b", "a"]].values, *reordered]:
        expected = [[AT_B[0], 10 * AT_B[1]]] * 2
        np.testing.assert_allclose(bn.conditional_risk(posterior, B_THEN_A), expected)


@pytest.mark.parametrize(
    "combine",
    [
        lambda p, q: p * q,
        lambda p, q: p @ q,
        lambda p, q: np.vstack([p, q]),
        lambda p, q: np.where(True, p, q),
        lambda p, q: bn.conditional_risk([p, q], bn.Loss(np.eye(2), rows="action")),
    ],
)
def test_arrays_in_two_orders_are_not_combined(combine):
    with pytest.raises(ValueError, match=r"order \['b', 'a'\], but .* order \['a', 'b'\]"):
        combine(NAMED.priors, SWAPPED.posterior([0, 12]))


@pytest.mark.parametrize("classes", [["B", "A"], ["b", "other"]])
def test_one_moved_class_shows_another_order(classes):
    with pytest.raises(ValueError, match=r"order \['a', 'b'\]"):
        bn.conditional_risk(NAMED.priors, bn.Loss(np.eye(2), rows="action", classes=classes))


def test_arithmetic_in_place_keeps_the_array():
    p = alias = NAMED.posterior(ROW)
    p *= 2
    assert p is alias


def test_a_list_of_priors_is_not_read_against_stated_categories():
    y = pd.Series(pd.Categorical(["ill", "ill", "well", "well", "well"], ["well", "ill"]))
    x = [0, 1, 3, 4, 6]
    with pytest.raises(ValueError, match=r"categories \['well', 'ill'\].*as a dict"):
        bn.fit_gaussians(x, y, priors=[0.8, 0.2])
    assert bn.fit_gaussians(x, y, priors={"well": 0.8, "ill": 0.2}).priors.tolist() == [0.2, 0.8]
    assert bn.fit_gaussians(x, y).priors.tolist() == [0.4, 0.6]


@pytest.mark.parametrize(
    "use",
    [
        lambda p: p,
        lambda p: p.T,
        lambda p: p.sum(),
        lambda p: p[0].max(),
        lambda p: p[0] @ p[1],
        lambda p: p.argmax(axis=1),
        lambda p: p[0, 1],
        lambda p: p[p > 0.5],
        lambda p: np.where(p > 0.5),
        lambda p: np.median(p[0]),
        lambda p: np.ma.masked_less(p, 0.5).sum(axis=0).tolist(),
        lambda p: pd.DataFrame(p).describe(),
        lambda p: pd.Series(p[0]).sort_values(),
    ],
)
def test_a_posterior_works_and_prints_like_any_array(use):
    p = NAMED.posterior([[0, 9], [0, 12], [1, 13]])
    assert repr(use(p)) == repr(use(np.array(p)))


def test_a_labelled_column_of_probabilities_is_not_read_by_position():
    column = pd.DataFrame([0.2, 0.8], index=["b", "a"])
    for call in (bn.Categorical, NAMED.with_priors, lambda p: bn.posterior(p, {"a": 1, "b": 2})):
        with pytest.raises(ValueError, match="shape|unknown name"):
            call(column)


def test_labelled_rows_of_numbers_are_matched():
    rows = [pd.Series({"b": 0.4, "a": 0.2}), pd.Series({"a": 0.2, "b": 0.4})]
    np.testing.assert_allclose(bn.posterior({"a": 0.9, "b": 0.1}, rows) * 11, [[9, 2]] * 2)
    loss = bn.Loss([pd.Series({"a": 0, "b": 1}), pd.Series({"b": 0, "a": 10})], rows="action")
    assert (loss.classes, loss.table.tolist()) == (("a", "b"), [[0, 1], [10, 0]])


def test_numbered_classes_are_matched():
    priors = pd.Series([0.9, 0.1])
    np.testing.assert_allclose(bn.posterior(priors, {1: 0.4, 0: 0.2}) * 11, [9, 2])
    loss = bn.Loss([[0, 1], [10, 0]], rows="action", classes=[1, 0])
    np.testing.assert_allclose(bn.conditional_risk(priors, loss), [0.9, 1])


UP, DOWN = pd.Series([0.1, 0.2], index=[0, 1]), pd.Series([0.2, 0.1], index=[1, 0])
NUMBERED = pd.DataFrame([[0, 1], [10, 0]], index=[0, 1], columns=[0, 1])
ONE_THEN_ZERO = bn.Problem({1: CLASSES["a"], 0: CLASSES["b"]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NAMED.posterior({"x": UP, "y": DOWN}), "labels differ"),
        (lambda: bn.posterior({"a": 0.5, "b": 0.5}, {"a": UP, "b": DOWN}), "labels differ"),
        (lambda: NAMED.marginal("y").posterior(pd.Series({"x": 11})), "no label 'y'"),
        (lambda: bn.linear_rule(bn.Problem(CLASSES), {"y": 1, "x": 0}, 0), "features have none"),
        (lambda: bn.minimum_risk(ONE_THEN_ZERO, bn.Loss(NUMBERED, rows="action")), "classes="),
        (lambda: bn.Loss(NUMBERED, rows="action", classes=[1, 0]), "classes="),
        (lambda: bn.Problem({"a": stats.dirichlet([2, 3]), "b": CLASSES["b"]}), "simplex"),
    ],
)
def test_what_cannot_be_matched_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


# As pandas makes it from an array, or from a file with no header.
PLAIN = pd.DataFrame([[0, 5], [1, 3], [2, 6], [3, 4], [10, 5], [11, 7], [12, 4], [14, 6.0]])
SIDES = [0, 0, 0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize("fit", [bn.fit_gaussians, bn.fit_naive_bayes])
def test_a_column_whose_name_is_a_number_is_a_column(fit):
    for problem in (fit(PLAIN[0], SIDES), fit(PLAIN, SIDES).marginal([0])):
        rule = bn.minimum_error(problem)
        assert rule.decide(PLAIN[0]).tolist() == rule.decide(PLAIN).tolist() == SIDES
        assert rule.decide(PLAIN[[0]].iloc[5]).tolist() == [1]
        with pytest.raises(ValueError, match="the Series 1, but the feature is 0"):
            rule.decide(PLAIN[1])


@pytest.mark.parametrize("fit", [bn.fit_gaussians, bn.fit_naive_bayes])
def test_numbered_features_in_another_order_are_matched(fit):
    problem = fit(PLAIN, SIDES)
    turned = bn.minimum_error(problem.marginal([1, 0]))
    assert turned.decide(PLAIN).tolist() == turned.decide(PLAIN[[1, 0]]).tolist() == SIDES
    for classes in (problem, fit(PLAIN.to_numpy(), SIDES)):
        assert bn.linear_rule(classes, pd.Series({1: 0, 0: 1}), -6).weights.tolist() == [1, 0]


@pytest.mark.parametrize("mean", [pd.Series([0, 10]), [0, 10]])
@pytest.mark.parametrize("step", [1, -1])
def test_a_numbered_mean_is_matched_with_one_in_order(mean, step):
    classes = [bn.Gaussian(mean, sd=1), bn.Gaussian(pd.Series({1: 10, 0: 0}), sd=1)]
    assert bn.bayes_error(bn.Problem(dict(zip("ab", classes[::step])))) == 0.5


def test_a_numbered_spread_follows_the_mean():
    gaussian = bn.Gaussian(pd.Series([0, 10]), sd=pd.Series({1: 2, 0: 1}))
    assert (gaussian.mean.tolist(), gaussian.sd.tolist()) == ([0, 10], [1, 2])


@pytest.mark.parametrize(
    ("fit", "X"),
    [
        (bn.fit_naive_bayes, dict(PLAIN)),
        (bn.fit_naive_bayes, [row for _, row in PLAIN.iterrows()]),
        (bn.fit_gaussians, [row for _, row in PLAIN.iterrows()]),
    ],
)
def test_rows_keep_their_labels_outside_a_data_frame(fit, X):
    assert fit(X, pd.Series(SIDES)).distributions[0].mean.tolist() == [1.5, 4.5]
    with pytest.raises(ValueError, match="same row labels in different orders"):
        fit(X, pd.Series(SIDES)[::-1])


def test_outcomes_that_differ_only_in_case_are_refused_unless_a_class_lists_both():
    with pytest.raises(ValueError, match="'Green' and 'green' differ only in case"):
        bn.Problem({k: bn.Categorical({k: 0.5, "black": 0.5}) for k in ("green", "Green")})
    genes = {k: bn.Categorical({k: 0.5, "Aa": 0.5}) for k in ("AA", "aa")}
    assert bn.bayes_error(bn.Problem(genes)) == 0.25


def test_equal_outcomes_are_one_outcome_whatever_their_type():
    plain = bn.Categorical({("H", 1): 0.5, ("H", 2): 0.5})
    from_numpy = bn.Categorical({(np.str_("H"), k): 0.5 for k in np.arange(1, 3)})
    assert bn.bayes_error(bn.Problem({"a": plain, "b": from_numpy})) == 0.5


def test_a_numbered_covariance_follows_the_mean():
    gaussian = bn.Gaussian(pd.Series([1, 2], index=[1, 0]), cov=pd.DataFrame([[4, 1], [1, 9]]))
    assert gaussian.cov.tolist() == [[9, 1], [1, 4]]


def test_a_numbered_loss_is_matched_with_counted_classes():
    assert bn.confusion_table([0, 1], [1, 1]).risk(bn.Loss(NUMBERED, rows="action")) == 10 / 2


def test_a_row_from_itertuples_may_have_a_renamed_column():
    problem = bn.Problem(CLASSES, features=["my x", "y"])
    (row,) = pd.DataFrame({"my x": [0], "y": [12]}).itertuples(index=False)
    np.testing.assert_allclose(problem.posterior(row), AT_B)
