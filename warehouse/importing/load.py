"""Loading one table into the warehouse: stage its rows, match the repeats, store the rest, and record it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import NOW
from voicerank.warehouse.importing.codes import Coder
from voicerank.warehouse.importing.interpret import Interpreted, Interpreter, untallied
from voicerank.warehouse.importing.layout import Layout, recognise
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.repeats import Repeats, may_repeat
from voicerank.warehouse.importing.staging import Staging
from voicerank.warehouse.importing.storing import Store
from voicerank.warehouse.importing.table import BATCH_ROWS, Table
from voicerank.warehouse.kinds.fields import LINE

Progress = Callable[[str, float], None]
"""Told the name of the table being read, and the share of it that is done."""


@dataclass(frozen=True)
class Imported:
    """What became of one table's rows: read = added + already_there + excluded + rejected."""

    import_id: int
    source: str
    kind: str
    read: int
    added: int
    already_there: int
    excluded: int
    rejected: int


def load(
    connection: DuckDBPyConnection, layout: Layout, options: Options, progress: Progress | None = None
) -> Imported:
    table, kind = layout.table, layout.kind.name
    import_id, first_row = _next_numbers(connection, layout)
    connection.execute("create or replace temp table matched (staged_id bigint, stored_id bigint)")
    store, coder = Store(connection, layout, import_id), Coder(connection, layout)
    searched = not options.keep_duplicates and may_repeat(connection, layout)
    staging = Staging(connection, kind, None if searched else store.keep)
    staged, rejected, simulated = 0, 0, False
    for batch, done in _interpreted(layout, options):
        _reject(connection, layout, options, batch, import_id)
        rejected += batch.problems.height
        for rows in untallied(batch.rows, staged, table.name):
            staging.add(_as_stored(rows, store, coder, first_row + staged))
            staged += rows.height
            simulated |= "simulated" in rows.columns and rows["simulated"].any()
        if progress:
            progress(table.name, 0.9 * done)
    if not staged + rejected:
        raise VoicerankError(f"{table.name} has a header but no rows.")
    staging.finish()
    if searched:
        Repeats(connection, layout, frozenset(store.filled)).match()
        store.keep("staged")
    added, excluded = store.new_rows(first_row)
    already_there = staged - added - excluded
    summary = Imported(import_id, table.name, kind, staged + rejected, added, already_there, excluded, rejected)
    _record(store, summary, simulated)
    if progress:
        progress(table.name, 1.0)
    return summary


def append(connection: DuckDBPyConnection, table: Table, options: Options) -> None:
    """Add the product's own rows to the import of the same name, as a running listening test does."""
    load(connection, recognise(replace(table, continues=True), options), options)


def _next_numbers(connection: DuckDBPyConnection, layout: Layout) -> tuple[int, int]:
    [(continued, next_import, next_row)] = connection.execute(
        """select max(import_id) filter (source = ? and kind = ? and undone_at is null),
            coalesce(max(import_id), 0) + 1, (select coalesce(max(row_id), 0) + 1 from store.import_rows)
        from store.imports""",
        [layout.table.name, layout.kind.name],
    ).fetchall()
    return continued if continued and layout.table.continues else next_import, next_row


def _interpreted(layout: Layout, options: Options) -> Iterator[tuple[Interpreted, float]]:
    """The next batch is read while this one is stored."""
    interpreter = Interpreter(layout, options)
    batches = ((interpreter.interpret(text), done) for text, done in layout.table.batches(BATCH_ROWS))
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def _reject(
    connection: DuckDBPyConnection, layout: Layout, options: Options, batch: Interpreted, import_id: int
) -> None:
    if batch.problems.is_empty():
        return
    if not options.skip_invalid:
        line, column, value, problem = batch.problems.row(0)
        others = batch.problems.height - 1
        raise VoicerankError(
            f"{layout.table.place(line, column, value)}: {problem}. "
            + (f"At least {others:,} more {'row has' if others == 1 else 'rows have'} a problem. " if others else "")
            + "Nothing was imported; --skip-invalid loads the other rows and keeps the bad ones for review."
        )
    bad = batch.text.drop(layout.private).join(batch.problems.select(LINE), LINE, how="semi")
    cells = bad.select(LINE, cells=pl.struct(pl.exclude(LINE)).struct.json_encode())
    rejects = batch.problems.join(cells, LINE, how="left").select(pl.lit(import_id), pl.all())
    connection.from_arrow(rejects.to_arrow()).insert_into("store.rejects")


def _as_stored(rows: pl.DataFrame, store: Store, coder: Coder, first_row: int) -> pl.DataFrame:
    fields = store.layout.fields
    stored = [name for name in rows.columns if name != LINE and fields[name].stored]
    # A default is stored as null, so that a field in which no file differs costs nothing.
    defaults = {name: default for name in stored if (default := fields[name].default) is not None}
    rows = rows.with_columns(pl.col(name).replace(default, None) for name, default in defaults.items())
    store.make_room_for(filled := [name for name in stored if rows[name].null_count() < rows.height])
    return coder.encode(rows.select(LINE, *filled)).with_columns(
        row_id=pl.int_range(first_row, first_row + rows.height), source_reason=_source_reason(rows, store.layout)
    )


def _source_reason(rows: pl.DataFrame, layout: Layout) -> pl.Series | pl.Expr:
    causes = {
        "exclusion_reason": pl.col("exclusion_reason").cast(pl.String),
        "flagged": pl.when("flagged").then(pl.lit("flagged by its source")),
        "counts": pl.when(~pl.col("counts")).then(pl.lit("its source says that it does not count")),
    }
    stated = [cause for name, cause in causes.items() if name in rows.columns and name in layout.kind.by_name]
    return rows.select(pl.coalesce(*stated, pl.lit(""))).to_series() if stated else pl.lit(None, pl.String)


def _record(store: Store, summary: Imported, simulated: bool) -> None:
    connection, layout = store.connection, store.layout
    counts = [summary.read, summary.added, summary.already_there, summary.excluded, summary.rejected]
    filled = set(store.filled)
    for fields, *before in connection.execute(
        """delete from store.imports where import_id = ?
        returning fields, rows_read, added, already_there, excluded, rejected""",
        [summary.import_id],
    ).fetchall():
        filled |= set(fields)
        counts = [now + earlier for now, earlier in zip(counts, before, strict=True)]
    facts = [summary.source, summary.kind, layout.table.digest, sorted(filled), sorted(layout.constants)]
    connection.execute(
        f"insert into store.imports values (?, {NOW}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null, null)",
        [summary.import_id, *facts, simulated, *counts],
    )
