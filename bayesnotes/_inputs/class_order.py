"""Priors, densities and posteriors remember the order of their classes.

The order never changes a result. It only refuses to pair such an array with the same classes in
another order.
"""

from typing import Any

import numpy as np

from bayesnotes._numerics.distribution import Names

# NumPy would return a plain array from these.
_COPY_OR_JOIN = (np.copy, np.concatenate, np.vstack, np.stack, np.where)


class ClassArray(np.ndarray):
    """An array whose last axis follows the classes. Its rows, copies and multiples do so too."""

    _classes: Names | None

    def __array_finalize__(self, source: Any) -> None:
        self._classes = getattr(source, "_classes", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else with_order(array, self._classes)

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(func, types, args, kwargs)
        return with_order(result, self._classes) if func in _COPY_OR_JOIN else result

    def __getitem__(self, key: Any) -> Any:
        last = key[-1] if isinstance(key, tuple) and key else key
        is_whole = last is ... or (isinstance(last, slice) and last == slice(None))
        picks_rows = last is key and (self.ndim > 1 or key is None)
        return with_order(np.asarray(self)[key], self._classes if is_whole or picks_rows else None)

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
    array = values.view(ClassArray)
    array._classes = classes
    return array


def order_of(values: Any) -> Names | None:
    """The classes of such an array, or of a list of its rows."""
    if isinstance(values, list | tuple) and values:
        values = values[0]
    classes = values._classes if isinstance(values, ClassArray) else None
    return classes if classes and values.shape[-1:] == (len(classes),) else None


def require_order(name: str, values: Any, expected: Names | None) -> None:
    own = order_of(values)
    if own and expected and own != expected and set(own) == set(expected):
        raise ValueError(
            f"{name} has the classes in the order {list(own)}, but would be read in the order "
            f"{list(expected)}. Use one order throughout, or give the names, as in "
            f"dict(zip({list(own)}, np.transpose({name})))"
        )
