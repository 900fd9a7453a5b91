"""Distributions whose formula a student types, against SciPy's own family or a closed form."""

import math

import numpy as np
import pytest
import scipy
from numpy import exp, inf
from pytest import approx
from scipy import special, stats

import bayesnotes as bn


def pair(a, b, priors=None):
    return bn.Problem({"a": a, "b": b}, priors)


def typed(formula, base=stats.rv_continuous, **support):
    method = "_pdf" if base is stats.rv_continuous else "_pmf"
    return type("Typed", (base,), {method: lambda self, x: formula(x)})(**support)


class WithoutConstant(stats.rv_continuous):
    def _pdf(self, x):
        return np.exp(-x / 2)

    def _cdf(self, x):
        return 1 - np.exp(-x / 2)


class Ramp(stats.rv_continuous):
    def _pdf(self, x):
        return 2 * x

    def _cdf(self, x):
        return x**2


class MistypedRamp(Ramp):
    def _cdf(self, x):
        return x**3


class NewStyle:
    __make_distribution_version__ = "1.16.0"
    parameters = {"rate": (0, np.inf)}
    support = (0, np.inf)

    def pdf(self, x, rate):
        return np.exp(-rate * x)


@pytest.mark.parametrize(
    ("given", "total"),
    [
        (typed(lambda x: np.exp(-x / 2), a=0), "2"),
        (typed(lambda x: x / 4, a=0, b=2)(loc=1e6), "0.5"),
        (typed(lambda x: 2 * x), ".*"),
        (typed(lambda x: 4 * x - 1, a=0, b=1), "1.125"),
        (typed(lambda k: k / 5, stats.rv_discrete, a=1, b=4), "2"),
        (typed(lambda k: 0.5**k, stats.rv_discrete), "2"),
        (typed(lambda k: 0.25**k, stats.rv_discrete, a=1), "0.3333"),
        (WithoutConstant(a=0), "2"),
        (Ramp(a=0), ".*"),
        (Ramp(a=0, b=1.5), "2.25"),
    ],
)
def test_a_typed_density_must_have_total_one(given, total):
    with pytest.raises(ValueError, match=f"total probability of {total}, not 1"):
        bn.Problem({"a": given, "b": given})


@pytest.mark.parametrize(
    ("given", "same"),
    [
        (typed(lambda x: np.exp(-abs(x)) / 2), stats.laplace()),
        (typed(lambda x: 1 / np.pi / (1 + (x - 3) ** 2)), stats.cauchy(3)),
        (typed(lambda x: np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi))(1e6, 3), stats.norm(1e6, 3)),
        (typed(lambda x: np.exp(-2 * (x - 37) ** 2) / np.sqrt(np.pi / 2)), stats.norm(37, 0.5)),
        (typed(lambda x: np.exp(-x / 2e5) / 2e5, a=0), stats.expon(scale=2e5)),
        (typed(lambda x: np.where(abs(x - 11) < 1, 0.5, 0)), stats.uniform(10, 2)),
        (typed(lambda x: 0.5 / np.sqrt(x), a=0, b=1), stats.beta(0.5, 1)),
        (typed(lambda x: 2 / x**3, a=1), stats.pareto(2)),
    ],
)
def test_a_typed_density_has_the_errors_of_its_formula(given, same):
    low, middle, high = same.ppf([0.1, 0.5, 0.9])
    problem = bn.Problem({"typed": given, "far": stats.norm(high + 1e7, 1)})
    for cut in (low, middle, high, high + 1e6):
        errors = bn.evaluate(bn.linear_rule(problem, [1], -cut), problem).class_errors
        assert errors[0] == approx(same.sf(cut), rel=0, abs=1e-9)
    other = stats.norm(high, high - middle)
    ours, scipys = (bn.Problem({"a": one, "b": other}) for one in (given, same))
    assert bn.bayes_error(ours) == approx(bn.bayes_error(scipys), rel=1e-8)
    assert same.cdf(ours.sample(500, 0)[0]) == approx(same.cdf(scipys.sample(500, 0)[0]), abs=1e-5)


@pytest.mark.skipif(scipy.__version__ < "1.16", reason="SciPy takes such a class from 1.16 on")
def test_a_class_given_to_make_distribution():
    family = stats.make_distribution(NewStyle())
    with pytest.raises(ValueError, match="total probability of 2, not 1"):
        pair(family(rate=1), family(rate=0.5))
    assert bn.bayes_error(pair(family(rate=1), stats.expon(scale=2))) == approx(0.375, rel=1e-9)


