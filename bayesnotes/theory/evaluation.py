"""Score any rule on any problem."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names
from bayesnotes._numerics.distribution import Distribution
from bayesnotes._numerics.integrals import MOST_SAMPLES, SAMPLES
from bayesnotes._numerics.points import standard_error

from .bayes import minimum_error
from .integration import cell_probabilities, quick_bayes_error
from .loss import Loss, named_loss, require_loss
from .problem import Problem, require_problem
from .rules import Rule
from .table import Table
from .value import Shown


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Shown):
    """How well a rule does on a problem.

    Attributes
    ----------
    classes, actions : tuple of names
    priors : array
    confusion : array
        P(action | class), with a row for each class and a column for each action.
    class_risks : array
        The mean loss in each class.
    risk : float
        The mean loss over all classes.
    rejected : float
        The probability of an action that is not the name of a class.
    standard_error, risk_standard_error : float
        Of `error` and of `risk`. They are 0.0 if the answer is exact. If the actions' names give
        no error rate, both belong to the risk.

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian(0, sd=1), "b": bn.Gaussian(2, sd=1)})
    >>> bn.evaluate(bn.minimum_error(problem), problem)
    true class  prior  decide a  decide b
    a           0.5    0.841345  0.158655
    b           0.5    0.158655  0.841345
    error 0.158655, risk 0.158655
    """

    classes: Names
    actions: Names
    priors: Array
    confusion: Array
    class_risks: Array
    risk: float
    rejected: float
    standard_error: float
    risk_standard_error: float
    _mistakes: Array  # 1 where the action is the name of another class

    @property
    def class_errors(self) -> Array:
        """P(error | class): for each class, the probability of deciding another class.

        Examples
        --------
        >>> problem = bn.Problem({"a": stats.uniform(0, 2), "b": stats.uniform(1, 4)})
        >>> bn.evaluate(bn.minimum_error(problem), problem).class_errors
        array([0.  , 0.25])
        """
        if not self._mistakes.any():
            raise ValueError(
                f"not every one of the actions {list(self.actions)} names a class, so there is no "
                f"error rate; use risk or confusion, or name the actions {list(self.classes)}"
            )
        return (self.confusion * self._mistakes).sum(axis=1)

    @property
    def error(self) -> float:
        """P(error) = sum of P(class) P(error | class). A rejection is not an error.

        Examples
        --------
        >>> problem = bn.Problem({"a": stats.uniform(0, 2), "b": stats.uniform(1, 4)})
        >>> bn.evaluate(bn.minimum_error(problem), problem).error
        0.125
        """
        return float(self.priors @ self.class_errors)

    def _table(self) -> Table:
        totals = {"error": self.error} if self._mistakes.any() else {}
        if set(self.actions) - set(self.classes) and totals:
            totals["rejected"] = self.rejected
        note = ", ".join(f"{k} {v:.6g}" for k, v in {**totals, "risk": self.risk}.items())
        note += f" (standard error {self.standard_error:.2g})" if self.standard_error else ""
        rows = ([name, p, *row] for name, p, row in zip(self.classes, self.priors, self.confusion))
        columns = ["true class", "prior", *(f"decide {action}" for action in self.actions)]
        return Table(columns, rows, note=note)


class Estimate(float):
    """A number with a `standard_error`, which is 0 if it is exact. A notebook shows any other."""

    standard_error = 0.0

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        if self.standard_error:
            printer.text(f"{self:.6g} (standard error {self.standard_error:.2g})")
        else:
            printer.pretty(float(self))


def evaluate(
    rule: Rule, problem: Problem, loss: Loss | None = None, *, samples: int = SAMPLES, seed: int = 0
) -> Evaluation:
    """The errors and the risk of a rule, when the data come from `problem`.

    The risk is R = sum over classes j and actions i of P(class j) P(action i | class j) lambda_ij.

    Parameters
    ----------
    rule : Rule
    problem : Problem
        It may differ from the rule's own problem. Classes and features are matched by name.
    loss : Loss, optional
        By default, the rule's own loss, or else 1 for each error.
    samples, seed : int, optional
        If no exact method applies, this many quasi-random points are drawn from each class.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> classes = {"ill": bn.Gaussian(2000, sd=1000), "healthy": bn.Gaussian(7000, sd=3000)}
    >>> blood = bn.Problem(classes, priors=[0.005, 0.995])
    >>> loss = bn.Loss([[0, 1], [100, 0]], rows="action", classes=["ill", "healthy"])
    >>> result = bn.evaluate(bn.minimum_risk(blood, loss), blood)
    >>> result.class_errors.round(6), round(result.risk, 6), result.standard_error
    (array([0.072326, 0.115482]), 0.151068, 0.0)
    """
    distributions, losses = _matched_classes(rule, problem), _matched_losses(rule, problem, loss)
    samples = checks.as_count("samples", samples, 256, MOST_SAMPLES)
    seed = checks.as_count("seed", seed)
    classes, actions, priors = problem.classes, rule.actions, problem.priors

    # 1. P(action | class) is the integral of p(x | class) over the region of that action.
    #    An exact method gives one table of these. Sampling gives several, and we take their mean.
    tables = _integrate_over_regions(rule, distributions, samples, seed)
    confusion = tables.mean(axis=0)

    # 2. The risk is the mean loss: first in each class, and then over the priors.
    class_risks = (confusion * losses).sum(axis=1)
    risk = float(priors @ class_risks)

    # 3. An action that names another class is an error. One that names no class is a rejection.
    names_a_class = np.array([action in classes for action in actions])
    wrong = names_a_class * np.array([[a != name for a in actions] for name in classes], float)
    rejected = float(priors @ confusion @ ~names_a_class)
    if set(classes) - set(actions) and set(actions) - {*classes, "reject"}:
        wrong *= 0  # no error rate: an action such as "treat" may stand for the class that has none

    # 4. The differences between sampled tables give the standard errors.
    risk_se = standard_error(tables, losses, priors, samples)
    error_se = standard_error(tables, wrong, priors, samples) if wrong.any() else risk_se
    return Evaluation(
        classes, actions, priors, confusion, class_risks, risk, rejected, error_se, risk_se, wrong
    )


def bayes_error(problem: Problem) -> Estimate:
    """The least error that any rule can have: 1 - the integral of max of P(class) p(x | class).

    It is exact wherever `evaluate` is. The answer is a float with a `standard_error`, which is 0
    unless it is sampled. It is refused if that is more than 10% of it.

    Parameters
    ----------
    problem : Problem

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian([1, 1], sd=1), "b": bn.Gaussian([5, 5], sd=1)})
    >>> round(bn.bayes_error(problem), 8)
    0.00233887
    """
    if error := quick_bayes_error(require_problem(problem).distributions, problem.priors):
        return Estimate(error)
    result = evaluate(minimum_error(problem), problem)
    error = Estimate(result.error)
    error.standard_error = result.standard_error
    if result.standard_error > 0.1 * error:
        raise ValueError(
            "problem: its Bayes error has no exact method and is too small to estimate by "
            f"sampling ({error:.1g}, standard error {result.standard_error:.1g}); "
            "use evaluate(minimum_error(problem), problem, samples=...)"
        )
    return error


def _integrate_over_regions(
    rule: Rule, classes: list[Distribution], samples: int, seed: int
) -> Array:
    """P(action | class), with shape (tables, classes, actions)."""
    integrals = cell_probabilities(rule._statistic, classes, samples, seed)
    rows = [integral.probabilities(rule._partition) @ rule._choices for integral in integrals]
    return np.stack(np.broadcast_arrays(*rows), axis=1)


def _matched_classes(rule: Rule, problem: Problem) -> list[Distribution]:
    """The problem's classes, with their features in the order that the rule expects."""
    checks.require_type("rule", rule, Rule, "a rule, such as minimum_error(problem)")
    design, classes = rule.problem, list(require_problem(problem).distributions)
    checks.positions("problem's classes", design.classes, problem.classes)
    if problem.dimension != design.dimension:
        raise ValueError(
            f"problem has {problem.dimension} feature(s), but the rule takes {design.dimension}"
        )
    if problem.features and design.features and problem.features != design.features:
        order = checks.positions("problem's features", design.features, problem.features)
        classes = [distribution._marginal(order) for distribution in classes]
    if classes[0]._codes.keys() != design.distributions[0]._codes.keys():
        raise ValueError("problem and the rule differ in which features have named outcomes")
    return classes


def _matched_losses(rule: Rule, problem: Problem, loss: Loss | None) -> Array:
    """The losses, with a row for each of the problem's classes and a column for each action."""
    given = require_loss(named_loss(rule.loss, problem.classes) if loss is None else loss)
    given.columns(problem.classes)  # it must have exactly these classes
    return given.select(rule.actions, problem.classes, problem.classes == rule.problem.classes)
