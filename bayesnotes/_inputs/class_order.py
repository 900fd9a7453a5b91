"""Priors, densities and posteriors remember the order of their classes.

The order never changes a result. It only refuses to pair such an array with the same classes in
another order.
"""

from typing import Any

import numpy as np

from bayesnotes._numerics.distribution import Names

from .spelling import plain_spelling

# NumPy would return a plain array from these.
_COPY_OR_JOIN = (np.copy, np.concatenate, np.vstack, np.stack, np.where)


class ClassArray(np.ndarray):
    """An array whose last axis follows the classes. Its rows, copies and multiples do so too."""

    _classes: Names | None

    def __array_finalize__(self, source: Any) -> None:
        self._classes = getattr(source, "_classes", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        classes = order_of(context[1]) if context else self._classes  # context has the operands
        return array[()] if return_scalar else with_order(array, classes)

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(func, types, args, kwargs)
        if func in _COPY_OR_JOIN:
            return with_order(result, order_of(args[0] if args else ()) or order_of(args))
        return result

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if keys and isinstance(keys[-1], slice) and self.ndim and len(keys) >= self.ndim:
            columns = range(self.shape[-1])
            keeps_columns = columns[keys[-1]] == columns
        else:
            keeps_columns = len(keys) < self.ndim or key is None or any(k is ... for k in keys[-1:])
        return with_order(np.asarray(self)[key], self._classes if keeps_columns else None)

    def take(self, indices: Any, axis: Any = None, *args: Any, **kwargs: Any) -> Any:
        taken = np.asarray(self).take(indices, axis, *args, **kwargs)
        return with_order(taken, self._classes if axis == 0 and self.ndim > 1 else None)

    def round(self, *args: Any, **kwargs: Any) -> Any:
        return with_order(np.asarray(self).round(*args, **kwargs), self._classes)

    def __reduce__(self) -> Any:
        return with_order, (np.asarray(self), self._classes)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def with_order(values: Any, classes: Names | None) -> Any:
    """The same values. If they are an array with a number for each class, it keeps their order."""
    if type(values) not in (np.ndarray, ClassArray):
        return values
    if not classes or values.shape[-1:] != (len(classes),) or values.dtype.kind != "f":
        return np.asarray(values)
    array = values if isinstance(values, ClassArray) else values.view(ClassArray)
    array._classes = classes
    return array


def order_of(values: Any) -> Names | None:
    """The classes of such an array, or of those in a list. They must all have one order."""
    if isinstance(values, list | tuple):
        parts = [part for part in values if isinstance(part, ClassArray)]
        orders = list(dict.fromkeys(filter(None, map(order_of, parts))))
        for other in orders[1:]:
            _refuse_moved_classes("one array", other, orders[0])
        return orders[0] if orders else None
    classes = values._classes if isinstance(values, ClassArray) else None
    return classes if classes and values.shape[-1:] == (len(classes),) else None


def require_order(name: str, values: Any, expected: Names | None) -> None:
    if expected and (own := order_of(values)):
        _refuse_moved_classes(name, own, expected)


def _refuse_moved_classes(name: str, own: Names, expected: Names) -> None:
    """A class counts as the same one in another letter case too."""
    given, wanted = (list(map(plain_spelling, names)) for names in (own, expected))
    if len(given) == len(wanted) and any(a != b and a in wanted for a, b in zip(given, wanted)):
        raise ValueError(
            f"{name} has the classes in the order {list(own)}, but would be read in the order "
            f"{list(expected)}. Use one order throughout, or reorder its columns. If you have "
            "already done so, put np.array(...) around it"
        )
