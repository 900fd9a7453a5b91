"""Linear rules, and the best of them for two Gaussian classes."""

from dataclasses import dataclass

import numpy as np
import scipy

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Values
from bayesnotes._inputs.features import as_weights
from bayesnotes._numerics.cells import Thresholds
from bayesnotes._numerics.distribution import normals
from bayesnotes._numerics.gaussian_pair import GaussianPair
from bayesnotes._numerics.hyperplane import best_direction, crossing

from .loss import Loss, NamedLoss, named_loss
from .problem import Problem, require_problem
from .rules import Rule
from .statistics import Projection
from .table import Table


@dataclass(frozen=True, eq=False, repr=False)
class LinearRule(Rule):
    """The first action where h(x) = weights @ x + bias <= 0, and otherwise the second.

    Attributes
    ----------
    weights : array of shape (d,)
        They have length 1. For a rule that always takes one action, they are 0.
    bias : float

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian([0, 0], sd=1), "b": bn.Gaussian([3, 4], sd=1)})
    >>> bn.linear_rule(problem, [3, 4], -12.5).weights
    array([0.6, 0.8])
    """

    weights: Array
    bias: float

    def _coefficients(self) -> tuple[Array, Array, float]:
        return np.zeros((len(self.weights),) * 2), 0 - self.weights, 0 - self.bias

    def _table(self) -> Table:
        features = self.problem.features or [f"x{i + 1}" for i in range(len(self.weights))]
        rows = [*zip(features, self.weights), ("bias", self.bias)]
        title = "{}: {} where weights @ x + bias <= 0, otherwise {}"
        return Table(["term", "value"], rows, title=title.format(self.name, *self.actions))


def linear_rule(problem: Problem, weights: Values, bias: float) -> LinearRule:
    """Choose the first class where h(x) = weights @ x + bias <= 0.

    Parameters
    ----------
    problem : Problem
        Two classes.
    weights : vector, dict or Series
        Labels are matched to the problem's features.
    bias : float

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian([0, 0], sd=1), "b": bn.Gaussian([2, 0], sd=1)})
    >>> round(bn.evaluate(bn.linear_rule(problem, [1, 0], -1), problem).error, 6)
    0.158655
    """
    if require_problem(problem, "a linear rule")._reader.codes:
        raise ValueError("problem: a linear rule needs numbers, but a feature has named outcomes")
    weights = as_weights(weights, problem.features, problem.dimension)
    bias = checks.as_number("bias", np.squeeze(checks.as_real("bias", bias)), -1e300, 1e300)
    return _normalised(problem, None, weights, bias)


@np.errstate(invalid="ignore")  # in some directions, the densities do not cross
def best_linear(problem: Problem, loss: Loss | None = None) -> LinearRule:
    """The linear rule with the least risk, for two Gaussian classes.

    In each class, h(x) = v @ x + v0 is normal. Let the mean of h in class i lie z_i standard
    deviations from 0, on the correct side. Then the risk is

        c_1 Phi(-z_1) + c_2 Phi(-z_2) + a constant,

    where c_i is the prior of class i, times the extra loss of an error in that class.

    Parameters
    ----------
    problem : Problem
        Two Gaussian classes.
    loss : Loss, optional
        Two actions. By default, each error costs 1.

    Returns
    -------
    LinearRule
        If no hyperplane is better than always taking one action, its weights are 0.

    Examples
    --------
    >>> classes = {"a": bn.Gaussian([0, 0], sd=1), "b": bn.Gaussian([1, 1], sd=[2, 3])}
    >>> problem = bn.Problem(classes, priors=[0.9, 0.1])
    >>> round(bn.evaluate(bn.best_linear(problem), problem).error, 7)
    0.0713035
    """
    gaussians = normals(require_problem(problem, "best_linear").distributions)
    if not gaussians:
        raise ValueError("problem: best_linear needs Gaussian classes")
    loss = _two_actions(loss, problem)
    (lambda_11, lambda_12), (lambda_21, lambda_22) = loss.table
    c1, c2 = problem.priors * [lambda_21 - lambda_11, lambda_12 - lambda_22]
    if min(c1, c2) <= 0 <= max(c1, c2):  # one action is at least as good in both classes
        return _one_action(problem, loss, first=c1 >= c2)
    log_c, log_Phi = np.log(np.abs([c1, c2])), scipy.special.log_ndtr

    # 1. Diagonalise both covariances together. The classes become N(0, I) and N(m, diag(d)).
    pair = GaussianPair(*gaussians)

    # 2. Along a direction v, they are N(0, 1) and N(mean, variance). The best cut is where their
    #    weighted densities cross. The risk comes from the two tails beyond the cut.
    def cut_and_log_risk(v: Array) -> tuple[Array, Array]:
        mean, variance = v @ pair.mean, v**2 @ pair.variances
        cut = crossing(mean, variance, log_c)
        z1, z2 = cut, (mean - cut) / np.sqrt(variance)
        return cut, np.logaddexp(log_c[0] + log_Phi(-z1), log_c[1] + log_Phi(-z2))

    # 3. The best direction is inv(s cov1 + (1 - s) cov2) (mean2 - mean1) for some s, which in
    #    these coordinates is v = m / (s + (1 - s) d).
    #    Try the whole sweep, because the risk can have several local minima.
    v = best_direction(pair.mean, pair.variances, lambda v: cut_and_log_risk(v)[1])
    cut, log_risk = cut_and_log_risk(v)

    # 4. Always taking one action may be as good. If not, return to the original coordinates.
    if not log_risk < log_c.min() - 1e-13:
        return _one_action(problem, loss, first=c1 >= c2)
    weights = v @ pair.transform
    bias = -(cut + weights @ pair.first.mean)
    side = np.sign(c1)  # -1 if the loss rewards errors
    return _normalised(problem, loss, side * weights, side * bias)


def _one_action(problem: Problem, loss: NamedLoss, first: bool) -> LinearRule:
    return _normalised(problem, loss, np.zeros(problem.dimension), -1.0 if first else 1.0)


def _two_actions(loss: Loss | None, problem: Problem) -> NamedLoss:
    loss = named_loss(loss, problem.classes)
    if len(loss.actions) != 2:
        raise ValueError(f"loss has {len(loss.actions)} actions, but a linear rule has two")
    if loss.actions == problem.classes[::-1]:
        return NamedLoss(loss.table[::-1], problem.classes, problem.classes)
    return loss


def _normalised(
    problem: Problem, loss: NamedLoss | None, weights: Array, bias: float
) -> LinearRule:
    length = scipy.linalg.norm(weights)
    weights, bias = (weights / length, bias / length) if length else (weights, np.sign(bias))
    h, at_zero = Projection(problem, weights, float(bias)), Thresholds(np.zeros(1), 0.0)
    return LinearRule(
        "Linear rule", problem, loss, h, at_zero, np.eye(2)[[0, 0, 1]], weights, h.bias
    )
