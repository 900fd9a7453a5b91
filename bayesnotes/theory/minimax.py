"""The minimax rule: the Bayes rule for the least favourable priors."""

from dataclasses import dataclass

import scipy

from bayesnotes._inputs.class_order import with_order
from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.roots import equalising_mixture

from .loss import Loss, named_loss
from .problem import Problem, require_problem
from .table import Table
from .threshold_search import ThresholdSearch
from .thresholds import FIRST, SECOND, RatioRule


@dataclass(frozen=True, eq=False, repr=False)
class MinimaxRule(RatioRule):
    """A likelihood-ratio rule whose largest risk, over all priors, is as small as possible.

    Attributes
    ----------
    least_favourable_priors : array
        The priors at which the Bayes risk is largest. The rule is their Bayes rule.

    Examples
    --------
    >>> problem = bn.Problem({"a": bn.Gaussian(-1, sd=1), "b": bn.Gaussian(1, sd=1)})
    >>> bn.minimax(problem).least_favourable_priors
    array([0.5, 0.5])
    """

    least_favourable_priors: Array

    def _table(self) -> Table:
        table, pairs = super()._table(), zip(self.problem.classes, self.least_favourable_priors)
        priors = "least favourable priors: " + ", ".join(f"{c} {p:.6g}" for c, p in pairs)
        table.note = "; ".join(filter(None, [priors, table.note]))
        return table


def minimax(problem: Problem, loss: Loss | None = None) -> MinimaxRule:
    """The rule whose largest risk, over all priors, is as small as possible.

    A rule with the class risks R1 and R2 has the risk P R1 + (1 - P) R2, a line in the prior P.
    The minimax rule is the Bayes rule that is an equaliser: R1 = R2. If no Bayes rule is an
    equaliser, it is the one that comes nearest.

    Parameters
    ----------
    problem : Problem
        Two classes. Their priors play no part.
    loss : Loss, optional
        By default, each error costs 1.

    Returns
    -------
    MinimaxRule

    Examples
    --------
    >>> classes = {"ill": bn.Gaussian(2000, sd=1000), "healthy": bn.Gaussian(7000, sd=3000)}
    >>> blood = bn.Problem(classes)
    >>> rule = bn.minimax(blood)
    >>> bn.evaluate(rule, blood).class_errors.round(6), rule.least_favourable_priors.round(6)
    (array([0.102639, 0.102639]), array([0.265359, 0.734641]))
    """
    loss = named_loss(loss, require_problem(problem, "minimax").classes)
    search = ThresholdSearch(problem, loss)
    losses = loss.table - (search.actions @ loss.table).min()  # a constant changes no decision

    # 1. Write the two class risks as functions of the threshold theta.
    #    Where the likelihood ratio equals theta, count it as above with probability `above`.
    def class_risks(log_theta: float, above: float) -> tuple[float, float]:
        at_tie = above, 1 - above
        R1 = search.action_probabilities(FIRST, log_theta, at_tie) @ losses[:, FIRST]
        R2 = search.action_probabilities(SECOND, log_theta, at_tie) @ losses[:, SECOND]
        return float(R1), float(R2)

    # 2. Solve R1 = R2. The priors whose Bayes rule has this threshold are the least favourable.
    log_theta = search.where_equal(class_risks)
    log_odds = search.log_prior_odds(log_theta)
    priors = scipy.special.expit([log_odds, -log_odds])

    # 3. Randomise at a tie. If R1 - R2 jumps past 0 here, mix the rules on the two sides.
    at_tie = equalising_mixture(class_risks(log_theta, above=1), class_risks(log_theta, above=0))
    rule = search.rule("Minimax", log_theta, at_tie)
    return MinimaxRule(**vars(rule), least_favourable_priors=with_order(priors, problem.classes))
