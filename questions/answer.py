"""What every question returns: a table, a sentence, the notes on it, and where its numbers came from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import polars as pl

from voicerank import charts
from voicerank.errors import VoicerankError
from voicerank.questions.context import Context
from voicerank.questions.parts import joint_headline, joint_notes, name_of, setting_for, without_tests
from voicerank.warehouse import exports
from voicerank.warehouse.queries.overview import extent, last_imported
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import capitalised, counted, day_text

SIMULATED = "Simulated data: these are not real systems or listeners."


@dataclass(frozen=True, eq=False)
class Part:
    """An answer's result for one group of its rows, such as a language."""

    labels: dict[str, str]
    """The values that set it apart from the others, such as {"language": "Tamil"}."""
    table: pl.DataFrame
    headline: str = ""
    """A sentence that can follow "In Tamil, ". The answer adds that opening."""
    notes: Sequence[str] = ()

    @property
    def name(self) -> str:
        return name_of(self.labels)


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
    parts: tuple[Part, ...] = ()
    palette: tuple[str, ...] = ()
    """All of the study's systems, in the order that fixes their colours."""

    @classmethod
    def of(
        cls,
        context: Context,
        parts: Iterable[Part],
        rows: Rows | None,
        *,
        headline: str | None = None,
        summary: str = "",
        preface: str = "",
        before: Iterable[str] = (),
        after: Iterable[str] = (),
        **fields: Any,
    ) -> Self:
        """Stack the parts' tables, and join their headlines and notes.

        `headline` replaces theirs, `summary` does so if they are too many to spell out, and `preface` comes first.
        `before` and `after` are notes on the whole answer. `fields` are a subclass's, or the table or the notes.
        """
        where, palette = rows.slice.labels if rows else {}, tuple(context.system_names())
        parts = tuple(replace(part, headline=_opened(part, where, palette)) for part in parts)
        said = headline or joint_headline([part.headline for part in parts if part.headline], summary)
        joined: dict[str, Any] = {
            "table": stacked((part.labels, part.table) for part in parts),
            "headline": preface + said,
            "notes": (*before, *joint_notes([(part.labels, part.notes) for part in parts]), *after),
        }
        return cls(
            rows=rows, is_simulated=rows is None and context.simulated, parts=parts, palette=palette, **joined | fields
        )

    def only(self, part: Part) -> Self:
        """One part as an answer of its own."""
        return replace(self, table=part.table, headline=part.headline, parts=(part,))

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

    def chart(self) -> charts.Chart:
        raise VoicerankError("This answer has a table but no chart.")

    def export(self, format: str = "csv") -> bytes:
        """The table as csv, json or parquet. Simulated data gains a column that says so."""
        labelled = self.simulated and "simulated" not in self.table.columns
        return exports.encode(self.table.with_columns(simulated=True) if labelled else self.table, format)

    def _panels(self, plot: Callable[[Any], charts.Chart]) -> charts.Chart:
        """The plot of each part, one under another."""
        return charts.style.panels([(part.name, plot(part)) for part in self.parts], self.simulated)

    def _labelled(self, plot: charts.Chart) -> charts.Chart:
        return charts.style.finished(plot, self.simulated)

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.headline, str(self.table), *self.notes, self.caption]))


def stacked(parts: Iterable[tuple[Mapping[str, str], pl.DataFrame]]) -> pl.DataFrame:
    """One table from the tables of several parts, led by the columns that tell the parts apart."""

    def led(labels: Mapping[str, str], table: pl.DataFrame) -> pl.DataFrame:
        shown = without_tests(labels) if "test" in table.columns else labels
        # A user's column may share its name with one of the answer's, such as `group`.
        columns = {f"by_{field}" if field in table.columns else field: pl.lit(value) for field, value in shown.items()}
        return table.select(*(cell.alias(name) for name, cell in columns.items()), pl.all()) if columns else table

    tables = [led(*part) for part in parts]
    return tables[0] if len(tables) == 1 else pl.concat(tables, how="diagonal_relaxed")


def _opened(part: Part, where: Mapping[str, tuple[str, ...]], systems: Sequence[str]) -> str:
    """A system's name keeps its own spelling, even at the start of a sentence."""
    sentence = part.headline
    if sentence and (setting := setting_for({**where, **{field: (value,) for field, value in part.labels.items()}})):
        return setting + sentence
    names = [*systems, *part.table.get_column("system", default=pl.Series(dtype=pl.String)).unique()]
    is_a_name = any(sentence.startswith(name) and not sentence[len(name) :][:1].isalnum() for name in names)
    return sentence if is_a_name else capitalised(sentence)


def _describe(rows: Rows) -> list[str]:
    amounts, days = extent(rows)
    dates = " to ".join(dict.fromkeys(map(day_text, days)))
    dates = dates or f"imported {day_text(last_imported(rows.snapshot, rows.kind))}"
    return [*filter(None, [capitalised(str(rows.slice))]), *map(counted, amounts.values(), amounts), dates]