def test_a_typed_density_may_be_moved_and_scaled():
    ramp = typed(lambda x: x / 2, a=0, b=2)(1e6, scale=0.5)
    assert bn.Problem({"a": ramp, "b": stats.uniform(1e6)}).posterior(1e6 + 0.25)[0] == approx(
        1 / 3
    )


def test_a_distribution_function_shows_where_a_narrow_peak_is():
    class Far(stats.rv_continuous):
        def _pdf(self, x):
            return stats.norm.pdf(x, 1e6)

        def _cdf(self, x):
            return stats.norm.cdf(x, 1e6)

    assert pair(Far(), stats.norm(1e6 + 2)).posterior(1e6 + 1) == approx([0.5, 0.5])


def test_scipys_own_family_is_trusted_in_make_distribution():
    pole = stats.make_distribution(stats.dgamma)(a=0.2)
    assert pair(pole, stats.dgamma(0.2)).posterior(1) == approx([0.5, 0.5])


class Laplace(stats.rv_continuous):
    def __init__(self, centre):
        super().__init__(name="mine")
        self.centre = centre

    def _pdf(self, x):
        return exp(-abs(x - self.centre)) / 2


class Poisson(stats.rv_discrete):
    rate = 3

    def _pmf(self, k):
        return exp(k * np.log(self.rate) - self.rate - special.gammaln(k + 1))


def test_parameters_that_are_stored_in_the_object_are_kept():
    second = Laplace(2)
    problem = pair(Laplace(0), second)
    second.centre = 5  # too late
    assert bn.bayes_error(problem) == approx(1 / (2 * math.e), rel=1e-9)
    five = Poisson()
    five.rate = 5
    expected = (stats.poisson.sf(3, 3) + stats.poisson.cdf(3, 5)) / 2
    assert bn.bayes_error(pair(Poisson(), five)) == approx(expected, rel=1e-12)


def test_a_heavy_discrete_tail_is_not_taken_for_a_wrong_constant():
    zipf = typed(lambda k: k**-1.2 / special.zeta(1.2), stats.rv_discrete, a=1)
    assert pair(zipf, stats.zipf(1.2)).posterior(7) == approx([0.5, 0.5])


def rice(amplitude):
    return typed(lambda x: x * exp(-(x**2 + amplitude**2) / 2) * special.i0(amplitude * x), a=0)


EXPONENTIAL = typed(lambda x: np.where(x >= 0, exp(-x), 0))
RAYLEIGH = typed(lambda x: np.where(x > 0, x * exp(-(x**2) / 2), 0))
TRIANGLE = typed(lambda x: np.maximum(0, 1 - abs(x)))


@pytest.mark.parametrize(
    ("ours", "scipys"),
    [
        # A factor underflows or overflows long before the density does.
        ((rice(0), rice(10)), (stats.rayleigh(), stats.rice(10))),
        ((rice(2), rice(3)), (stats.rice(2), stats.rice(3))),
        ((rice(0), rice(20)), (stats.rayleigh(), stats.rice(20))),
        ((typed(lambda x: x**19 * exp(-x) / special.gamma(20), a=0), stats.gamma(10)),
         (stats.gamma(20), stats.gamma(10))),
        ((typed(lambda x: exp(-x) / (1 + exp(-x)) ** 2), stats.laplace()),
         (stats.logistic(), stats.laplace())),
        # The support is written into the formula.
        ((EXPONENTIAL, EXPONENTIAL(scale=2)), (stats.expon(), stats.expon(scale=2))),
        ((RAYLEIGH, RAYLEIGH(scale=2)), (stats.rayleigh(), stats.rayleigh(scale=2))),
        ((TRIANGLE, TRIANGLE(0.7)), (stats.triang(0.5, -1, 2), stats.triang(0.5, -0.3, 2))),
    ],
)  # fmt: skip
def test_a_typed_density_has_the_regions_of_its_formula(ours, scipys):
    found, expected = (bn.minimum_error(pair(*classes)).regions() for classes in (ours, scipys))
    assert [region.action for region in found] == [region.action for region in expected]
    assert [r[:2] for r in found] == [approx(r[:2], rel=1e-9, abs=1e-12) for r in expected]


def test_a_zero_from_underflow_is_refused_and_a_true_zero_is_not():
    with pytest.raises(ValueError, match="too far out"):
        pair(rice(0), rice(10)).posterior(37.4)
    assert pair(TRIANGLE, bn.Gaussian(0, sd=0.1)).posterior(4).tolist() == [0, 1]


