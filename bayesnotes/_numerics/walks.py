"""Many random walks at once. The walks that have not stopped move together."""

from collections.abc import Callable

import numpy as np

from .arrays import Array


def random_walks(
    steps: Callable[[int], Array],
    stops: Callable[[Array], np.ndarray],
    runs: int,
    max_length: int | None,
    batch: int,
    check_work: Callable[[float], None],
) -> tuple[np.ndarray, Array]:
    """The length and the end of each walk. About `batch` steps are drawn at a time.

    `check_work` is told about how many steps the walks have used, and raises if they are too many.
    """
    lengths, ends, running = np.zeros(runs, int), np.zeros(runs), np.arange(runs)
    taken, drawn = 0, 0
    while len(running) and taken != max_length:
        # Take several steps at once: more when few walks remain, and when they are long.
        width = min(batch // len(running) + 1, 8 + taken)
        width = min(width, max_length - taken) if max_length else width
        stopped = []
        for group in np.split(running, range(batch, len(running), batch)):
            with np.errstate(invalid="ignore"):
                walks = ends[group] + steps(width * len(group)).reshape(width, -1).cumsum(axis=0)
            outside = stops(walks)
            stopped.append(outside.any(axis=0))
            last = np.where(stopped[-1], outside.argmax(axis=0), width - 1)
            lengths[group], ends[group] = taken + last + 1, walks[last, np.arange(len(group))]
        taken, drawn = taken + width, drawn + width * len(running)
        running = running[~np.concatenate(stopped)]
        check_work(drawn / 2)  # up to half of the steps come after a walk has stopped
    return lengths, ends
