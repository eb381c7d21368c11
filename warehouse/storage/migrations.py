"""Bringing a warehouse or a journal of any earlier format up to this one.

`sql/schema/` and `sql/journal/` are format 1, and never change. Every later change is one file in `sql/migrations/`,
named FORMAT_warehouse_WHAT.sql or FORMAT_journal_WHAT.sql. New and old databases run the same files in the same
order, and each records the names of those that it has run.
"""

import sqlite3
from collections.abc import Collection

from duckdb import DuckDBPyConnection

from voicerank import sql
from voicerank.errors import VoicerankError


def _format_of(name: str) -> int:
    return int(name.partition("_")[0])


_FILES = dict(sorted(sql.folder("migrations").items(), key=lambda file: _format_of(file[0])))
FORMAT = max(map(_format_of, _FILES))


def require_known(format_: int) -> None:
    if format_ > FORMAT:
        raise VoicerankError(
            f"This workspace has format {format_}, and this version of voicerank reads formats up to {FORMAT}. "
            "Upgrade voicerank to open it."
        )


def is_outdated(warehouse: DuckDBPyConnection) -> bool:
    return bool(_pending("warehouse", _run_in(warehouse)))


def create_warehouse(warehouse: DuckDBPyConnection) -> None:
    warehouse.begin()
    for statements in sql.folder("schema").values():
        warehouse.execute(statements)
    migrate_warehouse(warehouse)
    warehouse.commit()


def migrate_warehouse(warehouse: DuckDBPyConnection) -> None:
    """For a copy that nobody reads yet, so a kill half way costs nothing."""
    for name, statements in _pending("warehouse", _run_in(warehouse)).items():
        warehouse.execute(statements)
        warehouse.execute("create table if not exists store.migrations (name varchar)")
        warehouse.execute(f"insert into store.migrations values ({sql.literal(name)})")
        # A view keeps the columns that its tables had when it was made.
        warehouse.execute("update store.views_digest set digest = ''")


def migrate_journal(journal: sqlite3.Connection) -> None:
    """Each file runs in one transaction with its record, so exactly once."""
    if not journal.execute("select 1 from sqlite_schema where name = 'migrations'").fetchall():
        first = "".join(sql.folder("journal").values())
        journal.executescript(
            f"begin immediate; {first} create table if not exists migrations (name text primary key); commit"
        )
    for name, statements in _pending(
        "journal", [name for (name,) in journal.execute("select * from migrations")]
    ).items():
        journal.execute("begin immediate")
        with journal:
            # Another process may have run it while this one waited.
            if journal.execute("insert or ignore into migrations values (?)", [name]).rowcount:
                for statement in _one_by_one(statements):
                    journal.execute(statement)


def _one_by_one(script: str) -> list[str]:
    """`executescript` would commit the open transaction first."""
    statements = [""]
    for piece in script.split(";"):
        statements[-1] += f"{piece};"
        if sqlite3.complete_statement(statements[-1]):
            statements.append("")
    return statements


def _run_in(warehouse: DuckDBPyConnection) -> list[str]:
    recorded = "from information_schema.tables where table_schema = 'store' and table_name = 'migrations'"
    if not warehouse.execute(recorded).fetchall():
        return []
    return [name for (name,) in warehouse.execute("from store.migrations").fetchall()]


def _pending(database: str, run: Collection[str]) -> dict[str, str]:
    require_known(max(map(_format_of, run), default=1))
    return {name: text for name, text in _FILES.items() if name.split("_")[1] == database and name not in run}
