"""Names for the array types that the statistics pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


# Until a large block has been freed, glibc hands each temporary array back to the system and faults it in anew,
# which is a third of a board's time (see M_MMAP_THRESHOLD in mallopt(3)). This one is never touched.
np.empty(30 * 2**20, dtype=np.uint8)


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700)))


def sum_by(index: Ints, values: Floats | None, size: int) -> Floats:
    """The sum of `values` (or the count) for each index from 0 to `size`."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each entry's place among them. Keys are not negative.

    It is `np.unique` with the inverse, without the argsort that makes that several times slower.
    """
    size, place_bits = int(keys.max(initial=0)) + 1, len(keys).bit_length()
    if size <= 4 * len(keys):
        occurs = np.zeros(size, dtype=bool)
        occurs[keys] = True
        return np.flatnonzero(occurs), (np.cumsum(occurs) - 1).take(keys)
    if size.bit_length() + place_bits > 63:
        return np.unique(keys, return_inverse=True)
    packed = np.sort(keys.astype(np.int64) << place_bits | np.arange(len(keys)))
    ordered, place = packed >> place_bits, np.empty(len(keys), dtype=np.intp)
    is_new = np.diff(ordered, prepend=-1) > 0
    place[packed & (1 << place_bits) - 1] = np.cumsum(is_new) - 1
    return ordered[is_new], place


def crossed(first: Ints, second: Ints) -> Ints:
    """A code from 0 for each pair of codes that occurs."""
    return numbered(first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second)[1]
