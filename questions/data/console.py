"""Anything else: SQL on the warehouse, and copies of it for other tools."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from voicerank import charts, defaults
from voicerank.questions.answer import Answer
from voicerank.questions.context import Context
from voicerank.sql import comment, folder
from voicerank.warehouse.storage import copies
from voicerank.warehouse.storage.repair import repair_workspace
from voicerank.warehouse.storage.saved_queries import forget_query, keep_query, queries_in


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class QueryResult(Answer):
    truncated: bool
    """Whether the query has more rows than `max_rows`."""

    @property
    def holds_votes(self) -> bool:
        """Whether `leaderboard(query=...)` could rank these rows."""
        from voicerank.warehouse.queries.query_votes import looks_like_votes

        return looks_like_votes(self.table)

    def chart(self, x: str | None = None, y: str | None = None, colour: str | None = None) -> charts.Chart:
        """A quick chart of the number `y` for each `x`: by default the first column and the last number."""
        return self._labelled(charts.quick.quick_chart(self.table, x, y, colour))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Repaired(Answer):
    """A row for each damaged file, and for each thing that could not be brought back."""

    missing: tuple[str, ...]


def sql(
    context: Context,
    query: str,
    *,
    max_rows: int | None = None,
    time_limit: float = defaults.SQL_SECONDS,
    memory_limit: float = defaults.SQL_GIGABYTES,
) -> QueryResult:
    """Run read-only SQL on the views. The limits are in seconds and gigabytes."""
    from voicerank.warehouse.queries.console import QueryLimits, run_query

    context.require_owner()
    simulated = context.simulated
    limits = QueryLimits(time_limit, int(memory_limit * 1e9), None if max_rows is None else max_rows + 1)
    table = run_query(context.workspace, query, limits)
    truncated = max_rows is not None and table.height > max_rows
    return QueryResult(table=table[:max_rows], truncated=truncated, is_simulated=simulated)


def schema(context: Context) -> Answer:
    """Each column of each view, with its type and meaning."""
    context.require_owner()
    return Answer(table=context.snapshot().schema)


def starter_queries(context: Context) -> dict[str, str]:
    """Useful queries to start from, by title."""
    return {comment(text): text for text in folder("starters").values()}


def saved_queries(context: Context) -> dict[str, str]:
    """The queries saved in this workspace, by name."""
    context.require_owner()
    return queries_in(context.folder)


def save_query(context: Context, name: str, query: str) -> None:
    """Keep a query for everyone who uses this workspace."""
    context.require_owner()
    keep_query(context.folder, name, query)


def delete_query(context: Context, name: str) -> None:
    """Remove a saved query."""
    context.require_owner()
    forget_query(context.folder, name)


def export(context: Context, out: str | Path) -> list[str]:
    """Write the views as plain tables, and return their names.

    `out` is a standalone .duckdb file, a .parquet file for the votes alone, or a folder of Parquet files.
    """
    context.require_owner()
    context.snapshot()
    return copies.export(context.workspace, Path(out))


def backup(context: Context, out: str | Path) -> None:
    """Copy the whole workspace to a new folder, safely while it is in use, and check the copy."""
    context.require_owner()
    copies.back_up(context.workspace, Path(out))


def repair(context: Context) -> Repaired:
    """Check every file of the workspace. If one is damaged, return to the newest good state."""

    context.require_owner()
    done = repair_workspace(context.workspace)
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
