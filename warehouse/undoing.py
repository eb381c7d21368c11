"""Taking an import back."""

from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import NOW, identifier
from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.kinds import KINDS


def undo(connection: DuckDBPyConnection, import_id: int) -> int:
    """Remove all that this import alone brought. Returns the number of rows removed."""
    imports = connection.execute("select import_id, kind, fields from store.imports where undone_at is null")
    live = {number: (kind, fields) for number, kind, fields in imports.fetchall()}
    if import_id not in live:
        raise VoicerankError(f"There is no import {import_id} to undo. List them with: voicerank imports")
    kind, fields = live.pop(import_id)
    connection.execute("reset max_vacuum_tasks")
    connection.execute(
        f"create or replace temp table touched as select row_id from store.import_rows where import_id = {import_id}"
    )
    for table in ("import_rows", "rejects"):
        connection.execute(f"delete from store.{table} where import_id = {import_id}")
    connection.execute(f"update store.imports set undone_at = {NOW} where import_id = {import_id}")
    [(removed,)] = connection.execute(f"""
        delete from store.{kind}
        where row_id in (from touched) and row_id not in (select row_id from store.import_rows)""").fetchall()
    restate_holders(connection, kind, "from touched")
    for name, field in Catalog(connection).stored(kind).items():
        others = [number for number, (of, held) in live.items() if of == kind and name in held]
        if name in fields and field.type != "system" and len(others) < len(live):
            connection.execute(
                f"""update store.{kind} set {identifier(field.column)} = null
                where row_id in (from touched)
                    and row_id not in (select row_id from store.import_rows where list_contains(?, import_id))""",
                [others or [0]],
            )
        if not others:
            connection.execute("delete from store.added_fields where kind = ? and name = ?", [kind, name])
    _forget_unused_names(connection)
    return int(removed)


def restate_holders(connection: DuckDBPyConnection, kind: str, row_ids: str) -> None:
    """Update the bookkeeping of the rows that a subquery lists from the imports that hold them."""
    connection.execute(f"""
        update store.{kind} as t
        set import_id = held.first, last_import_id = held.last, source_reason = nullif(held.reason, '')
        from (
            select row_id, min(import_id) as first, max(import_id) as last,
                arg_max(source_reason, import_id) as reason
            from store.import_rows where row_id in ({row_ids}) group by row_id
        ) as held
        where held.row_id = t.row_id""")


def _forget_unused_names(connection: DuckDBPyConnection) -> None:
    uses: dict[str, list[str]] = {}
    for kind in KINDS.values():
        for field in kind.fields:
            if field.dictionary and field.stored:
                column = f"{field.name}_given" if field.type == "system" else field.column
                uses.setdefault(field.dictionary, []).append(f"select {column} as code from store.{kind.name}")
    for dictionary, selects in uses.items():
        connection.execute(f"""
            delete from store.{dictionary}_names as names
            where not exists (from ({" union ".join(selects)}) as used where used.code = names.code)""")
