"""Have the ratings moved over time?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.pairwise.timeline import History, Move, over_time
from voicerank.errors import NoData, VoicerankError, require_choice
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import pooling_notes, without_tests
from voicerank.warehouse.queries.rows import Rows, Subset
from voicerank.warehouse.queries.votes import days_of, rows_by_value
from voicerank.wording import counted, day_text, listed

if TYPE_CHECKING:
    from collections.abc import Sequence


PERIODS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}
_BETWEEN_TESTS = " The periods hold different listening tests, which disagree beyond chance."
_USUAL_PERIODS, _MOST_PERIODS = 16, 750


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Timeline(Answer):
    period: str

    @property
    def systems(self) -> list[str]:
        """From the highest overall rating."""
        every = pl.concat(part.table for part in self.parts).sort("group", "overall", descending=[False, True])
        return every["system"].unique(maintain_order=True).to_list()

    def chart(self, systems: Sequence[str] | None = None) -> charts.Chart:
        """A line with its 95% band for each of these systems; by default the highest rated."""
        shown = list(systems or self.systems[: charts.timeline.MOST_LINES])
        return self._panels(lambda part: charts.timeline.lines(part.table, self.period, self.palette, shown))


def timeline(
    context: Context,
    *,
    period: str = defaults.PERIOD,
    cumulative: bool = False,
    by: By = None,
    **filters: Unpack[Filters],
) -> Timeline:
    """Ratings for each day, week, month, quarter or year, from that period's votes alone.

    With `cumulative`, each period also has all the votes before it. `changed` marks a period that differs from
    the system's others by more than chance; with `cumulative`, one whose votes differ from the later ones.
    """
    require_choice("period", period, ("auto", *PERIODS))
    rows = context.rows("votes", **filters)
    days = days_of(rows)
    if days.is_empty():
        raise NoData("These votes have no dates. Import votes with a voted_at column, or widen the filters.")
    periods = {name: days.dt.truncate(every).n_unique() for name, every in PERIODS.items()}
    if period == "auto":
        period = next((name for name, count in periods.items() if count <= _USUAL_PERIODS), "year")
    if periods[period] > _MOST_PERIODS:
        raise VoicerankError(f"These votes span {periods[period]:,} {period}s. Choose a longer `period`.")
    parts, undated = [], 0
    apart = context.split(rows, by)
    tests_differ = bool(pooling_notes(labels for labels, _ in apart))
    # Tests that take turns are apart already, and their change is what the question is about.
    in_turn = tests_differ and not cumulative and _take_turns(apart, period)
    for labels, part in context.split(rows, by, outcomes=()) if in_turn else apart:
        starts = _starts(part, period)
        undated += starts.null_count()
        if found := rows_by_value(starts):
            course = over_time(part.votes(), found, cumulative)
            parts.append(Part(labels, course.table, _headline(course, period)))
    notes = [
        f"Each {period} is fitted to {'all votes up to its end' if cumulative else 'its own votes'}, and placed so "
        "that its systems have the mean that they have overall. The bands are 95% intervals.",
        "A rating also moves when the languages, sentences or raters change.",
        f"{counted(undated, 'vote')} without a date count toward the overall rating only." if undated else "",
    ]
    answer = Timeline.of(context, parts, rows, after=filter(None, notes), period=period)
    return replace(answer, headline=answer.headline + _BETWEEN_TESTS) if in_turn else answer


def _starts(rows: Rows, period: str) -> pl.Series:
    """The first day of each vote's period."""
    return rows.select("voted_at").to_series().dt.date().dt.truncate(PERIODS[period])


def _take_turns(parts: Sequence[Subset], period: str) -> bool:
    """Whether no period holds votes of two groups of tests that are otherwise alike."""
    held = [
        (tuple(without_tests(labels).values()), start)
        for labels, part in parts
        for start in _starts(part, period).drop_nulls().unique()
    ]
    return len(set(held)) == len(held)


def _headline(course: History, period: str) -> str:
    table = course.table
    span = counted(table["period"].n_unique(), period)
    if table["period"].n_unique() == 1:
        return f"all the votes fall within one {period}, so there is no change to show."
    if not course.tested:
        return f"over {span}, no system has enough votes at two times to tell whether it moved."
    if course.moves:
        top, *others = course.moves
        by = f"{abs(top.points):,.0f} points {'higher' if top.points > 0 else 'lower'}"
        also = f" Also beyond chance: {listed(move.system for move in others)}." if others else ""
        return f"{top.system} moves most over {span}: it rates {by} {_when(top, period)}.{also}"
    rating = pl.col("rating").filter(pl.col("status") == "ranked") if "ranked" in table["status"] else pl.col("rating")
    swings = table.group_by("system", maintain_order=True).agg((rating.max() - rating.min()).fill_null(0))
    system, swing = swings.top_k(1, by="rating").row(0)
    said = f"over {span}, no change is shown beyond chance"
    said += f": the votes cannot tell even {system}'s swing of {swing:,.0f} points from luck." if swing >= 1 else "."
    untested = table.filter(~pl.col("system").is_in(course.tested))["system"].unique(maintain_order=True)
    return said + (f" Too few votes at two times to tell: {listed(untested)}." if len(untested) else "")


def _when(move: Move, period: str) -> str:
    def named(start: date) -> str:
        return day_text(start) if period == "day" else f"the {period} of {day_text(start)}"

    if move.last is None:
        return f"from {named(move.first)} on than before"
    if move.last == move.first:
        return f"{'on' if period == 'day' else 'in'} {named(move.first)} than at other times"
    return f"from {named(move.first)} to {named(move.last)} than at other times"
