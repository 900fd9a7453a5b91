"""Copy the entries of a very short table, such as the names of the actions, into a long array."""

import numpy as np

_DIGITS = np.arange(256)[:, None] >> np.array([0, 2, 4, 6]) & 3  # of each byte, in base 4
_PACK = np.uint32(
    0x01041040
)  # times four such digits, one in each byte, packs them in the top byte


def take(table: np.ndarray, index: np.ndarray, out: np.ndarray) -> None:
    """out[:] = table[index]. Each copy has a fixed cost, so four entries are copied at a time."""
    fours = len(index) // 4 if len(table) <= 4 and index.itemsize == 1 and len(index) > 5000 else 0
    # The default mode would make a copy of the output.
    table.take(index[4 * fours :], axis=0, out=out[4 * fours :], mode="clip")
    if fours:
        packed = index[: 4 * fours].view("<u4") * _PACK >> 24
        grouped = out[: 4 * fours].reshape(fours, 4, *out.shape[1:])
        table.take(_DIGITS, axis=0, mode="clip").take(packed, axis=0, out=grouped, mode="clip")
