"""How fast does each system speak a text?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.throughput import WINDOW, Comparison, comparisons
from voicerank.answer import Answer, stacked
from voicerank.questions.base import By, Filters, StudyBase, nothing_in
from voicerank.questions.board_wording import setting_of
from voicerank.questions.parts import joint_notes
from voicerank.questions.score_boards import Section, who_leads_where
from voicerank.questions.strata_wording import GROUP, group_name
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Slice
from voicerank.wording import capitalised, day_text, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_FEW_TIMINGS = 5
_MOST_SPELLED_OUT = 3
_LENGTHS = "text_length"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Throughput(Answer):
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]
    """The labels and the table of each value of `by`, and of each set of timings that compare."""
    palette: tuple[str, ...]

    def chart(self) -> Chart:
        """Each median with the middle half of its timings; for a history, a line for each system."""
        from voicerank.charts.offers import speed_charts

        return speed_charts(self)


class SpeedQuestions(StudyBase):
    def throughput(self, *, by: By = None, history: bool = False, **filters: Unpack[Filters]) -> Throughput:
        """Median characters per second, download included, over the three days up to each system's newest timing.

        Systems that were timed on texts of unlike lengths, or in no shared language, are answered apart.
        With `history`, the table has that figure as it stood on each day.
        """
        rows = self._rows("speed", **filters)
        if rows.is_empty:
            raise nothing_in(rows)
        found = [(labels, each) for labels, part in self._parts(rows, by) for each in comparisons_of(part)]
        now = [(labels | _labels(each), each.current()) for labels, each in found]
        parts = [(labels | _labels(each), each.history()) for labels, each in found] if history else now
        notes = [(labels, speed_notes(each, table)) for (_, each), (labels, table) in zip(found, now, strict=True)]
        return Throughput(
            table=stacked(parts),
            headline=_headline(now),
            notes=joint_notes(notes),
            rows=rows,
            parts=tuple(parts),
            palette=tuple(self.system_names()),
        )

    def _timings_for(self, chosen: Slice) -> Rows | None:
        """The timings under those filters of another kind's slice whose fields they have; None if there are none."""
        if not self.has("speed"):
            return None
        snapshot = self._snapshot()
        columns = snapshot.catalog.columns("speed")
        labelled = [name for name in snapshot.catalog.filled("speed") if columns[name].field.type != "number"]
        shared = tuple((field, values) for field, values in chosen.where if field in labelled)
        rows = Rows(snapshot, "speed", replace(chosen, where=shared))
        return None if rows.is_empty else rows


def comparisons_of(rows: Rows) -> list[Comparison]:
    return comparisons(rows.query("from rows", ["system", "measured_at", "characters", "seconds", "language"]))


def speed_notes(comparison: Comparison, now: pl.DataFrame) -> list[str]:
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


def _labels(comparison: Comparison) -> dict[str, str]:
    labels = {_LENGTHS: lengths_text(comparison)} if comparison.lengths else {}
    return labels | ({GROUP: group_name(comparison.group)} if comparison.groups > 1 else {})


def lengths_text(comparison: Comparison) -> str:
    return " to ".join(dict.fromkeys(f"{length:,.0f}" for length in comparison.lengths or ())) + " characters"


def _timed_earlier(now: pl.DataFrame) -> dict[str, str]:
    """The systems whose days are not those of the newest timing, each named with its date."""
    last = pl.col("last_measured")
    earlier = now.filter(last.max() - last >= WINDOW)["system", "last_measured"]
    return {system: f"{system} ({day_text(day)})" for system, day in earlier.iter_rows()}


def _headline(parts: list[tuple[dict[str, str], pl.DataFrame]]) -> str:
    is_split = len(parts) > 1 and any({_LENGTHS, GROUP} & set(labels) for labels, _ in parts)
    opening = "The systems were not all timed on like texts, so they compare only in part. " * is_split
    if len(parts) > _MOST_SPELLED_OUT:
        return opening + who_leads_where([Section(labels, table, "") for labels, table in parts], "is the fastest")
    return opening + " ".join(_setting(labels) + _finding(table) for labels, table in parts)


def _setting(labels: dict[str, str]) -> str:
    own = {field: (value,) for field, value in labels.items() if field not in (_LENGTHS, GROUP)}
    further = [f"{word} {labels[field]}, " for field, word in ((GROUP, "in"), (_LENGTHS, "on")) if field in labels]
    return capitalised(setting_of(own) + "".join(further))


def _finding(table: pl.DataFrame) -> str:
    first, *rest = table.iter_rows(named=True)
    speed = f"{per_second(first['chars_per_second'])} characters a second"
    if not rest:
        return f"{first['system']} generates {speed}."
    if close := [row["system"] for row in rest if row["rank"] == 1]:
        said = f"{first['system']} has the highest median, {speed}; the timings are too few or varied to rank it above "
        said, named = f"{said}{listed(close)}.", close
    else:
        second = f"{rest[0]['system']} follows at {per_second(rest[0]['chars_per_second'])}"
        said, named = f"{first['system']} is the fastest, at {speed}; {second}.", [rest[0]["system"]]
    earlier = [dated for system, dated in _timed_earlier(table).items() if system in (first["system"], *named)]
    return said + (f" Timed earlier: {listed(earlier)}." if earlier else "")
