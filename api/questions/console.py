"""Anything else: SQL on the warehouse, and copies of it for other tools."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from voicerank import sql
from voicerank.answer import Answer
from voicerank.questions.base import StudyBase
from voicerank.warehouse import copies, saved_queries

if TYPE_CHECKING:
    from voicerank.answer import Chart


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class QueryResult(Answer):
    truncated: bool
    """Whether the query has more rows than `max_rows`."""

    @property
    def holds_votes(self) -> bool:
        """Whether `leaderboard(query=...)` could rank these rows."""
        from voicerank.warehouse.query_votes import looks_like_votes

        return looks_like_votes(self.table)

    def chart(self, x: str | None = None, y: str | None = None, colour: str | None = None) -> Chart:
        """A quick chart of the number `y` for each `x`: by default the first column and the last number."""
        from voicerank.charts.quick import quick_chart

        return quick_chart(self, x, y, colour)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Repaired(Answer):
    """A row for each damaged file, and for each thing that could not be brought back."""

    missing: tuple[str, ...]


class ConsoleQuestions(StudyBase):
    def sql(
        self, query: str, *, max_rows: int | None = None, time_limit: float = 60, memory_limit: float = 2
    ) -> QueryResult:
        """Run read-only SQL on the views. The limits are in seconds and gigabytes."""
        from voicerank.warehouse.console import Limits, run_query

        self._require_owner()
        simulated = self.simulated
        limits = Limits(time_limit, int(memory_limit * 1e9), None if max_rows is None else max_rows + 1)
        table = run_query(self._workspace, query, limits)
        truncated = max_rows is not None and table.height > max_rows
        return QueryResult(table=table[:max_rows], truncated=truncated, is_simulated=simulated)

    def schema(self) -> Answer:
        """Each column of each view, with its type and meaning."""
        self._require_owner()
        return Answer(table=self._snapshot().schema)

    def starter_queries(self) -> dict[str, str]:
        """Useful queries to start from, by title."""
        return {sql.comment(text): text for text in sql.folder("starters").values()}

    def saved_queries(self) -> dict[str, str]:
        """The queries saved in this workspace, by name."""
        self._require_owner()
        return saved_queries.saved(self.folder)

    def save_query(self, name: str, query: str) -> None:
        """Keep a query for everyone who uses this workspace."""
        self._require_owner()
        saved_queries.save(self.folder, name, query)

    def delete_query(self, name: str) -> None:
        """Remove a saved query."""
        self._require_owner()
        saved_queries.delete(self.folder, name)

    def export(self, out: str | Path) -> list[str]:
        """Write the views as plain tables, and return their names.

        `out` is a standalone .duckdb file, a .parquet file for the votes alone, or a folder of Parquet files.
        """
        self._require_owner()
        self._snapshot()
        return copies.export(self._workspace, Path(out))

    def backup(self, out: str | Path) -> None:
        """Copy the whole workspace to a new folder, safely while it is in use, and check the copy."""
        self._require_owner()
        copies.back_up(self._workspace, Path(out))

    def repair(self) -> Repaired:
        """Check every file of the workspace. If one is damaged, return to the newest good state."""
        from voicerank.warehouse.repair import repair

        self._require_owner()
        done = repair(self._workspace)
        if not done.damage:
            return Repaired(table=pl.DataFrame(), headline="Nothing is damaged.", missing=())
        found = [("damaged", what) for what in done.damage] + [("missing", what) for what in done.missing]
        lacks = "It lacks what is listed as missing." if done.missing else "Nothing is missing."
        return Repaired(
            table=pl.DataFrame(found, schema=["finding", "what"], orient="row"),
            headline=f"The workspace is back at its newest good state. {lacks}",
            notes=(f"The damaged files are in {done.aside}, for you to delete.",) if done.aside.exists() else (),
            missing=tuple(done.missing),
        )
