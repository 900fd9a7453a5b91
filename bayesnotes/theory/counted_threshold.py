"""Choose a threshold for any model's scores, by counting errors on labelled cases."""

import math
from collections.abc import Hashable, Mapping

import numpy as np
import scipy
from numpy.typing import ArrayLike

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names
from bayesnotes._inputs.labels import are_numbered, scores_by_class

from .loss import Loss, require_loss
from .roc import counts_at_thresholds


def choose_threshold(
    truth: ArrayLike,
    scores: ArrayLike,
    positive: Hashable,
    loss: Loss | None = None,
    limit: Mapping[Hashable, float] | None = None,
    confidence: float | None = None,
) -> float:
    """The best threshold t for the rule: decide `positive` where score >= t.

    Count the misses and the false alarms at every threshold. With neither `loss` nor `limit`,
    choose the t with the fewest errors. Use cases that the model was not trained on.

    Parameters
    ----------
    truth, scores : list, array or Series
        The true class and the score of each case, in two classes. Two Series must have the same
        index.
    positive : hashable
        The class that larger scores favour.
    loss : Loss, optional
        Choose the t with the least total loss. Give the loss ``classes=``, unless the classes are
        1 and 2. Its actions are the two classes.
    limit : dict, optional
        ``{name: epsilon_0}`` keeps the counted error in that class at most epsilon_0. Among
        those thresholds, choose the fewest errors in the other class, or the least `loss`.
    confidence : float, optional
        Keep the *true* error within `limit`, with at least this probability. Of n cases in the
        limited class, allow the largest number of errors k for which

            P(Binomial(n, epsilon_0) <= k) <= 1 - confidence.

        This is the order-statistic rule of Tong, Feng and Li (2018). It needs independent cases,
        and n >= log(1 - confidence) / log(1 - epsilon_0).

    Returns
    -------
    float
        One of the scores, or inf if it is best to decide `positive` for no case. If several
        thresholds give the same fewest errors or least loss, it is the highest of them.

    Examples
    --------
    >>> survey = bn.load_dataset("health_survey")
    >>> truth, scores = survey["diabetes"], survey["hba1c"]
    >>> bn.choose_threshold(truth, scores, "yes")
    6.5
    >>> loss = bn.Loss([[0, 1], [5, 0]], rows="action", classes=["yes", "no"])
    >>> bn.choose_threshold(truth, scores, "yes", loss=loss)
    6.1
    >>> bn.choose_threshold(truth, scores, "yes", limit={"yes": 0.05})
    5.6
    """
    classes, positives, negatives = scores_by_class(truth, scores, positive)
    if len(classes) > 2:
        raise ValueError(
            f"truth must hold two classes, not {len(classes)}. For one class against the rest, "
            f"pass np.asarray(truth) == {positive!r} and positive=True"
        )

    # 1. Count both kinds of error at every threshold.
    thresholds, hits, false_alarms = counts_at_thresholds(positives, negatives)
    misses = len(positives) - hits

    # 2. Add up their costs. With no limit, choose the least.
    cost = (misses + false_alarms).astype(float)
    if loss is not None:
        miss_cost, false_alarm_cost = _error_costs(loss, classes, positive)
        cost = miss_cost * misses + false_alarm_cost * false_alarms
    cost[np.isnan(thresholds)] = np.inf  # no threshold lies above an infinite score
    if limit is None:
        if confidence is not None:
            raise ValueError(f"confidence needs a limit, such as limit={{{positive!r}: 0.05}}")
        return float(thresholds[cost.argmin()])

    # 3. Keep the thresholds whose errors in the limited class are within the limit.
    index, epsilon_0 = checks.as_limit(limit, classes)
    name = classes[index]
    limited, other = (misses, false_alarms) if name == positive else (false_alarms, misses)
    n = len(positives) if name == positive else len(negatives)
    if confidence is None:
        within = limited / n <= epsilon_0
    else:
        within = limited <= _allowed_errors(name, n, epsilon_0, confidence)
    candidates = np.flatnonzero(within & np.isfinite(cost))
    if not candidates.size:
        raise ValueError(f"no threshold meets the limit: too many {name!r} cases score inf")

    # 4. Of those, choose the least loss, or else the fewest errors in the other class.
    if loss is not None:
        return float(thresholds[candidates[cost[candidates].argmin()]])
    best = candidates[other[candidates] == other[candidates].min()]
    # At a tie, the counted rule makes no needless error. The order-statistic rule uses all the
    # errors that it may, because that lowers the other class's true error.
    choice = limited[best].argmin() if confidence is None else limited[best].argmax()
    return float(thresholds[best[choice]])


def _allowed_errors(name: Hashable, n: int, epsilon_0: float, confidence: float) -> int:
    """The largest k with P(Binomial(n, epsilon_0) <= k) <= 1 - confidence."""
    delta = 1 - checks.as_number("confidence", confidence, 0, 1)
    if delta in (0, 1) or epsilon_0 in (0, 1):
        raise ValueError("confidence and its limit must be above 0 and below 1")
    k = int(scipy.stats.binom.ppf(delta, n, epsilon_0))
    if scipy.stats.binom.cdf(k, n, epsilon_0) > delta:
        k -= 1
    if k < 0:
        needed = max(n + 1, math.ceil(math.log(delta) / math.log1p(-epsilon_0)))
        raise ValueError(
            f"a limit of {epsilon_0:g} with confidence {confidence:g} needs at least {needed} "
            f"cases of {name!r}, but truth holds {n}"
        )
    return k


def _error_costs(loss: Loss, classes: Names, positive: Hashable) -> Array:
    """How much more a miss and a false alarm cost than the right decisions."""
    if len(require_loss(loss).table) != 2:
        raise ValueError(f"one threshold chooses between two actions, not {len(loss.table)}")
    losses = require_loss(loss).select(classes, classes, are_numbered(classes))
    costs = np.fliplr(losses).diagonal() - losses.diagonal()
    return costs if classes[0] == positive else costs[::-1]
