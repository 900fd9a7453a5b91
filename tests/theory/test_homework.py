"""The usual kinds of textbook exercise, typed as a student would type them."""

import re
from fractions import Fraction

import numpy as np
import pytest
from examples import BLOOD
from pytest import approx
from scipy import stats

import bayesnotes as bn


def remedy(call, **names):
    """Run the line that an error message offers."""
    with pytest.raises(ValueError) as refusal:
        call()
    return eval(re.search(r"write (.*)", str(refusal.value))[1], {"bn": bn, "np": np, **names})


def test_two_cauchy_classes_have_one_cut():
    problem = bn.Problem({"w1": stats.cauchy(3, 1), "w2": stats.cauchy(5, 1)})
    for rule in (bn.minimum_error(problem), bn.minimax(problem)):
        assert rule.regions() == [(-np.inf, approx(4), "w1"), (approx(4), np.inf, "w2")]
        assert rule.decide([-1e14, 3.9, 4, 4.1, 1e14]).tolist() == ["w1"] * 3 + ["w2"] * 2
        assert bn.evaluate(rule, problem).error == approx(0.5 - np.arctan(1) / np.pi, rel=1e-13)


@pytest.mark.parametrize("freedom", [0.5, 2, 3, 10])
def test_other_heavy_tails_have_one_cut_too(freedom):
    classes = {k: stats.t(freedom, k) for k in (1, 2, 4)}
    two = bn.Problem({k: classes[k] for k in (1, 2)})
    assert not bn.minimax(two).randomised
    assert [region.action for region in bn.minimax(two).regions()] == [1, 2]
    assert [region.action for region in bn.minimum_error(bn.Problem(classes)).regions()] == [
        1,
        2,
        4,
    ]


def test_regions_lie_within_the_support():
    problem = bn.Problem({1: stats.expon(scale=1), 2: stats.expon(scale=2)})
    cut = approx(2 * np.log(2), rel=1e-13)
    assert bn.minimum_error(problem).regions() == [(0, cut, 1), (cut, np.inf, 2)]


def test_triangular_classes():
    problem = bn.Problem({1: stats.triang(0.5, 0, 2), 2: stats.triang(0.5, 1, 2)}, [2 / 3, 1 / 3])
    assert bn.minimum_error(problem).regions() == [(0, approx(5 / 3), 1), (approx(5 / 3), 3, 2)]
    assert bn.bayes_error(problem) == approx(1 / 9, rel=1e-12)


def test_means_and_points_written_as_columns():
    mean, cov = np.array([[1], [2], [2]]), [[1, 0, 0], [0, 5, 2], [0, 2, 5]]
    x = np.array([[0.5], [0], [1]])
    assert bn.Gaussian(mean, cov=cov).mahalanobis(x) == approx(np.sqrt(1 / 4 + 17 / 21))


def test_a_correlated_pair_is_decided_by_mahalanobis_distance():
    cov = [[1.1, 0.3], [0.3, 1.9]]
    problem = bn.Problem({1: bn.Gaussian([0, 0], cov=cov), 2: bn.Gaussian([3, 3], cov=cov)})
    assert [g.mahalanobis([1, 2.2]) ** 2 for g in problem.distributions] == approx([2.952, 3.672])
    rule = bn.minimum_error(problem)
    assert rule.decide([1, 2.2]) == 1 and not rule.boundary().quadratic.any()


def test_a_parabola_between_two_gaussians():
    first, second = (
        bn.Gaussian([3, 6], cov=np.diag([1 / 2, 2])),
        bn.Gaussian([3, -2], cov=2 * np.eye(2)),
    )
    problem = bn.Problem({1: first, 2: second})
    g = bn.minimum_error(problem).boundary()
    x2 = -np.array([g.constant, g.linear[0], g.quadratic[0, 0]]) / g.linear[1]
    assert x2 == approx([3.514213, -1.125, 0.1875], abs=5e-7)
    assert bn.chernoff_bound(problem, 0.5) == approx(np.exp(-4 - np.log(1.25) / 2) / 2)


