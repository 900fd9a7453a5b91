"""A loss table, and which of its rows and columns belongs to each action and class."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import checks
from .checks import Array, Names
from .class_order import order_of, require_order
from .labels import refuse_lookalikes


class LossTable(NamedTuple):
    """A row for each action and a column for each class. Either may have no names."""

    table: Array
    actions: Names | None
    classes: Names | None
    numbered: bool  # it is a DataFrame whose classes have the labels 0, 1, 2, ...

    def columns(self, classes: Names) -> list[int]:
        """The column that belongs to each class."""
        if self.numbered:
            _refuse_renumbering(classes)
        order = checks.positions("the loss's classes", classes, self.classes or classes)
        if self.table.shape[1] != len(classes):
            raise ValueError(
                f"loss covers {self.table.shape[1]} classes, but the problem has {len(classes)}; "
                "check whether its rows are actions or classes, or name them with classes="
            )
        decided = [action for action in self.actions or () if action in classes]
        expected = sorted(decided, key=classes.index)
        if self.actions and len(self.actions) == len(classes) and "reject" not in self.actions:
            # Each action may stand for the class in its place.
            expected = [name for name, action in zip(classes, self.actions) if action in classes]
        if self.classes is None and decided != expected:
            raise ValueError(
                f"loss lists the actions {list(self.actions or ())}, but the classes are in the "
                f"order {list(classes)}; say which order its table has with classes="
            )
        return order

    def named(self, classes: Names) -> tuple[Array, Names]:
        """The table with its columns in the order of these classes, and the names of its rows."""
        for action in set(self.actions or ()) - set(classes):  # or "Ill" would be a rejection
            for name in classes:
                refuse_lookalikes("the loss's actions and the classes", [name, action])
        order = self.columns(classes)
        if self.actions:
            return self.table[:, order], self.actions
        if len(self.table) != len(classes):
            raise ValueError(
                f"loss has {len(self.table)} actions for {len(classes)} classes; "
                "name them with actions="
            )
        return self.table[np.ix_(order, order)], classes

    def paired_with(self, posterior: Any) -> tuple[Array, Array]:
        """Posteriors and the table, with their classes in one order."""
        require_order("posterior", posterior, self.classes)
        labels = checks.labels_of(posterior, self.classes)
        classes = labels or self.classes or order_of(posterior)
        posterior = checks.in_order("posterior", posterior, labels)
        posterior = checks.as_probabilities("posterior", posterior, rows=True)
        count, width = posterior.shape[-1], self.table.shape[1]
        if count != width:
            raise ValueError(f"posterior covers {count} classes, but loss covers {width}")
        return posterior, self.table[:, self.columns(classes)] if classes else self.table

    def select(self, actions: Sequence[Hashable], classes: Names, in_order: bool) -> Array:
        """The losses of these actions, with a row for each of these classes.

        A table with no names needs the classes `in_order`: in the one order that the user can mean.
        """
        own_classes = self.classes or classes
        table, own_actions = self.named(own_classes)
        zero_one = self.actions is None and np.array_equal(table, 1 - np.eye(len(table)))
        in_order = in_order or (self.numbered and classes == checks.as_positions(classes))
        if not (self.classes or in_order or zero_one):
            raise ValueError(
                "loss does not say which class is which. Give Loss the classes in the order of its "
                f"table, such as classes={list(classes)}"
            )
        rows = [_place("class", name, own_classes) for name in classes]
        return table.T[np.ix_(rows, [_place("action", name, own_actions) for name in actions])]


def as_loss_table(table: Any, rows: str, actions: Any, classes: Any) -> LossTable:
    if rows not in ("action", "class"):
        raise ValueError(f"rows must be 'action' or 'class', not {rows!r}")
    if isinstance(table := checks.as_frame(table), Mapping):
        raise ValueError("the loss table is a dict; pandas.DataFrame(table).T gives each key a row")
    losses = checks.as_finite("the loss table", table)
    checks.as_number("each loss", np.abs(losses).max(initial=0), -1e300, 1e300)
    if losses.ndim != 2 or not losses.size:
        raise ValueError(f"the loss table needs rows and columns, but has shape {losses.shape}")
    is_frame = hasattr(table, "columns")
    table = table if is_frame else losses
    losses, table = (losses, table) if rows == "action" else (losses.T, table.T)
    found = []
    for axis, (noun, names) in enumerate({"actions": actions, "classes": classes}.items()):
        labels = checks.labels_of(table if axis else table.T)
        names = labels if names is None else checks.as_names(noun, names, losses.shape[axis])
        if names and labels:
            losses = losses.take(checks.positions(f"the table's {noun}", names, labels), axis)
        elif names and is_frame:
            _refuse_renumbering(names)
        found.append(names)
    return LossTable(losses, found[0], found[1], numbered=is_frame and not found[1])


def _place(noun: str, name: Hashable, names: Names) -> int:
    if name not in names:
        raise ValueError(f"loss has no {noun} {name!r}; it has only {list(names)}")
    return names.index(name)


def _refuse_renumbering(names: Names) -> None:
    """pandas' labels 0, 1, 2, ... may be names or positions. Here the two readings differ."""
    if (numbers := checks.as_positions(names)) and numbers != names:
        raise ValueError(
            f"the loss table has the labels {list(numbers)}, but the names are in the order "
            f"{list(names)}. Pass table.to_numpy(), and give its order with classes= and actions="
        )
