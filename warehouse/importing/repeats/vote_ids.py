"""Rows that are known by their own id."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from voicerank.sql import identifier
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.refusals import Blank, Refusal, Remedy


def match(connection: DuckDBPyConnection, layout: Layout, filled: Collection[str]) -> None:
    """Of staged rows with one vote id keep the last, and put those whose id is stored into `matched`."""
    table = f"store.{layout.kind.name}"
    connection.execute("""
        create or replace temp table repeated as
        select test, vote_id, max(row_id) as last from staged
        where vote_id is not null group by test, vote_id having count(*) > 1""")
    earlier = """
        select staged.row_id as staged_id, last as stored_id from staged
        join repeated on repeated.vote_id = staged.vote_id and repeated.test is not distinct from staged.test
        where staged.row_id != last"""
    _refuse_reuse(connection, layout, filled, f"({earlier})", "staged")
    connection.execute(f"delete from staged where row_id in (select staged_id from ({earlier}))")
    connection.execute(f"""
        insert into matched
        select new.row_id, old.row_id from staged as new join {table} as old
            on new.vote_id = old.vote_id and new.test is not distinct from old.test""")
    _refuse_reuse(connection, layout, filled, "matched", table)


def _refuse_reuse(
    connection: DuckDBPyConnection, layout: Layout, filled: Collection[str], pairs: str, old: str
) -> None:
    kind, table, is_stored = layout.kind, layout.table, old != "staged"
    # A repeated click may be timed differently, and is still the same answer.
    names = [
        name for name in kind.by_name if name in filled and name not in (kind.time, "language_tag", "seconds_taken")
    ]
    differs = " or ".join(f"new.{c} != old.{c}" for c in (identifier(layout.fields[name].column) for name in names))
    for vote_id, line, other in connection.execute(f"""
        select new.vote_id, new."#line", {"old.last_import_id" if is_stored else 'old."#line"'}
        from {pairs} join staged as new on new.row_id = staged_id join {old} as old on old.row_id = stored_id
        where {differs} order by 2 limit 1""").fetchall():
        across = (
            Remedy(f"it corrects import {other}", {"replace": [other]}),
            Remedy("its ids belong to another test", {"set": {"test": Blank("NAME")}}),
        )
        raise Refusal(
            f'{table.name}, {table.unit} {line}: the vote id "{vote_id}" names a different vote '
            f"{f'in import {other}' if is_stored else f'on {table.unit} {other}'}.",
            *(across if is_stored else ()),
            Remedy(f'"{layout.origin("vote_id")}" is not the answer\'s own id', {"map": {"vote_id": ""}}),
        )
