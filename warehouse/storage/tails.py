"""Adding live answers to the warehouse without copying it.

The answers are imported into a miniature of the base, in memory: its small tables whole, and of its large ones only
the rows that an import would look at. What changed there is saved as the tail, in which each table of `store` is a
view of the base's rows and the new ones. So every query works on a tail as it does on a base.
"""

from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from voicerank.sql import identifier, literal
from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.derive import derive
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.storage import entries
from voicerank.warehouse.storage.generations import MARK, WRITER_SETTINGS, attach

_LARGE = [name for name, kind in KINDS.items() if not kind.describes]
_MOST_SPELLINGS = 2_000
_SMALLEST_BLOCK = 16_384


def write_tail(path: Path, base: Path, waiting: entries.Waiting) -> None:
    with duckdb.connect(config=WRITER_SETTINGS) as connection:
        connection.execute(f"{attach(base, 'base')}; copy from database base to memory (schema); use base")
        borrowed = _borrowed(connection, waiting)
        connection.execute("use memory")
        for table in _columns(connection, "base"):
            connection.execute(f"insert into store.{table} from base.store.{table} where {borrowed.get(table, 'true')}")
        connection.execute("detach base")
        entries.add_names(connection, waiting)
        entries.load(connection, waiting)
        derive(connection, has_all_rows=False)
        connection.execute(f"{attach(base, 'base')}; create schema tail")
        in_base = _columns(connection, "base")
        for table, columns in _columns(connection, "memory").items():
            if table in in_base:
                _lay_over_base(connection, table, columns, in_base[table], borrowed.get(table, "true"))
        entries.keep_in_tail(connection, waiting.entries)
        connection.execute(f"""
            attach {literal(str(path))} as saved (block_size {_SMALLEST_BLOCK}, storage_version 'v1.0.0');
            copy from database memory to saved; checkpoint saved""")


def _borrowed(connection: DuckDBPyConnection, waiting: entries.Waiting) -> dict[str, str]:
    """For each large table, the condition on the rows that the miniature needs."""
    catalog, [(mark,)] = Catalog(connection), connection.execute(MARK).fetchall()
    # New rows are numbered after the last one.
    wanted = ["select max(row_id) from store.import_rows"]
    if amended := entries.amended_votes(waiting.entries, mark):
        wanted += [f"select row_id from store.votes where vote_id in ({', '.join(map(literal, amended))})"]
    # A label takes the spelling that the workspace knows it by.
    given = {name for entry in waiting.entries for name in entry.cells}
    wanted += [
        f"(select min(row_id) from store.{kind} group by {identifier(name)} limit {_MOST_SPELLINGS})"
        for kind in _LARGE
        for name, field in catalog.stored(kind).items()
        if name in given and name in catalog.filled(kind) and catalog.has_column(kind, field)
        if field.type in ("label", "language", "kept")
    ]
    rows = _among([row for (row,) in connection.execute(" union ".join(wanted)).fetchall() if row])
    described = f"select import_id from store.imports where kind not in {tuple(_LARGE)}"
    imports = _among([number for (number,) in connection.execute(described).fetchall()], "import_id")
    return dict.fromkeys(_LARGE, rows) | {"import_rows": f"({rows} or {imports})", "rejects": "false"}


def _lay_over_base(
    connection: DuckDBPyConnection, table: str, columns: dict[str, str], in_base: dict[str, str], borrowed: str
) -> None:
    """Replace a table of the miniature with a view, and keep only the rows in which it differs from the base."""
    aligned = [name if in_base.get(name) == type_ else f"null::{type_} as {name}" for name, type_ in columns.items()]
    old, own = f"select {', '.join(aligned)} from base.store.{table}", f"tail.{table}"
    added = f"from store.{table} except all {old} where {borrowed}"
    gone = f"{old} where {borrowed} except all from store.{table}"
    if table in entries.DICTIONARIES:
        added = f"from store.{table} where code > (select coalesce(max(code), 0) from base.store.{table})"
    elif '"row_id"' in columns:
        if changed := [row for (row,) in connection.execute(f"select distinct row_id from ({gone})").fetchall()]:
            old += f" where not {_among(changed)}"
            added = f"from store.{table} where {_among(changed)} union ({added})"
        added = f"from ({added}) order by row_id"
    elif connection.execute(f"from ({gone}) limit 1").fetchall():
        return
    [(count,)] = connection.execute(f"create table {own} as {added}").fetchall()
    view = f"{old} union all from {own}" if count else old
    connection.execute(f"drop table store.{table}; create view store.{table} as {view}")
    if not count:
        connection.execute(f"drop table {own}")


def _columns(connection: DuckDBPyConnection, database: str) -> dict[str, dict[str, str]]:
    """The type of each column of each table in `store`."""
    found: dict[str, dict[str, str]] = {}
    for table, column, type_ in connection.execute(f"""
        select table_name, column_name, data_type from duckdb_columns()
        where database_name = '{database}' and schema_name = 'store'
            and table_oid in (select table_oid from duckdb_tables())
        order by table_name, column_index""").fetchall():
        found.setdefault(table, {})[identifier(column)] = type_
    return found


def _among(numbers: list[int], column: str = "row_id") -> str:
    return f"{column} in ({', '.join(map(str, numbers))})" if numbers else "false"
