"""What every kind of board says of a system's place."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Ints


def rank_range(clearly_above: Bools, comparable: Ints | int) -> dict[str, Ints]:
    """The best and the worst place that the intervals allow, among `comparable` systems."""
    return {"rank": 1 + clearly_above.sum(axis=0), "rank_worst": comparable - clearly_above.sum(axis=1)}


def status(provisional: Bools) -> pl.Series:
    return pl.Series(["ranked", "provisional"]).gather(provisional.astype(np.intp))
