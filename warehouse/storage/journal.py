"""The workspace's SQLite file, for small things that change too often to copy the warehouse for."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from voicerank.errors import CannotWrite, Damaged, VoicerankError
from voicerank.warehouse.storage.migrations import migrate_journal

JOURNAL = "journal.sqlite"
LOG = f"{JOURNAL}-wal"
WITNESS = ".has-journal"
"""An empty file that tells a lost journal from one that was never needed."""
_GARBLED = (json.JSONDecodeError, UnicodeDecodeError)
_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Entry(NamedTuple):
    number: int
    source: str
    kind: str
    cells: dict[str, str]
    amends: int | None


class _Watchful(sqlite3.Connection):
    """SQLite goes on writing to a file that has been deleted or replaced. Here such a commit fails."""

    def watch(self, folder: Path) -> None:
        self._folder = folder
        self._opened = self._files()

    def commit(self) -> None:
        changes = self.in_transaction
        super().commit()
        if changes and self._files() != self._opened:
            raise sqlite3.OperationalError("it was deleted or replaced while in use, so start this program again")

    def _files(self) -> list[int]:
        return [path.stat().st_ino for name in (JOURNAL, LOG) if (path := self._folder / name).exists()]


def path_in(folder: Path) -> Path:
    return folder / JOURNAL


def exists(folder: Path) -> bool:
    witnessed = (folder / WITNESS).exists()
    found = path_in(folder).exists() and path_in(folder).stat().st_size > 0
    if witnessed and not found:
        raise Damaged(f"{JOURNAL} is missing or empty")
    return found


def connect(folder: Path) -> sqlite3.Connection:
    """A connection on which a commit is on disk when it returns."""
    exists(folder)
    folder.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path_in(folder), timeout=30, check_same_thread=False, factory=_Watchful)
    try:
        connection.execute("pragma journal_mode = wal")
        connection.execute("pragma synchronous = full")
        migrate_journal(connection)
        connection.watch(folder)
        if not (folder / WITNESS).exists():
            (folder / WITNESS).touch()
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    with explaining_failure(folder), closing(connect(folder)) as connection:
        yield connection
        connection.commit()


@contextmanager
def explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.DatabaseError, OSError, *_GARBLED) as error:
        if isinstance(error, _GARBLED) or _code_of(error) in _CORRUPT:
            raise Damaged(f"{JOURNAL} is corrupt") from error
        exists(folder)
        raise CannotWrite(path_in(folder), error) from error


def _code_of(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """A connection that works in a read-only folder and on a full disk too, where it reads a copy in memory."""
    with explaining_failure(folder):
        try:
            connection = connect(folder)
        except (sqlite3.OperationalError, OSError) as error:
            if _code_of(error) == sqlite3.SQLITE_BUSY:
                raise
            # With no log beside the file nobody is writing, and SQLite need not create one.
            logged = (folder / LOG).exists() and (folder / LOG).stat().st_size
            address = f"{path_in(folder).as_uri()}?{'mode=ro' if logged else 'immutable=1'}"
            with closing(sqlite3.connect(address, uri=True)) as original:
                original.backup(connection := sqlite3.connect(":memory:"))
            migrate_journal(connection)
        # SQLite's own complaint about garbled text cannot be told from one about the disk.
        connection.text_factory = bytes.decode
        with closing(connection):
            yield connection


def append(
    connection: sqlite3.Connection, source: str, kind: str, cells: Mapping[str, object], amends: int | None = None
) -> int:
    """Queue a row for the warehouse, under the import named `source`. Returns the number of its entry."""
    texts = {name: str(cell) for name, cell in cells.items() if cell is not None}
    added = "insert into entries (source, kind, cells, amends) values (?, ?, ?, ?) returning entry"
    [(entry,)] = connection.execute(added, [source, kind, json.dumps(texts), amends]).fetchall()
    return int(entry)


def amend(connection: sqlite3.Connection, entry: int, cells: Mapping[str, str]) -> None:
    """Queue an earlier vote again, with more cells, unless it was lost with a damaged journal."""
    earlier = connection.execute("select source, kind, cells from entries where entry = ?", [entry]).fetchall()
    for source, kind, held in earlier:
        append(connection, source, kind, json.loads(held) | cells, amends=entry)


def read(folder: Path, query: str) -> list[Any]:
    """The rows of a query; none where there is no journal. It creates nothing."""
    if not exists(folder):
        return []
    with reading(folder) as connection:
        return connection.execute(query).fetchall()


def last_entry(folder: Path, at_least: int) -> int:
    """`at_least` is the last entry that the warehouse holds, which the journal must have reached."""
    last = max((seq for (seq,) in read(folder, "select seq from sqlite_sequence where name = 'entries'")), default=0)
    if last < at_least:
        raise Damaged(f"{JOURNAL} is {'older than the warehouse' if exists(folder) else 'missing'}")
    return int(last)


def entries_after(folder: Path, mark: int) -> list[Entry]:
    last = last_entry(folder, at_least=mark)
    if last == mark:
        return []
    rows = read(folder, f"select entry, source, kind, cells, amends from entries where entry > {mark} order by entry")
    with explaining_failure(folder):
        return [Entry(number, source, kind, json.loads(cells), amends) for number, source, kind, cells, amends in rows]


def forget(folder: Path, up_to: int) -> None:
    """Drop the entries that both copies of the warehouse hold, but for votes whose axes may still come."""
    unfinished = "select entry from trials where state = 'locked' and entry is not null"
    # The write that this follows has succeeded, and the next one will try again.
    if up_to:
        with suppress(VoicerankError), transaction(folder) as connection:
            connection.execute("pragma secure_delete = on")
            connection.execute(f"delete from entries where entry <= ? and entry not in ({unfinished})", [up_to])


def check(folder: Path, at_least: int = 0) -> None:
    """Reads every page and every entry."""
    last_entry(folder, at_least)
    if read(folder, "pragma integrity_check") not in ([], [("ok",)]):
        raise Damaged(f"{JOURNAL} is corrupt")
    entries_after(folder, 0)
