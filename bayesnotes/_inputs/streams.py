"""Observations that a sequential test takes one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .observations import Reader, Work


def one_by_one(reader: Reader, work: Work, observations: Any) -> Iterator[float]:
    """`work` at each observation. A bad one raises only when its turn comes."""
    done, is_stream = 0, isinstance(observations, Iterable) and not hasattr(observations, "shape")
    if not is_stream or isinstance(observations, str | Mapping):
        rows = reader.rows(observations)[0]
        with suppress(ValueError):  # whole blocks are quicker, until one holds a bad observation
            while done < len(rows):
                yield from work(rows[done : done + 256].astype(float)).tolist()
                done += 256
        observations = reader.decoded(rows[done:])
    for count, x in enumerate(observations, done + 1):
        try:
            values = np.ravel(reader.apply(work, x))
            if values.size != 1:
                raise ValueError(f"it holds {values.size} observations, not one")
        except ValueError as error:
            raise ValueError(f"observations: at number {count}, {error}") from None
        yield values.item()
