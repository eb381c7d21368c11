"""How fast does each system speak a text?"""

from dataclasses import replace
from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.pricing.throughput import WINDOW, LikeTimings, comparisons
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.leading import who_leads
from voicerank.questions.parts import GROUP, LENGTHS
from voicerank.questions.ratings.boards import leaders_of
from voicerank.questions.ratings.strata_wording import group_name
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import day_text, listed

_FEW_TIMINGS = 5
_LEADS = "is the fastest"


class Throughput(Answer):
    def chart(self) -> charts.Chart:
        """Each median with the middle half of its timings; for a history, a line for each system."""
        plot = charts.offers.speed_lines if "date" in self.parts[0].table.columns else charts.offers.speed_ranges
        return self._panels(lambda part: plot(part.table, self.palette))


def throughput(context: Context, *, by: By = None, history: bool = False, **filters: Unpack[Filters]) -> Throughput:
    """Median characters per second, download included, over the three days up to each system's newest timing.

    Systems that were timed on texts of unlike lengths, or in no shared language, are answered apart.
    With `history`, the table has that figure as it stood on each day.
    """
    rows = context.rows("speed", **filters)
    if rows.is_empty:
        raise nothing_in(rows)
    found = [(labels, each) for labels, part in context.split(rows, by) for each in comparisons_of(part)]
    now = [(labels | _labels(each), each, each.current()) for labels, each in found]
    parts = [Part(labels, table, _finding(table), speed_notes(each, table)) for labels, each, table in now]
    is_split = len(parts) > 1 and any({LENGTHS, GROUP} & set(part.labels) for part in parts)
    preface = "The systems were not all timed on like texts, so they compare only in part. " * is_split
    summary = leaders_of(parts, _LEADS)
    if history:
        parts = [replace(part, table=each.history()) for part, (_, each) in zip(parts, found, strict=True)]
    return Throughput.of(context, parts, rows, summary=summary, preface=preface)


def comparisons_of(rows: Rows) -> list[LikeTimings]:
    return comparisons(rows.select("system", "measured_at", "characters", "seconds", "language"))


def speed_notes(comparison: LikeTimings, now: pl.DataFrame) -> list[str]:
    """On the systems in `now`, which is the comparison's table or part of it."""
    notes = ["Throughput is the median of characters ÷ seconds, download included, over a system's last three days."]
    if comparison.lengths:
        notes.append("Longer texts go faster, so only timings of like lengths are compared.")
    if comparison.group.is_confounded:
        notes.append("The systems were not timed in the same languages, so each is given at the mix of all of them.")
    if earlier := _timed_earlier(now):
        notes.append(f"Last timed over three days before the others: {listed(earlier.values())}.")
    if thin := now.filter(pl.col("timings") < _FEW_TIMINGS)["system"].to_list():
        notes.append(f"Timed fewer than {_FEW_TIMINGS} times in those days: {listed(thin)}.")
    return notes


def per_second(speed: float) -> str:
    return f"{speed:,.0f}" if speed >= 10 else f"{speed:.2g}"


def _labels(comparison: LikeTimings) -> dict[str, str]:
    labels = {LENGTHS: lengths_text(comparison)} if comparison.lengths else {}
    return labels | ({GROUP: group_name(comparison.group)} if comparison.groups > 1 else {})


def lengths_text(comparison: LikeTimings) -> str:
    return " to ".join(dict.fromkeys(f"{length:,.0f}" for length in comparison.lengths or ())) + " characters"


def _timed_earlier(now: pl.DataFrame) -> dict[str, str]:
    """The systems whose days are not those of the newest timing, each named with its date."""
    last = pl.col("last_measured")
    earlier = now.filter(last.max() - last >= WINDOW)["system", "last_measured"]
    return {system: f"{system} ({day_text(day)})" for system, day in earlier.iter_rows()}


def _finding(table: pl.DataFrame) -> str:
    speed = f"{per_second(table['chars_per_second'][0])} characters a second"
    if table.height == 1:
        return f"{table['system'][0]} generates {speed}."
    first = table.filter(rank=1)["system"].to_list()
    second = table.filter(rank=2)["system"].to_list() if len(first) == 1 else []
    said = who_leads(first, len(first) < table.height, _LEADS, speed, second, "speed")
    earlier = [dated for system, dated in _timed_earlier(table).items() if system in (*first, *second)]
    return said + (f" Timed earlier: {listed(earlier)}." if earlier else "")
