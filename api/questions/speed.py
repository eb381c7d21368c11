"""How fast does each system speak a text?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics import throughput
from voicerank.answer import Answer, stacked
from voicerank.questions.base import By, Filters, StudyBase, nothing_in
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Slice
from voicerank.wording import day_text, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_FEW_TIMINGS = 5


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Throughput(Answer):
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]
    """The labels and the table of each value of `by`."""
    palette: tuple[str, ...]

    def chart(self) -> Chart:
        """Each median with the middle half of its timings; for a history, a line for each system."""
        from voicerank.charts.offers import speed_charts

        return speed_charts(self)


class SpeedQuestions(StudyBase):
    def throughput(self, *, by: By = None, history: bool = False, **filters: Unpack[Filters]) -> Throughput:
        """Median characters per second, download included, over the three days up to the newest timing.

        With `history`, the table has that figure as it stood on each day.
        """
        rows = self._rows("speed", **filters)
        parts = [(labels, timings_of(part)) for labels, part in self._parts(rows, by)]
        if parts[0][1].is_empty():
            raise nothing_in(rows)
        now = [throughput.current(timings) for _, timings in parts]
        tables = [throughput.history(timings) for _, timings in parts] if history else now
        labelled = [(labels, table) for (labels, _), table in zip(parts, tables, strict=True)]
        return Throughput(
            table=stacked(labelled),
            headline=_headline(now),
            notes=tuple(speed_notes(pl.concat(now))),
            rows=rows,
            parts=tuple(labelled),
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


def timings_of(rows: Rows) -> pl.DataFrame:
    return rows.query("from rows", ["system", "measured_at", "characters", "seconds"])


def speed_notes(now: pl.DataFrame) -> list[str]:
    newest = now.select(pl.col("last_measured").max()).item()
    notes = [
        "Throughput is the median of characters ÷ seconds, download included, over the three days up to "
        f"{day_text(newest)}."
    ]
    for chosen, said in (
        (pl.col("timings") == 0, "Not timed in those days, so without a figure"),
        (pl.col("timings").is_between(1, _FEW_TIMINGS - 1), f"Timed fewer than {_FEW_TIMINGS} times in those days"),
    ):
        if names := now.filter(chosen)["system"].unique(maintain_order=True).to_list():
            notes.append(f"{said}: {listed(names)}.")
    return notes


def per_second(speed: float) -> str:
    return f"{speed:,.0f}" if speed >= 10 else f"{speed:.2g}"


def _headline(tables: list[pl.DataFrame]) -> str:
    if len(tables) > 1:
        fastest = pl.Series("system", [table["system"][0] for table in tables]).value_counts()
        name, count = fastest.sort("count", "system", descending=[True, False]).row(0)
        return f"{name} has the highest median throughput in {count} of {len(tables)} slices."
    first, *rest = tables[0].drop_nulls("chars_per_second").iter_rows(named=True)
    speed = f"{per_second(first['chars_per_second'])} characters a second"
    if not rest:
        return f"{first['system']} generates {speed}."
    if close := [row["system"] for row in rest if row["rank"] == 1]:
        return f"{first['system']} has the highest median, {speed}; {listed(close)} can be as fast."
    second = f"{rest[0]['system']} follows at {per_second(rest[0]['chars_per_second'])}"
    return f"{first['system']} is the fastest, at {speed}; {second}."
