"""The workspace's SQLite file, for small things that change too often to copy the warehouse for."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from voicerank.errors import VoicerankError
from voicerank.warehouse.migrations import migrate_journal


def path_in(folder: Path) -> Path:
    return folder / "journal.sqlite"


def connect(folder: Path) -> sqlite3.Connection:
    """A connection on which a commit is on disk when it returns."""
    folder.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path_in(folder), timeout=30, check_same_thread=False)
    connection.execute("pragma journal_mode = wal")
    connection.execute("pragma synchronous = full")
    migrate_journal(connection)
    return connection


@contextmanager
def transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    with explaining_failure(folder), closing(connect(folder)) as connection, connection:
        yield connection


@contextmanager
def explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.DatabaseError, OSError) as error:
        raise VoicerankError(f"Cannot use {path_in(folder)}: {error}. Nothing was changed.") from error


def append(
    connection: sqlite3.Connection, source: str, kind: str, cells: Mapping[str, object], amends: int | None = None
) -> int:
    """Queue a row for the warehouse, under the import named `source`. Returns the number of its entry."""
    texts = {name: str(cell) for name, cell in cells.items() if cell is not None}
    added = "insert into entries (source, kind, cells, amends) values (?, ?, ?, ?) returning entry"
    [(entry,)] = connection.execute(added, [source, kind, json.dumps(texts), amends]).fetchall()
    return int(entry)


def amend(connection: sqlite3.Connection, entry: int, cells: Mapping[str, str]) -> None:
    """Queue an earlier vote again, with more cells."""
    [(source, kind, held)] = connection.execute("select source, kind, cells from entries where entry = ?", [entry])
    append(connection, source, kind, json.loads(held) | cells, amends=entry)


def continue_after(connection: sqlite3.Connection, mark: int) -> None:
    """Number new entries above `mark`. A lost or restored journal would reuse numbers that count as folded."""
    connection.execute("delete from sqlite_sequence where name = 'entries' and seq < ?", [mark])
    connection.execute(
        """insert into sqlite_sequence select 'entries', ?
        where not exists (select 1 from sqlite_sequence where name = 'entries')""",
        [mark],
    )


def read(folder: Path, query: str) -> list[Any]:
    """The rows of a query; none where there is no journal. It creates nothing."""
    if not path_in(folder).exists():
        return []
    with transaction(folder) as connection:
        return connection.execute(query).fetchall()


def last_entry(folder: Path) -> int:
    """0 where there is no journal, or none that can be opened. It creates nothing."""
    if not path_in(folder).exists():
        return 0
    try:
        with closing(sqlite3.connect(f"{path_in(folder).as_uri()}?mode=rw", uri=True)) as connection:
            return int(connection.execute("select coalesce(max(entry), 0) from entries").fetchone()[0])
    except sqlite3.DatabaseError:
        return 0
