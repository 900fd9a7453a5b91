"""Priors, densities and posteriors are plain arrays, so they cannot carry the names of classes.

The package records their order here, for as long as they exist. The record never changes a result.
It only refuses to pair such an array with the same classes in another order.
"""

import weakref
from typing import Any

import numpy as np

from bayesnotes._numerics.arrays import Array
from bayesnotes._numerics.distribution import Names

_ORDERS: dict[int, tuple[Names, tuple[int, int]]] = {}  # by the id of the array that owns the data


def with_order(array: Array, classes: Names | None) -> Array:
    """The same array, whose last axis is now known to follow these classes."""
    if classes:
        owner = _owner(array)
        _ORDERS[id(owner)] = classes, _last_axis(array)
        weakref.finalize(owner, _ORDERS.pop, id(owner), None)
    return array


def order_of(values: Any) -> Names | None:
    """The classes of a recorded array, or of some of its rows."""
    if not isinstance(values, np.ndarray) or not values.ndim:
        return None
    classes, axis = _ORDERS.get(id(_owner(values)), (None, None))
    return classes if axis == _last_axis(values) else None


def require_order(name: str, values: Any, expected: Names | None) -> None:
    own = order_of(values)
    if own and expected and own != expected and set(own) == set(expected):
        raise ValueError(
            f"{name} has the classes in the order {list(own)}, but would be read in the order "
            f"{list(expected)}. Use one order throughout, or give the names, as in "
            f"dict(zip({list(own)}, {name}.T))"
        )


def _owner(array: np.ndarray) -> object:
    return array if array.base is None else array.base


def _last_axis(array: np.ndarray) -> tuple[int, int]:
    return array.shape[-1], array.strides[-1]
