"""Loss tables and conditional risk."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bayesnotes._inputs import checks
from bayesnotes._inputs.checks import Array, Names, Values
from bayesnotes._inputs.losses import LossTable, as_loss_table

from .table import Table
from .value import Shown, set_fields


@dataclass(frozen=True, eq=False, repr=False)
class Loss(Shown):
    """A loss table: lambda_ij is the cost of action i when the true class is j.

    Parameters
    ----------
    table : matrix or DataFrame
        A DataFrame's labels name the actions and the classes.
    rows : {"action", "class"}
        What each row of `table` stands for. There is no default, because books differ.
    actions : list of names, optional
        By default, each action decides one class, and has its name.
    classes : list of names, optional
        By default, the classes are in the problem's order.

    Attributes
    ----------
    table : array
        It always has a row for each action and a column for each class.
    actions, classes : tuple of names, or None

    Examples
    --------
    >>> bn.Loss([[0, 1], [100, 0]], rows="action", classes=["ill", "healthy"])
    action   loss if ill  loss if healthy
    ill      0            1
    healthy  100          0
    """

    table: Array
    actions: Names | None
    classes: Names | None
    _numbered: bool = False

    def __init__(
        self,
        table: ArrayLike,
        *,
        rows: Literal["action", "class"],
        actions: Iterable[Hashable] | None = None,
        classes: Iterable[Hashable] | None = None,
    ) -> None:
        table, actions, classes, numbered = as_loss_table(table, rows, actions, classes)
        set_fields(self, table=table, actions=actions, classes=classes, _numbered=numbered)

    def _table(self) -> Table:
        count, width = self.table.shape
        classes = self.classes or [f"class {j + 1}" for j in range(width)]
        numbered = [f"action {i + 1}" for i in range(count)]
        actions = self.actions or (self.classes if count == width else None) or numbered
        rows = ([action, *row] for action, row in zip(actions, self.table))
        return Table(["action", *(f"loss if {name}" for name in classes)], rows)


class NamedLoss(Loss):
    """A loss with all its names, and with its columns in the order of a problem's classes."""

    actions: Names
    classes: Names

    def __init__(self, table: Array, actions: Names, classes: Names) -> None:
        set_fields(self, table=table, actions=actions, classes=classes)


def conditional_risk(posterior: Values, loss: Loss) -> Array:
    """The expected loss of each action: R(action i | x) = sum over j of lambda_ij P(class j | x).

    Parameters
    ----------
    posterior : list, dict, Series or table
        P(class | x) for each class, or a row of them for each observation. Labels are matched
        with the loss's classes. A list or an array has none, so it follows the order of the loss.
        A problem's priors and posteriors are refused if the loss has the classes in another order.
    loss : Loss

    Returns
    -------
    array
        A risk for each action in the order of the loss, or a row of them for each observation.

    Examples
    --------
    >>> bn.conditional_risk([9 / 11, 2 / 11], bn.Loss([[0, 6], [1, 0]], rows="action")) * 11
    array([12.,  9.])
    """
    posterior, table = require_loss(loss).paired_with(posterior)
    return posterior @ table.T


def named_loss(loss: Loss | None, classes: Names) -> NamedLoss:
    """The loss for these classes. None stands for the 0-1 loss."""
    if loss is None:
        return NamedLoss(1 - np.eye(len(classes)), classes, classes)
    return NamedLoss(*require_loss(loss).named(classes), classes)


def require_loss(loss: Loss) -> LossTable:
    checks.require_type("loss", loss, Loss, "a Loss, such as Loss(table, rows='action')")
    return LossTable(loss.table, loss.actions, loss.classes, loss._numbered)
