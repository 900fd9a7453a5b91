"""Shapes, names, ties, immutability, bad input and imports."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from examples import BLOOD, pair, random_gaussians
from pytest import approx
from scipy import stats

import bayesnotes as bn

pytestmark = pytest.mark.filterwarnings("error")

PLANE = random_gaussians(np.random.default_rng(0), 2)
THREE = random_gaussians(np.random.default_rng(0), 2, classes=3)
COINS = pair(bn.Categorical([0.5, 0.5, 0]), bn.Categorical([0.2, 0.8, 0]))
MISS = bn.Loss([[0, 1], [100, 0]], rows="action", classes=["ill", "healthy"])


def test_one_observation_drops_the_first_axis():
    shapes = [BLOOD.posterior(x).shape for x in (1, [1], [1, 2, 3], [[1], [2], [3]], [])]
    assert shapes == [(2,), (1, 2), (3, 2), (3, 2), (0, 2)]
    assert [THREE.posterior(x).shape for x in ([1, 2], [[1, 2]])] == [(3,), (1, 3)]
    assert type(bn.minimum_error(THREE).decide([1, 2])) is str


def test_priors_and_losses_go_by_name():
    assert BLOOD.with_priors({"healthy": 0.995, "ill": 0.005}).priors.tolist() == [0.005, 0.995]
    names, table = ["healthy", "ill"], [[0, 100], [1, 0]]
    for loss in (
        bn.Loss(table, rows="action", classes=names),
        bn.Loss(np.transpose(table), rows="class", classes=names),
        bn.Loss(pd.DataFrame(table, names, names), rows="action"),
    ):
        rule = bn.minimum_risk(BLOOD, loss)
        assert rule.threshold == approx(1.99)
        assert rule.decide(3100) == "ill"
        assert "loss if ill" in repr(rule)


def test_evaluate_uses_the_given_loss_or_the_rules_own_or_else_zero_one():
    rule, plain = bn.minimum_risk(BLOOD, MISS), bn.minimax(BLOOD)
    own, given = bn.evaluate(rule, BLOOD), bn.evaluate(plain, BLOOD, MISS)
    for result in (own, given):
        assert result.risk == approx(result.class_errors @ [0.5, 0.995])
    result = bn.evaluate(bn.neyman_pearson(BLOOD, {"ill": 0.1}), BLOOD)
    assert result.risk == approx(result.error)


@pytest.mark.parametrize("classes", [2, 3])
def test_ties_go_to_the_earlier_action(classes):
    kinds = {k: bn.Categorical([p, 1 - p]) for k, p in zip("abc"[:classes], (0.3, 0.1, 0.05))}
    problem = bn.Problem(kinds, [0.25, 0.75, 0][:classes])
    assert bn.minimum_error(problem).decide(0) == "a"
    backwards = bn.Loss(
        1 - np.eye(classes)[1::-1], rows="action", actions=["b", "a"], classes=list(kinds)
    )
    assert bn.minimum_risk(problem, backwards).decide(0) == "b"


def test_the_threshold_is_first_over_second_whichever_class_is_limited():
    problem = pair(bn.Gaussian(0, sd=1), bn.Gaussian(1, sd=1))
    log_threshold = stats.norm.isf(0.05) - 0.5
    assert bn.neyman_pearson(problem, {"a": 0.05}).threshold == approx(np.exp(-log_threshold))
    assert bn.neyman_pearson(problem, {"b": 0.05}).threshold == approx(np.exp(log_threshold))
    backwards = bn.Loss([[1, 0], [0, 1]], rows="action", actions=["b", "a"], classes=["a", "b"])
    assert bn.minimum_risk(problem.with_priors([1, 0]), backwards).threshold == 0


def test_a_linear_rule_takes_the_first_class_on_its_boundary():
    rule = bn.linear_rule(PLANE, [0, 4], -8)
    assert (*rule.weights, rule.bias) == (0, 1, -2)
    assert list(rule.decide([[0, 1], [0, 2], [0, 3]])) == ["a", "a", "b"]


def test_a_randomised_rule_tosses_as_it_says():
    rule = bn.neyman_pearson(COINS, {"a": 0.1})
    assert np.mean(rule.decide(np.ones(10_000), rng=0) == "b") == approx(0.2, abs=0.016)


def test_rounding_and_units_are_no_grounds_for_refusal():
    assert bn.Gaussian([0, 0], cov=[[1e-12, 0.5], [0.5, 1e12]]).sd == approx([1e-6, 1e6])
    cov = bn.Gaussian([0, 0], cov=[[1, 0.1 + 0.2], [0.3, 1]]).cov
    assert cov[0, 1] == cov[1, 0]
    assert bn.posterior([0.1] * 10, [1] * 10) == approx([0.1] * 10)


def test_inputs_are_neither_changed_nor_kept():
    mean, cov, priors, likelihoods = np.zeros(2), np.eye(2), np.array([1.0, 0]), np.ones(2)
    problem = bn.Problem({k: bn.Gaussian(mean, cov=cov) for k in "ab"}, priors)
    loss = bn.Loss(cov, rows="action")
    bn.posterior(priors, likelihoods)
    assert likelihoods.tolist() == [1, 1]
    mean[0] = cov[0, 0] = priors[0] = 7
    kind = problem.distributions[0]
    assert (kind.mean[0], kind.cov[0, 0], problem.priors[0], loss.table[0, 0]) == (0, 1, 1, 1)


@pytest.mark.parametrize(
    ("value", "field"),
    [
        (PLANE.distributions[0], "cov"),
        (pair(stats.t(3), stats.expon(scale=2)), "priors"),
        (MISS, "table"),
        (bn.minimax(BLOOD), "least_favourable_priors"),
        (bn.best_linear(PLANE), "weights"),
        (bn.evaluate(bn.minimum_error(BLOOD), BLOOD), "confusion"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_are_immutable_and_can_be_pickled(value, field):
    assert repr(pickle.loads(pickle.dumps(value))) == repr(value)
    for each in (value, copy.deepcopy(value)):
        with pytest.raises(ValueError, match="read-only"):
            getattr(each, field)[0] = 0
    with pytest.raises(AttributeError, match="cannot assign"):
        setattr(value, field, None)
    with pytest.raises(AttributeError, match="cannot delete"):
        delattr(value, field)


@pytest.mark.parametrize("problem", [BLOOD, pair(stats.t(3), stats.t(3, 1))])
def test_a_pickled_rule_scores_as_before(problem):
    rule = bn.neyman_pearson(problem, {problem.classes[1]: 1e-12})
    regions, twin = rule.regions(), pickle.loads(pickle.dumps(rule))
    assert twin.regions() == regions
    assert (bn.evaluate(twin, problem).confusion == bn.evaluate(rule, problem).confusion).all()


def named(*actions):
    return bn.Loss(np.eye(len(actions), 2), rows="action", actions=actions)


BAD_INPUT = {
    "priors cannot be negative": lambda: BLOOD.with_priors([-0.5, 1.5]),
    "priors must sum to 1, not 1.1": lambda: BLOOD.with_priors([0.5, 0.6]),
    "priors has 3 values": lambda: BLOOD.with_priors([0.5, 0.25, 0.25]),
    "priors must be finite.*NaN": lambda: BLOOD.with_priors([np.nan, 1]),
    "priors: unknown name 'sick'": lambda: BLOOD.with_priors({"sick": 0.5, "healthy": 0.5}),
    "cov is not symmetric": lambda: bn.Gaussian([0, 0], cov=[[1e-12, 0.5], [0, 1e12]]),
    "cov is not positive definite: a combination": lambda: bn.Gaussian(
        [0, 0], cov=[[1, 1], [1, 1]]
    ),
    "cov is not positive definite: a variance": lambda: bn.Gaussian(0, cov=-1),
    "cov must have shape": lambda: bn.Gaussian([0, 0], cov=[1, 2]),
    "cov must have variances from": lambda: bn.Gaussian(0, cov=1e308),
    "sd must be positive": lambda: bn.Gaussian(0, sd=0),
    "exactly one of sd": lambda: bn.Gaussian(0),
    "mean must be real numbers, not text": lambda: bn.Gaussian("1", sd=1),
    "mean must be numbers": lambda: bn.Gaussian(10**400, sd=1),
    "class 'a' must have valid parameters": lambda: pair(stats.gamma(-1), stats.expon()),
    "parameters of class 'a' must be real": lambda: pair(stats.expon("1"), stats.expon()),
    "classes: 'b' has 2 features": lambda: pair(stats.expon(), PLANE.distributions[0]),
    "classes: a feature is discrete": lambda: pair(stats.expon(), stats.poisson(1)),
    "x has shape": lambda: bn.minimum_error(PLANE).decide([1, 2, 3]),
    "x must be finite.*NaN": lambda: bn.minimax(BLOOD).decide(np.nan),
    "x must be finite.*infinite": lambda: bn.best_linear(PLANE).decide([0, np.inf]),
    "x = 2.0 is impossible under every class": lambda: COINS.posterior(2),
    "likelihoods: .* impossible under every class": lambda: bn.posterior([0.5, 0.5], [0, 0]),
    "rows must be 'action' or 'class'": lambda: bn.Loss([[0, 1], [1, 0]], rows="state"),
    "loss table must be finite": lambda: bn.Loss([[0, np.nan], [1, 0]], rows="action"),
    "loss covers 2 classes": lambda: bn.minimum_risk(THREE, named("x", "y")),
    "loss's classes: unknown name 'ill'": lambda: bn.minimum_risk(PLANE, MISS),
    "loss has 3 actions": lambda: bn.best_linear(PLANE, named("x", "y", "z")),
    "limit: unknown class 'sick'": lambda: bn.neyman_pearson(BLOOD, {"sick": 0.05}),
    "limit must be a number from 0 to 1": lambda: bn.neyman_pearson(BLOOD, {"ill": np.nan}),
    "limit must name one class": lambda: bn.neyman_pearson(BLOOD, 0.05),
    "3 classes, but neyman_pearson": lambda: bn.neyman_pearson(THREE, {"a": 0.05}),
    "3 classes, but minimax": lambda: bn.minimax(THREE),
    "3 classes, but best_linear": lambda: bn.best_linear(THREE),
    "best_linear needs Gaussian": lambda: bn.best_linear(COINS),
    "decide needs rng": lambda: bn.neyman_pearson(COINS, {"a": 1e-17}).decide(0),
    "problem's classes: unknown name 'ill'": lambda: bn.evaluate(bn.minimax(PLANE), BLOOD),
    "problem has 1 feature": lambda: bn.evaluate(bn.minimax(PLANE), COINS),
    "samples must be": lambda: bn.evaluate(bn.minimum_error(THREE), THREE, samples=10**12),
    "names a class": lambda: bn.evaluate(bn.minimum_risk(PLANE, named("x", "y")), PLANE).error,
}


@pytest.mark.parametrize("message", BAD_INPUT)
def test_bad_input(message):
    with pytest.raises(ValueError, match=message):
        BAD_INPUT[message]()


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, bayesnotes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "pandas"} & set(loaded)
