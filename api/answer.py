"""What every question returns: a table, a sentence, the notes on it, and where its numbers came from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from voicerank import exports
from voicerank.errors import VoicerankError
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.rows import Rows
from voicerank.wording import capitalised, counted, day_text

if TYPE_CHECKING:
    import altair as alt

    Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart

SIMULATED = "Simulated data: these are not real systems or listeners."


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    table: pl.DataFrame
    """The command's columns, unrounded."""
    headline: str = ""
    """The answer in a sentence."""
    notes: tuple[str, ...] = ()
    rows: Rows | None = None
    """The stored rows that it rests on."""
    is_simulated: bool = False
    """For an answer without `rows`."""

    @property
    def simulated(self) -> bool:
        return self.is_simulated or (self.rows is not None and self.rows.snapshot.catalog.simulated)

    @property
    def sql(self) -> str | None:
        """A query for the rows behind the answer."""
        return self.rows.sql if self.rows else None

    @cached_property
    def caption(self) -> str:
        """The filters, the amount of data and its dates."""
        parts = _describe(self.rows) if self.rows else []
        return " · ".join([*parts, "simulated data"] if self.simulated else parts)

    def chart(self) -> Chart:
        raise VoicerankError("This answer has a table but no chart.")

    def export(self, format: str = "csv") -> bytes:
        """The table as csv, json or parquet. Simulated data gains a column that says so."""
        labelled = self.simulated and "simulated" not in self.table.columns
        return exports.encode(self.table.with_columns(simulated=True) if labelled else self.table, format)

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.headline, str(self.table), *self.notes, self.caption]))


def stacked(parts: Iterable[tuple[Mapping[str, str], pl.DataFrame]]) -> pl.DataFrame:
    """One table from the tables of several parts, led by the columns that tell the parts apart."""
    tables = [
        table.select(*(pl.lit(value).alias(label_column(field, table)) for field, value in labels.items()), pl.all())
        if labels
        else table
        for labels, table in parts
    ]
    return tables[0] if len(tables) == 1 else pl.concat(tables, how="diagonal_relaxed")


def label_column(field: str, table: pl.DataFrame) -> str:
    """A user's column may share its name with one of the answer's, such as `group`."""
    return f"by_{field}" if field in table.columns else field


def _describe(rows: Rows) -> list[str]:
    kind = KINDS[rows.kind]
    units = [unit for unit in ("rater", "sentence") if unit in rows.fields]
    times = [kind.time] if kind.time in rows.fields else []
    measures = ["count(*)", *(f"count(distinct {unit}_code)" for unit in units)]
    measures += [f"{end}({time})::date" for time in times for end in ("min", "max")]
    uses = [*(f"{unit}_code" for unit in units), *filter(None, times)]
    total, *found = rows.query(f"select {', '.join(measures)} from rows", uses).row(0)
    filters = str(rows.slice)
    parts = [capitalised(filters)] if filters else []
    parts += [counted(total, kind.noun), *map(counted, found, units)]
    if days := [day_text(day) for day in found[len(units) :] if day]:
        return [*parts, " to ".join(dict.fromkeys(days))]
    imported = "select max(imported_at)::date from store.imports where undone_at is null and kind = ?"
    day = rows.snapshot.query(imported, [rows.kind]).item()
    return [*parts, f"imported {day_text(day)}"]
