"""Loading one table into the warehouse: stage its rows, match the repeats, store the rest, and record it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import NOW, identifier
from voicerank.warehouse.catalog import Catalog, sql_type
from voicerank.warehouse.derive import reason_sql
from voicerank.warehouse.importing.codes import Coder
from voicerank.warehouse.importing.interpret import Interpreted, Interpreter, untallied
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.repeats import Repeats
from voicerank.warehouse.importing.staging import Staging
from voicerank.warehouse.importing.table import BATCH_ROWS
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.undoing import restate_holders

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


@dataclass
class _Staged:
    staging: Staging
    filled: set[str]
    rows: int = 0
    rejected: int = 0
    simulated: bool = False


def load(
    connection: DuckDBPyConnection, layout: Layout, options: Options, progress: Progress | None = None
) -> Imported:
    table, kind = layout.table, layout.kind
    import_id, first_row = _next_numbers(connection, layout)
    connection.execute("create or replace temp table matched (staged_id bigint, stored_id bigint)")
    staged, coder = _Staged(Staging(connection, kind.name), set()), Coder(connection, layout)
    for batch, done in _interpreted(layout, options):
        _reject(connection, layout, options, batch, import_id)
        staged.rejected += batch.problems.height
        for rows in untallied(batch.rows, staged.rows, table.name):
            _stage(connection, layout, coder, rows, staged, first_row)
        if progress:
            progress(table.name, 0.9 * done)
    if not staged.rows + staged.rejected:
        raise VoicerankError(f"{table.name} has a header but no rows.")
    repeats = Repeats(connection, layout, frozenset(staged.filled))
    searched = not options.keep_duplicates and repeats.are_possible()
    staged.staging.finish(searched)
    if searched:
        repeats.drop_repeated_ids()
        repeats.match_ids()
        repeats.match_content()
    added, excluded = _store(connection, layout, staged, import_id)
    already_there = staged.rows - added - excluded
    summary = Imported(
        import_id,
        table.name,
        kind.name,
        staged.rows + staged.rejected,
        added,
        already_there,
        excluded,
        staged.rejected,
    )
    _record(connection, layout, staged, summary)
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
            f'{layout.table.name}, {layout.table.unit} {line}, column "{column}", value "{value[:80]}": {problem}. '
            + (f"At least {others:,} more {'row has' if others == 1 else 'rows have'} a problem. " if others else "")
            + "Nothing was imported; --skip-invalid loads the other rows and keeps the bad ones for review."
        )
    bad = batch.text.drop(layout.private).join(batch.problems.select(LINE), LINE, how="semi")
    cells = bad.select(LINE, cells=pl.struct(pl.exclude(LINE)).struct.json_encode())
    rejects = batch.problems.join(cells, LINE, how="left").select(pl.lit(import_id), pl.all())
    connection.from_arrow(rejects.to_arrow()).insert_into("store.rejects")


def _stage(
    connection: DuckDBPyConnection,
    layout: Layout,
    coder: Coder,
    rows: pl.DataFrame,
    staged: _Staged,
    first_row: int,
) -> None:
    staged.simulated |= "simulated" in rows.columns and rows["simulated"].any()
    stored = [name for name in rows.columns if name != LINE and layout.fields[name].stored]
    # A default is stored as null, so that a field in which no file differs costs nothing.
    defaults = {name: default for name in stored if (default := layout.fields[name].default) is not None}
    rows = rows.with_columns(pl.col(name).replace(default, None) for name, default in defaults.items())
    filled = [name for name in stored if rows[name].null_count() < rows.height]
    _add_columns(connection, layout, [name for name in filled if name not in staged.filled])
    staged.filled.update(filled)
    start = first_row + staged.rows
    coded = coder.encode(rows.select(LINE, *filled)).with_columns(
        row_id=pl.int_range(start, start + rows.height), source_reason=_source_reason(rows, layout)
    )
    if coded.height:
        staged.staging.add(coded)
    staged.rows += rows.height


def _source_reason(rows: pl.DataFrame, layout: Layout) -> pl.Series | pl.Expr:
    causes = {
        "exclusion_reason": pl.col("exclusion_reason"),
        "flagged": pl.when("flagged").then(pl.lit("flagged by its source")),
        "counts": pl.when(~pl.col("counts")).then(pl.lit("its source says that it does not count")),
    }
    stated = [cause for name, cause in causes.items() if name in rows.columns and name in layout.kind.by_name]
    return rows.select(pl.coalesce(*stated, pl.lit(""))).to_series() if stated else pl.lit(None, pl.String)


def _add_columns(connection: DuckDBPyConnection, layout: Layout, names: list[str]) -> None:
    if not names:
        return
    kind, catalog = layout.kind.name, Catalog(connection)
    stored = catalog.stored(kind)
    for field in (layout.fields[name] for name in names):
        if field.name not in stored:
            connection.execute("insert into store.added_fields values (?, ?, ?)", [kind, field.name, field.type])
        elif stored[field.name].type != field.type:
            held, now = ("an axis", "other values") if field.type == "kept" else ("plain text", "an axis")
            raise VoicerankError(
                f'The workspace holds "{field.name}" as {held}, but {layout.table.name} has {now}. Rename the column.'
            )
        if field.name not in stored or not catalog.has_column(kind, field):
            for table in (f"store.{kind}", "spilled"):
                # An undone import leaves its emptied column behind, perhaps with another type.
                connection.execute(f"alter table {table} drop column if exists {identifier(field.name)}")
                connection.execute(f"alter table {table} add column {identifier(field.name)} {sql_type(field)}")


def _store(connection: DuckDBPyConnection, layout: Layout, staged: _Staged, import_id: int) -> tuple[int, int]:
    """Returns the numbers of new rows that count and that do not."""
    kind = layout.kind.name
    [(matches,)] = connection.execute("select count(*) from matched").fetchall()
    new = "from staged" + (" where row_id not in (select staged_id from matched) order by row_id" if matches else "")
    reason = reason_sql(layout.kind)
    new = f"select * exclude (\"{LINE}\") replace (nullif(source_reason, '') as source_reason) {new}"
    [(total, excluded)] = connection.execute(f"select count(*), count({reason}) from ({new})").fetchall()
    connection.execute(f"""
        insert into store.{kind} by name
        select * replace ({import_id} as import_id, {import_id} as last_import_id) from ({new})""")
    if not matches:
        connection.execute(
            f"insert into store.import_rows select {import_id}, row_id, row_id, source_reason from staged"
        )
        return total - excluded, excluded
    connection.execute(f"""
        delete from store.import_rows where import_id = {import_id} and row_id in (select stored_id from matched);
        insert into store.import_rows
        select {import_id}, coalesce(stored_id, row_id), row_id, source_reason
        from staged left join matched on staged_id = row_id order by row_id""")
    restate_holders(connection, kind, "select stored_id from matched")
    # A later export may know more about a row: a new column, or axes that were answered afterwards.
    columns = [identifier(layout.fields[name].column) for name in sorted(staged.filled)]
    knows_more = " or ".join(f"(old.{column} is null and new.{column} is not null)" for column in columns)
    connection.execute(f"""
        update store.{kind} as old set {", ".join(f"{c} = coalesce(old.{c}, new.{c})" for c in columns)}
        from matched join staged as new on new.row_id = staged_id
        where old.row_id = stored_id and ({knows_more})""")
    return total - excluded, excluded


def _record(connection: DuckDBPyConnection, layout: Layout, staged: _Staged, summary: Imported) -> None:
    counts = [summary.read, summary.added, summary.already_there, summary.excluded, summary.rejected]
    filled = set(staged.filled)
    for fields, *before in connection.execute(
        """delete from store.imports where import_id = ?
        returning fields, rows_read, added, already_there, excluded, rejected""",
        [summary.import_id],
    ).fetchall():
        filled |= set(fields)
        counts = [now + earlier for now, earlier in zip(counts, before, strict=True)]
    facts = [summary.source, summary.kind, layout.table.digest, sorted(filled), sorted(layout.constants)]
    connection.execute(
        f"insert into store.imports values (?, {NOW}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null)",
        [summary.import_id, *facts, staged.simulated, *counts],
    )
