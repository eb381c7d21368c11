"""What every kind of board says of a system's place.

A system's range of ranks rests on the tests of its gaps to the others (Mogstad, Romano, Shaikh and Wilhelm 2024).
The tests are corrected step by step for the number of rivals still undecided (Holm 1979), so that the range holds
the true rank 95% of the time, and systems that are far away cost nothing.
"""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.analytics.inference.student import ALPHA

TUKEY_POWER = 0.935
"""Pairs share their systems, so all m pairs count as about m to this power tests, as in Tukey's range test."""


def clearly_above(value: Floats, p_value: Floats, comparable: Bools | bool = True) -> Bools:
    """Whether the row's system is shown to be above the column's, from the two-sided p-value of each gap.

    A pair whose p-value is NaN stays undecided.
    """
    undecided = comparable & ~np.eye(len(value), dtype=bool)
    above: Bools = np.zeros_like(undecided)
    higher = value[:, None] > value[None, :] + 1e-9
    while (found := undecided & higher & (p_value * _tests(undecided) < ALPHA)).any():
        above = _transitive(above | found)
        undecided &= ~(above | above.T)
    return above


def rank_range(above: Bools, comparable: Ints | int) -> dict[str, Ints]:
    """The best and the worst place that `clearly_above` allows, among `comparable` systems."""
    return {"rank": 1 + above.sum(axis=0), "rank_worst": comparable - above.sum(axis=1)}


def status(provisional: Bools) -> pl.Series:
    return pl.Series(["ranked", "provisional"]).gather(provisional.astype(np.intp))


def _tests(undecided: Bools) -> Floats:
    """For each pair, the number of tests that share the 5%: the rivals of whichever system has fewer.

    In a pack of systems that may all be equal, every pair counts, so that equals are seldom ranked apart at all.
    """
    rivals = undecided.sum(axis=1, dtype=np.float64)
    linked = undecided | np.eye(len(rivals), dtype=bool)
    in_pack = (_chained(linked) == linked).all(axis=1) & ((rivals[:, None] == rivals) | ~linked).all(axis=1)
    tests = np.where(in_pack, (rivals * (rivals + 1) / 2) ** TUKEY_POWER, rivals)
    return np.minimum(tests[:, None], tests[None, :]).clip(1)


def _transitive(above: Bools) -> Bools:
    """Whatever is above a system is above all that are below it."""
    while ((grown := above | _chained(above)) != above).any():
        above = grown
    return above


def _chained(edges: Bools) -> Bools:
    """Whether two steps lead from the row to the column."""
    steps = edges.astype(np.float32)
    return steps @ steps > 0
