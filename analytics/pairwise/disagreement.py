"""Which listening tests agree well enough to be pooled.

Tests disagree when some system loses more in one of them, beyond what the pooled ratings predict, than in the others.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from voicerank.analytics.arrays import Bools, Ints
from voicerank.analytics.inference.student import ALPHA
from voicerank.analytics.pairwise.losses import departures, losses_of_each
from voicerank.analytics.pairwise.votes import Votes

Judged = tuple[Votes, Ints]
"""Votes on one question, such as an axis, with the number of each vote's test."""


def agreeing_tests(judged: Sequence[Judged], tests: int, slices: int = 1) -> list[list[int]]:
    """The tests from 0 to `tests` in groups that agree.

    Tests that truly agree are parted in at most 5% of studies, in all of the `slices` that are checked together.
    """
    odd_ones = partial(_odd_ones, judged, ALPHA / slices)
    groups, unchecked = [], [np.ones(tests, dtype=bool)]
    while unchecked:
        group = unchecked.pop()
        odd = odd_ones(np.where(group, np.arange(tests), -1))
        if odd.any():
            unchecked += [odd, group & ~odd]
        else:
            groups.append(group)
    # Tests that were taken out at different steps may agree with each other.
    merged: list[Bools] = groups[:2] if len(groups) == 2 else []
    for group in groups[len(merged) :]:
        if (ally := next((other for other in merged if _agree(odd_ones, group, other)), None)) is None:
            merged.append(group)
        else:
            ally |= group
    return sorted(np.flatnonzero(group).tolist() for group in merged)


def _agree(odd_ones: Callable[[Ints], Bools], one: Bools, other: Bools) -> bool:
    """A small group can hide in a large one, so each of their tests must fit in too."""
    labellings = np.where(one, 0, np.where(other, 1, -1)), np.where(one | other, np.arange(len(one)), -1)
    return not any(odd_ones(label).any() for label in labellings)


def _odd_ones(judged: Sequence[Judged], alpha: float, label: Ints) -> Bools:
    """The tests that depart most clearly from the rest, and in the same way. Those with a label of −1 take no part."""
    found, looks = [], 0.0
    for votes, test in judged:
        group = label.take(test)
        if (group < 0).any():
            votes, group = votes.take(group >= 0), group[group >= 0]
        if not len(votes) or not np.ptp(group):
            continue
        each = [departures(losses, group.take(losses.rows)) for _, losses in losses_of_each(votes)]
        each = [(tested, difference, p_values) for tested, difference, p_values in each if len(tested)]
        # Two tests, or two systems, mirror each other.
        looks += sum(len(tested) - (len(tested) == 2) for tested, _, _ in each) / (2 if len(each) == 2 else 1)
        found += each
    if not found:
        return np.zeros(len(label), dtype=bool)
    tested, difference, p_values = min(found, key=lambda entry: entry[2].min())
    is_odd = (p_values * looks < alpha) & (difference * difference[p_values.argmin()] > 0)
    return np.isin(label, tested[is_odd])
