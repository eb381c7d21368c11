"""Have the ratings moved over time?"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints
from voicerank.analytics.timeline import over_time
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, VoicerankError, require_choice
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.parts import joint_headline, opened, setting_of
from voicerank.questions.vote_fields import rows_by_value
from voicerank.warehouse.rows import Rows
from voicerank.wording import counted, day_text, listed

if TYPE_CHECKING:
    from collections.abc import Sequence

    from voicerank.answer import Chart

PERIODS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}
_USUAL_PERIODS, _MOST_PERIODS = 16, 750


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Timeline(Answer):
    period: str
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]
    palette: tuple[str, ...]

    @property
    def systems(self) -> list[str]:
        """From the highest overall rating."""
        every = pl.concat(table for _, table in self.parts).sort("group", "overall", descending=[False, True])
        return every["system"].unique(maintain_order=True).to_list()

    def chart(self, systems: Sequence[str] | None = None) -> Chart:
        """A line with its 95% band for each of these systems; by default the highest rated."""
        from voicerank.charts.timeline import timeline_chart

        return timeline_chart(self, systems)


class TimelineQuestions(StudyBase):
    def timeline(
        self, *, period: str = "auto", cumulative: bool = False, by: By = None, **filters: Unpack[Filters]
    ) -> Timeline:
        """Ratings for each day, week, month, quarter or year, from that period's votes alone.

        With `cumulative`, each period also has all the votes before it. `changed` marks a rating that differs from
        the system's `overall` one by more than chance.
        """
        require_choice("period", period, ("auto", *PERIODS))
        rows = self._rows("votes", **filters)
        days = rows.query("select distinct voted_at::date from rows", ["voted_at"]).to_series().drop_nulls()
        if days.is_empty():
            raise NoData("These votes have no dates. Import votes with a voted_at column, or widen the filters.")
        periods = {name: days.dt.truncate(every).n_unique() for name, every in PERIODS.items()}
        if period == "auto":
            period = next((name for name, count in periods.items() if count <= _USUAL_PERIODS), "year")
        if periods[period] > _MOST_PERIODS:
            raise VoicerankError(f"These votes span {periods[period]:,} {period}s. Choose a longer --period.")
        parts, headlines, undated = [], [], 0
        for labels, part in self._parts(rows, by):
            starts = part.select("voted_at").to_series().dt.date().dt.truncate(PERIODS[period])
            undated += starts.null_count()
            if found := rows_by_value(starts):
                parts.append((labels, over_time(part.votes(), _running(found) if cumulative else found)))
                headlines.append(_headline(part, parts[-1][1], period))
        notes = [
            f"Each {period} is fitted to {'all votes up to its end' if cumulative else 'its own votes'}, and placed so "
            "that its systems have the mean that they have overall. The bands are 95% intervals.",
            "A rating also moves when the languages, sentences or raters change.",
            f"{counted(undated, 'vote')} without a date count toward the overall rating only." if undated else "",
        ]
        return Timeline(
            table=stacked(parts),
            headline=joint_headline(headlines),
            notes=tuple(filter(None, notes)),
            rows=rows,
            period=period,
            parts=tuple(parts),
            palette=tuple(self.system_names()),
        )


def _running(periods: dict[date, Ints]) -> dict[date, Ints]:
    in_order, ends = np.concatenate(list(periods.values())), np.cumsum([len(rows) for rows in periods.values()])
    return {start: in_order[:end] for start, end in zip(periods, ends, strict=True)}


def _headline(rows: Rows, table: pl.DataFrame, period: str) -> str:
    span = counted(table["period"].n_unique(), period)
    if table["period"].n_unique() == 1:
        return opened(rows, f"all the votes fall within one {period}, so there is no change to show.")
    distance = (pl.col("rating") - pl.col("overall")).abs()
    changed = table.filter("changed").sort(distance, descending=True)
    if changed.is_empty():
        return opened(rows, f"over {span}, no rating moves by more than chance.")
    top, others = changed.row(0, named=True), changed["system"].unique(maintain_order=True)[1:]
    when, away = top["period"], top["rating"] - top["overall"]
    return (
        f"{setting_of(rows)}{top['system']} moves most over {span}: {abs(away):.0f} points "
        f"{'above' if away > 0 else 'below'} its overall rating in the {period} of {day_text(when)}."
        + (f" Also beyond chance: {listed(others)}." if len(others) else "")
    )
