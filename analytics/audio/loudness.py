"""Loudness as ITU-R BS.1770 defines it."""

import numpy as np
from numpy.typing import NDArray

_BLOCK_SECONDS = 0.4


def loudness(channels: NDArray[np.floating], rate: int) -> float:
    """In LUFS, with the powers of the channels added; -inf for silence. A clip shorter than one block is repeated."""
    import pyloudnorm

    repeats = 1 + int(_BLOCK_SECONDS * rate / len(channels))
    with np.errstate(divide="ignore"):
        return float(pyloudnorm.Meter(rate).integrated_loudness(np.tile(channels, (repeats, 1))))
