"""Count a rule's decisions against the true classes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesnotes._inputs.labels import are_numbered, encode_pairs

from .loss import Loss, require_loss
from .table import Table
from .value import Shown


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionTable(Shown):
    """How often each action was taken in each true class. `confusion_table` makes one.

    Attributes
    ----------
    classes, actions : tuple
        The names of the rows and of the columns. Actions that name a class come first.
    counts : ndarray of int
        ``counts[j, i]`` is n_ji, the number of cases of class j that got action i.

    Examples
    --------
    >>> bn.confusion_table(["ill", "ill", "well"], ["ill", "well", "well"]).counts
    array([[1, 1],
           [0, 1]])
    """

    classes: tuple[Hashable, ...]
    actions: tuple[Hashable, ...]
    counts: NDArray[np.intp]
    _classes_given: bool = True

    @property
    def error(self) -> float:
        """The error rate: the sum of n_ji over classes i other than j, divided by n.

        A rejection is not an error, but it counts in n.

        Examples
        --------
        >>> bn.confusion_table(list("aabb"), list("abbb")).error
        0.25
        """
        return float(self._mistakes().sum() / self.counts.sum())

    @property
    @np.errstate(invalid="ignore")
    def class_errors(self) -> NDArray[np.float64]:
        """The error rate in each class j: its mistakes divided by n_j. NaN if n_j is 0.

        Examples
        --------
        >>> bn.confusion_table(list("aabb"), list("abbb")).class_errors
        array([0.5, 0. ])
        """
        return self._mistakes() / self.counts.sum(axis=1)

    @property
    def rejected(self) -> float:
        """The reject rate: the cases whose action names no class, divided by n.

        Examples
        --------
        >>> bn.confusion_table(list("aabb"), ["a", "reject", "b", "b"]).rejected
        0.25
        """
        self._require_known_actions()
        is_rejection = [action not in self.classes for action in self.actions]
        return float(self.counts[:, is_rejection].sum() / self.counts.sum())

    def risk(self, loss: Loss) -> float:
        """The mean loss: the sum of n_ji * loss(action i | class j), divided by n.

        Parameters
        ----------
        loss : Loss
            It is matched by name, so give it ``classes=``. It needs no names if the classes are
            1, 2, 3, ..., or if `confusion_table` was given their order.

        Examples
        --------
        One miss costs 5, and one false alarm costs 1.

        >>> table = bn.confusion_table(["ill", "ill", "well", "well"], ["ill", "well"] * 2)
        >>> table.risk(bn.Loss([[0, 1], [5, 0]], rows="action", classes=["ill", "well"]))
        1.5
        """
        used = np.flatnonzero(self.counts.sum(axis=0))
        in_order = self._classes_given or are_numbered(self.classes)
        losses = require_loss(loss).select([self.actions[i] for i in used], self.classes, in_order)
        return float((self.counts[:, used] * losses).sum() / self.counts.sum())

    def _require_known_actions(self) -> None:
        """A label that is decided and never true may be a rejection, or a class with no case."""
        others = [action for action in self.actions if action not in self.classes]
        if self._classes_given or not others:
            return
        if others != ["reject"] or len(self.classes) == 1:
            raise ValueError(
                f"{others[0]!r} is decided but is never the true class. Give confusion_table "
                f"classes={[*self.classes, others[0]]!r:.200} if it is a class, or "
                f"classes={list(self.classes)!r:.200} if it is a rejection"
            )

    def _mistakes(self) -> NDArray[np.intp]:
        if self.actions[0] not in self.classes:
            raise ValueError(
                f"none of the actions {list(self.actions)} names a class, so there is no error "
                "rate; use counts or risk(loss)"
            )
        self._require_known_actions()
        return self.counts[:, : len(self.classes)].sum(axis=1) - self.counts.diagonal()

    def _table(self) -> Table:
        try:
            note = f"error {self.error:.6g} ({self._mistakes().sum()} of {self.counts.sum()})"
            note += f", rejected {self.rejected:.6g}" if self.rejected else ""
        except ValueError as reason:
            note = str(reason) if self.actions[0] in self.classes else ""
        rows = ([name, *row] for name, row in zip(self.classes, self.counts))
        return Table(["true class", *(f"decide {a}" for a in self.actions)], rows, note=note)


def confusion_table(
    truth: ArrayLike, decided: ArrayLike, *, classes: Sequence[Hashable] | None = None
) -> ConfusionTable:
    """Count each pair of true class and action: n_ji cases of class j got action i.

    Parameters
    ----------
    truth, decided : list, array or Series
        The true class of each case, and the action taken. Two Series must have the same index.
    classes : list, optional
        All the classes, in the order to show. By default they are the labels in `truth`, sorted.
        Any other action is a rejection. Give `classes` if `decided` holds a label that is not in
        `truth` and is not ``"reject"``. Without it, the error rate is refused.

    Returns
    -------
    ConfusionTable
        With `counts`, `error`, `class_errors`, `rejected` and `risk(loss)`.

    Examples
    --------
    >>> bn.confusion_table(["ill", "ill", "well", "well"], ["ill", "well", "well", "well"])
    true class  decide ill  decide well
    ill         1           1
    well        0           2
    error 0.25 (1 of 4)
    """
    names, actions, j, i = encode_pairs(truth, decided, classes)
    counts = np.bincount(j * len(actions) + i, minlength=len(names) * len(actions))
    return ConfusionTable(names, actions, counts.reshape(len(names), -1), classes is not None)
