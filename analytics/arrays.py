"""Names for the array types that the statistics pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

DEFAULT_SEED = 1


def sigmoid(log_odds: Floats) -> Floats:
    chance: Floats = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chance


def sum_by(index: Ints, values: Floats | None, size: int) -> Floats:
    """The sum of `values` (or the count) for each index from 0 to `size`."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)
