"""Whether systems' results change over time by more than chance.

A system's losses, beyond those that the overall ratings predict, are summed over a span of periods and tested against
those of the other periods. One period finds a bad week, all from a date on a step, and a stretch a dip.
Those many tests share half of the 5%. The other half goes to a test of the trend, which sees most lasting changes.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints, numbered, sum_by
from voicerank.analytics.inference.student import ALPHA
from voicerank.analytics.pairwise.losses import (
    FEWEST_VOTES,
    MOST_AT_ONCE,
    Losses,
    contrasts,
    departures,
    losses_of_each,
)
from voicerank.analytics.pairwise.votes import Votes

_BLOCKS = 8
"""Stretches start and end where the periods divide into this many blocks."""


@dataclass(frozen=True, eq=False)
class Changes:
    """Periods are numbered in order of time."""

    tests: pl.DataFrame
    """`system first last to_end clear`, a row for each span. `clear` allows for the number of rows."""
    spans: dict[str, tuple[int, int | None]]
    """For each system with a clear change: the first and last period of the span that describes it best, with no
    last one if it runs to the system's last votes."""

    def within(self, period: int) -> list[str]:
        """The systems that are changed in this period: by itself, or as part of their span."""
        spanning = [system for system, (first, last) in self.spans.items() if first <= period <= (last or period)]
        return [*spanning, *self.tests.filter("clear", first=period, last=period)["system"]]

    def after(self, period: int) -> list[str]:
        """The systems whose later votes differ from those up to the end of this period."""
        return self.tests.filter("clear", "to_end", first=period + 1)["system"].to_list()


def changes(votes: Votes, period: Ints) -> Changes:
    tables, spans, trends, looks = [], {}, {}, 0
    for system, losses in losses_of_each(votes):
        own = period.take(losses.rows)
        alone, _, of_alone = departures(losses, own)
        first, last, of_longer, trends[system] = _longer_spans(losses, own)
        columns = {"first": (alone, first), "last": (alone, last), "p_value": (of_alone, of_longer)}
        table = pl.DataFrame({name: np.concatenate(both) for name, both in columns.items()})
        tables.append(table.with_columns(system=pl.lit(system), to_end=pl.col("last") == own.max()))
        spans[system] = _best_span(losses, own)
        # The first and the last period against the rest are steps too.
        looks += len(first) + int((~np.isin(alone, [own.min(), own.max()])).sum())
    # Two systems mirror each other, and with two periods the trend is the only step.
    share = ALPHA * (2 if len(tables) == 2 else 1) / (1 if len(np.unique(period)) == 2 else 2)
    tests = pl.concat(tables).with_columns(clear=pl.col("p_value") * max(looks, 1) < share).drop("p_value")
    trending = [system for system, p_value in trends.items() if p_value * len(trends) < share]
    return Changes(tests, {system: spans[system] for system in [*tests.filter("clear")["system"], *trending]})


def _longer_spans(losses: Losses, period: Ints) -> tuple[Ints, Ints, Floats, float]:
    """The first and last period, and the p-value, of each step and stretch; then the trend's p-value.

    Very many periods are taken a few at a time.
    """
    present, place = numbered(period)
    stride = -(-len(present) // MOST_AT_ONCE)
    group = place // stride
    before = np.concatenate([[0], np.cumsum(np.bincount(group))])
    groups = len(before) - 1
    inner = np.unique(np.linspace(0, groups, _BLOCKS + 1).round().astype(int))[1:-1]
    stretches = [(start, end) for start, end in combinations(inner, 2) if (end - start) * stride > 1]
    start, end = np.array([*((start, groups) for start in range(groups)), *stretches]).T
    inside = before[end] - before[start]
    start, end = (edge[np.minimum(inside, len(group) - inside) >= FEWEST_VOTES] for edge in (start, end))
    if not len(start):
        return start, end, np.empty(0), 1.0
    chosen = (start[:, None] <= np.arange(groups)) & (np.arange(groups) < end[:, None])
    last = np.minimum(end * stride, len(present)) - 1
    p_values = contrasts(losses, group, np.vstack([2.0 * chosen - 1, np.arange(groups) - group.mean()]))[1]
    return present[start * stride], present[last], p_values[:-1], p_values[-1]


def _best_span(losses: Losses, period: Ints) -> tuple[int, int | None]:
    """The span whose mean, apart from that of the other periods, explains most of the excess losses."""
    present, place = numbered(period)
    beyond = losses.lost - losses.expected
    votes, excess = (np.cumsum(sum_by(place, values, 0)) for values in (None, beyond - beyond.mean()))
    # A span that starts with the first period is the step that follows it.
    before, last = np.triu_indices(len(present), 1)
    inside = votes[last] - votes[before]
    explained = (excess[last] - excess[before]) ** 2 / (inside * (votes[-1] - inside))
    if not len(explained):
        return int(present[0]), None
    best = explained.argmax()
    return int(present[before[best] + 1]), None if last[best] == len(present) - 1 else int(present[last[best]])