def test_fruit_in_boxes():
    boxes = {
        "red": bn.Categorical({"apple": 3 / 10, "orange": 4 / 10, "lime": 3 / 10}),
        "blue": bn.Categorical({"apple": Fraction(1, 2), "orange": Fraction(1, 2)}),
        "green": bn.Categorical({"apple": 3 / 10, "orange": 3 / 10, "lime": 4 / 10}),
    }
    problem = bn.Problem(boxes, priors={"red": 0.2, "blue": 0.2, "green": 0.6})
    assert problem.density("apple") @ problem.priors == approx(0.34)
    assert problem.posterior("orange")[2] == approx(0.5)


def test_rejection_among_three_classes():
    problem = bn.Problem({k: bn.Gaussian(2 * k, sd=1) for k in (1, 2, 3)})
    table = [[0, 1, 1], [1, 0, 1], [1, 1, 0], [0.25] * 3]
    rule = bn.minimum_risk(problem, bn.Loss(table, rows="action", actions=[1, 2, 3, "reject"]))
    assert [region.action for region in rule.regions()] == [1, "reject", 2, "reject", 3]
    joint = stats.norm([[2], [4], [6]]).pdf([region.upper for region in rule.regions()[:-1]])
    assert joint.max(axis=0) / joint.sum(axis=0) == approx(0.75, rel=1e-13)


def test_rounded_priors_get_a_line_that_works():
    classes = {k: bn.Gaussian(k, sd=1) for k in range(3)}
    priors = remedy(lambda: bn.Problem(classes, [0.333] * 3))
    assert bn.Problem(classes, priors).priors == approx(1 / 3)


def test_a_third_class_with_prior_zero_gets_a_line_that_works():
    problem = bn.Problem({k: bn.Gaussian(2 * k, sd=1) for k in range(3)}, [0.5, 0, 0.5])
    two = remedy(lambda: bn.chernoff_bound(problem), problem=problem)
    assert bn.chernoff_bound(two) == approx(np.exp(-2) / 2)


def test_the_value_of_the_blood_count():
    loss = bn.Loss([[0, 1], [100, 0]], rows="action", classes=["ill", "healthy"])
    without = bn.conditional_risk(BLOOD.priors, loss).min()
    assert without - bn.evaluate(bn.minimum_risk(BLOOD, loss), BLOOD).risk == approx(
        0.348932, abs=5e-7
    )


def test_a_joint_table_with_pairs_as_outcomes():
    same = bn.Categorical({(0, 0): 0.4, (0, 1): 0.1, (1, 0): 0.1, (1, 1): 0.4})
    different = bn.Categorical({(0, 0): 0.1, (0, 1): 0.3, (1, 0): 0.4, (1, 1): 0.2})
    problem = bn.Problem({"same": same, "different": different})
    assert problem.posterior((0, 0)).tolist() == pytest.approx([0.8, 0.2])
    assert bn.minimum_error(problem).decide([(0, 1), (1, 1)]).tolist() == ["different", "same"]
    assert bn.bayes_error(problem) == pytest.approx(0.25)


def test_a_boundary_beside_the_first_of_very_many_counts():
    # At the count 5 + k, the ratio is 1 / (p (k + 1)). It meets its threshold at k = 99.5.
    p, theta = 1e-6, 1e6 / 100.5
    one, two = stats.nbinom(1, p, loc=5), stats.nbinom(2, p, loc=5)
    problem = bn.Problem({"one": one, "two": two}, [1 / (1 + theta), theta / (1 + theta)])
    errors = bn.evaluate(bn.minimum_error(problem), problem).class_errors
    assert errors.tolist() == pytest.approx([one.sf(104), two.cdf(104)], rel=1e-9, abs=0)