def test_densities_with_few_digits_make_no_regions():
    # Above 2, the ratio of these densities is 1/4 everywhere.
    regions = bn.minimax(pair(stats.pareto(2), stats.pareto(2, scale=2))).regions()
    assert regions == [(1, 2, "a"), (2, inf, "a or b")]


class OnlyCumulative(stats.rv_continuous):
    def _cdf(self, x):
        return 1 - exp(-x)


class Shifted(stats.rv_continuous):
    def _pdf(self, x, centre):
        return exp(-abs(x - centre)) / 2


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        (OnlyCumulative(a=0), "needs a method _pdf"),
        (Shifted()(0), "_argcheck"),
        (MistypedRamp(a=0, b=1), "not the integral"),
        (typed(lambda k: np.array([0.2, 0.8])[k], stats.rv_discrete, b=1), "Categorical"),
        (typed(lambda x: math.exp(-x), a=0), "np.exp for math.exp"),
        (typed(lambda x: x if x < 1 else 2 - x, a=0, b=2), "np.where for if"),
        (typed(lambda x: exp(-abs(x - 1e9)) / 2), "loc="),
    ],
)
def test_a_refusal_gives_the_remedy(given, remedy):
    with pytest.raises(ValueError, match=remedy):
        pair(given, stats.norm())


@pytest.mark.parametrize("reach", [20, 50, 1000])
def test_a_gaussian_with_uniform_outliers(reach):
    noisy = typed(lambda x: 0.9 * exp(-x * x / 2) / math.tau**0.5 + 0.05 / reach * (abs(x) < reach))
    # Below x = 1, the first class has the larger density, or the same one.
    below_one = 0.9 * special.ndtr(-1) + 0.05 * (reach - 1) / reach
    assert bn.bayes_error(pair(noisy, noisy(loc=2))) == approx(below_one, rel=1e-9)
    assert pair(noisy, stats.norm(2)).posterior(15)[0] == approx(1)


def test_a_parameter_that_scipy_forgets_is_refused():
    class Shifted(stats.rv_continuous):
        def __init__(self, centre=0, name=None, **others):
            super().__init__(name=name, **others)
            self.centre = centre

        def _pdf(self, x):
            return exp(-abs(x - self.centre)) / 2

    assert bn.bayes_error(pair(Shifted(0), Shifted(2))) == approx(exp(-1) / 2)
    with pytest.raises(ValueError, match="SciPy forgets centre"):
        pair(Shifted(0)(scale=2), Shifted(2)(scale=2))


@pytest.mark.parametrize(
    "formula", [lambda k: k**-1.5 / special.zeta(1.5), lambda k: 1e-5 * (1 - 1e-5) ** (k - 1)]
)
def test_a_slow_tail_does_not_hide_a_wrong_total(formula):
    right = typed(formula, stats.rv_discrete, a=1)
    assert pair(right, stats.randint(1, 3)).density(2)[0] == approx(formula(2))
    with pytest.raises(ValueError, match=r"total probability of 0\.8, not 1"):
        pair(typed(lambda k: 0.8 * formula(k), stats.rv_discrete, a=1), right)


@pytest.mark.skipif(scipy.__version__ < "1.16", reason="SciPy takes such a class from 1.16 on")
def test_a_moved_distribution_is_checked_too():
    family = stats.make_distribution(NewStyle())
    with pytest.raises(ValueError, match="total probability of 2, not 1"):
        pair(family(rate=1) + 1, family(rate=0.5) + 1)
    moved = pair(family(rate=1) + 1, 2 * family(rate=1) + 1)
    assert bn.bayes_error(moved) == approx(0.375, rel=1e-9)


def test_a_log_density_with_its_distribution_function():
    methods = {"_logpdf": lambda self, x: -x, "_cdf": lambda self, x: -np.expm1(-x)}
    decay = type("Decay", (stats.rv_continuous,), methods)(a=0)
    assert bn.bayes_error(pair(decay, decay(scale=2))) == approx(0.375, rel=1e-9)


def test_a_factorial_too_large_for_a_float_is_a_value_error():
    factorial = np.vectorize(lambda k: float(math.factorial(int(k))))
    with pytest.raises(ValueError, match="too large"):
        pair(typed(lambda k: exp(-1) / factorial(k), stats.rv_discrete), stats.poisson(2))
