"""Loading one table into the warehouse: stage its rows, match the repeats, store the rest, and record it."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import NOW
from voicerank.warehouse.derive import derive
from voicerank.warehouse.importing import plausibility
from voicerank.warehouse.importing.advice.bad_rows import refusal_of
from voicerank.warehouse.importing.census import Census
from voicerank.warehouse.importing.codes import Coder
from voicerank.warehouse.importing.interpret import Interpreted, Interpreter, untallied
from voicerank.warehouse.importing.layout import Layout, source_reason
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.recognising import recognise
from voicerank.warehouse.importing.repeats import clicks
from voicerank.warehouse.importing.repeats.matching import Repeats, may_repeat
from voicerank.warehouse.importing.staging import Staging
from voicerank.warehouse.importing.storing import Store
from voicerank.warehouse.importing.table import BATCH_ROWS, Table, is_private
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.undoing import undo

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


def load_all(
    connection: DuckDBPyConnection, layouts: Sequence[Layout], options: Options, progress: Progress | None = None
) -> tuple[list[Imported], list[Census]]:
    """The tables of one import, after taking back the imports that they replace."""
    _take_back(connection, options.replace, {layout.kind.name for layout in layouts})
    done: list[Imported] = []
    censuses = [Census(layout) for layout in layouts]
    for counted in censuses:
        table = counted.layout.table
        paths = {each.import_id: layout.table.path for each, layout in zip(done, layouts, strict=False)}
        sheets = [number for number, path in paths.items() if table.sheet and path == table.path]
        done.append(_load(connection, counted, options, progress, list(paths), sheets))
    plausibility.check(censuses)
    return done, censuses


def append(connection: DuckDBPyConnection, table: Table, options: Options) -> None:
    """Add the product's own rows to the import of the same name, as a running listening test does."""
    _load(connection, Census(recognise(replace(table, continues=True), options)), options)


def _take_back(connection: DuckDBPyConnection, imports: Sequence[int], kinds: set[str]) -> None:
    held = dict(connection.execute("select import_id, kind from store.imports where undone_at is null").fetchall())
    for number in dict.fromkeys(imports):
        if held.get(number) not in kinds:
            why = f"holds {held[number]}, and this holds {' and '.join(kinds)}" if number in held else "is not there"
            raise VoicerankError(f"Import {number} cannot be replaced: it {why}.")
        undo(connection, number)
    if imports:
        derive(connection)


def _load(
    connection: DuckDBPyConnection,
    counted: Census,
    options: Options,
    progress: Progress | None = None,
    unfinished: Sequence[int] = (),
    other_sheets: Sequence[int] = (),
) -> Imported:
    layout = counted.layout
    table, kind = layout.table, layout.kind.name
    import_id, first_row = _next_numbers(connection, layout)
    connection.execute("create or replace temp table matched (staged_id bigint, stored_id bigint)")
    store, coder = Store(connection, layout, import_id), Coder(connection, layout)
    searched = not options.keep_duplicates and may_repeat(connection, layout)
    staging = Staging(connection, kind, None if searched else store.keep)
    staged, rejected, simulated = 0, 0, False
    for batch, done in _interpreted(counted, options):
        _reject(connection, layout, options, batch, import_id)
        rejected += batch.bad_lines.height
        for rows in untallied(batch.rows, staged, table.name):
            staging.add(_as_stored(rows, store, coder, first_row + staged))
            staged += rows.height
            simulated |= "simulated" in rows.columns and rows["simulated"].any()
        if progress:
            progress(table.name, 0.9 * done)
    if not staged + rejected:
        raise VoicerankError(f"{table.name} has a header but no rows{' with an answer' * bool(table.sample.height)}.")
    staging.finish()
    digest = " ".join(filter(None, [table.digest(), table.sheet])) if table.digest else ""
    if searched:
        Repeats(connection, layout, options, frozenset(store.filled), digest, unfinished, other_sheets).match()
        store.keep("staged")
    if not (options.keep_duplicates or table.continues):
        clicks.exclude_repeats(connection, layout, store.filled, import_id)
    added, excluded = store.new_rows(first_row)
    already_there = staged - added - excluded
    summary = Imported(import_id, table.name, kind, staged + rejected, added, already_there, excluded, rejected)
    _record(store, summary, digest, simulated)
    if progress:
        progress(table.name, 1.0)
    return summary


def _next_numbers(connection: DuckDBPyConnection, layout: Layout) -> tuple[int, int]:
    [(continued, next_import, next_row)] = connection.execute(
        """select max(import_id) filter (source = ? and kind = ? and undone_at is null),
            coalesce(max(import_id), 0) + 1, (select coalesce(max(row_id), 0) + 1 from store.import_rows)
        from store.imports""",
        [layout.table.name, layout.kind.name],
    ).fetchall()
    return continued if continued and layout.table.continues else next_import, next_row


def _interpreted(counted: Census, options: Options) -> Iterator[tuple[Interpreted, float]]:
    """The next batch is read while this one is stored."""
    interpreter = Interpreter(counted.layout, options)

    def read() -> Iterator[tuple[Interpreted, float]]:
        for text, done in counted.layout.table.batches(BATCH_ROWS):
            counted.add((batch := interpreter.interpret(text)).rows)
            yield batch, done

    batches = read()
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
        raise refusal_of(layout, batch)
    private = [column for column in batch.text.columns if is_private(column)]
    bad = batch.text.drop(private).join(batch.bad_lines.select(LINE), LINE, how="semi").unique(LINE, keep="first")
    cells = bad.select(LINE, cells=pl.struct(pl.exclude(LINE)).struct.json_encode())
    rejects = batch.bad_lines.drop("field").join(cells, LINE, how="left").select(pl.lit(import_id), pl.all())
    connection.from_arrow(rejects.to_arrow()).insert_into("store.rejects")


def _as_stored(rows: pl.DataFrame, store: Store, coder: Coder, first_row: int) -> pl.DataFrame:
    fields = store.layout.fields
    stored = [name for name in rows.columns if name != LINE and fields[name].stored]
    # A default is stored as null, so that a field in which no file differs costs nothing.
    defaults = {name: default for name in stored if (default := fields[name].default) is not None}
    rows = rows.with_columns(pl.col(name).replace(default, None) for name, default in defaults.items())
    store.make_room_for(filled := [name for name in stored if rows[name].null_count() < rows.height])
    return coder.encode(rows.select(LINE, *filled)).with_columns(
        row_id=pl.int_range(first_row, first_row + rows.height),
        source_reason=pl.lit(
            rows.with_columns(source_reason=source_reason(rows.columns, store.layout))["source_reason"]
        ),
    )


def _record(store: Store, summary: Imported, digest: str, simulated: bool) -> None:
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
    headers = {name: column for name, column in layout.columns.items() if column in layout.table.columns}
    facts = [summary.source, summary.kind, digest, sorted(filled), sorted(layout.constants)]
    connection.execute(
        f"insert into store.imports values (?, {NOW}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null, ?)",
        [summary.import_id, *facts, simulated, *counts, json.dumps(headers)],
    )
