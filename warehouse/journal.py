"""The workspace's SQLite file, for small things that change too often to copy the warehouse for."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from voicerank import sql
from voicerank.errors import VoicerankError


def path_in(folder: Path) -> Path:
    return folder / "journal.sqlite"


def connect(folder: Path) -> sqlite3.Connection:
    """A connection on which a commit is on disk when it returns."""
    folder.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path_in(folder), timeout=30, check_same_thread=False)
    connection.execute("pragma journal_mode = wal")
    connection.execute("pragma synchronous = full")
    for statements in sql.folder("journal").values():
        connection.executescript(statements)
    return connection


@contextmanager
def transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect(folder)) as connection, connection:
            yield connection
    except (sqlite3.OperationalError, OSError) as error:
        raise VoicerankError(f"Cannot use {path_in(folder)}: {error}. Nothing was changed.") from error
