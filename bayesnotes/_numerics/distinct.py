"""The distinct values of a long column of a few labels.

`np.unique` sorts the whole column. On many rows this is several times as fast
(benchmarks/fast_paths.py), and fitting spends much of its time here.
"""

from collections.abc import Hashable

import numpy as np


def distinct(array: np.ndarray) -> tuple[list[Hashable], np.ndarray]:
    """The distinct values in any order, and each row's position among them."""
    if array.dtype.kind == "O":
        items = array.tolist()
        index = {label: i for i, label in enumerate(set(items))}
        codes = np.fromiter(map(index.__getitem__, items), np.intp, len(items))
        return [v.item() if isinstance(v, np.generic) else v for v in index], codes
    # One pass for each label. A row's code is the number of passes that did not match it.
    found = []
    codes, unseen = np.zeros(len(array), np.uint8), np.ones(len(array), bool)
    for _ in range(16):
        found.append(array[unseen.argmax()])
        unseen &= array != found[-1]
        if not unseen.any():
            return [label.item() for label in found], codes
        codes += unseen
    values, codes = np.unique(array, return_inverse=True)
    return values.tolist(), codes
