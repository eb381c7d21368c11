"""The finished files of the warehouse: how they are named, opened and checked."""

import re
import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from voicerank.errors import Damaged, VoicerankError
from voicerank.sql import identifier, literal

ENGINE_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
WRITER_SETTINGS = {**ENGINE_SETTINGS, "storage_compatibility_version": "v1.0.0", "memory_limit": "1000MB"}
WRITE_FAILURES = (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)
MARK = "select entry from store.journal_mark"
_OPENING = threading.Lock()
"""Connections to one file share a database, to which only one thread may attach the base."""


@dataclass(frozen=True)
class Generation:
    """One state of the warehouse. It never changes."""

    base: Path
    tail: Path | None = None
    """A small file with the live answers that came after `base`. Its views read `base` for all the rest."""

    @property
    def path(self) -> Path:
        """The file to open."""
        return self.tail or self.base

    @property
    def opening(self) -> str:
        """What a connection to `path` must run first."""
        return attach(self.base, "base") if self.tail else ""

    def connect(self) -> duckdb.DuckDBPyConnection:
        with _OPENING:
            connection = duckdb.connect(self.path, read_only=True, config=ENGINE_SETTINGS)
            connection.execute(self.opening)
        return connection

    def check(self) -> None:
        for path in filter(None, (self.base, self.tail)):
            if damage := damage_in(path):
                raise Damaged(damage)


@contextmanager
def naming_damage(generation: Generation | None) -> Iterator[None]:
    """A bad block surfaces as an error of whichever library asked for it, so any unforeseen error prompts a check."""
    try:
        yield
    except VoicerankError:
        raise
    except Exception:
        if generation:
            generation.check()
        raise


def attach(path: Path, name: str) -> str:
    return f"attach if not exists {literal(str(path))} as {name} (read_only)"


def tables(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The full names of the tables in the connection's own database."""
    found = "select schema_name, table_name from duckdb_tables() where database_name = current_database()"
    return [f"{schema}.{identifier(name)}" for schema, name in connection.execute(found).fetchall()]


def damage_in(path: Path) -> str | None:
    """Reads every value, which has DuckDB verify the checksum of every block in use."""
    name = f"{path.parent.name}/{path.name}"
    if not path.exists():
        return f"{name} is missing"
    # A file that may not be read is not a damaged one.
    path.open("rb").close()
    try:
        with duckdb.connect(config=WRITER_SETTINGS) as connection:
            connection.execute(f"{attach(path, 'checked')}; use checked")
            for table in tables(connection):
                connection.execute(f"select max(hash(*columns(*))) from {table}").fetchall()
            return None if tables(connection) else f"{name} holds no tables"
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except duckdb.Error:
        return f"{name} is corrupt or cut short"


def mark_in(path: Path) -> int:
    """The last entry of the journal that a base holds."""
    with Generation(path).connect() as connection:
        return int(connection.execute(MARK).fetchall()[0][0])


def base_after(previous: Path | None) -> str:
    """A name that is never used twice, since DuckDB would serve the earlier file's blocks from its cache."""
    return f"warehouse_{_number(previous) + 1 if previous else 1}_{secrets.token_hex(6)}.duckdb"


def bases_in(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("warehouse_*.duckdb"), key=lambda path: (_number(path), path.stat().st_mtime))[::-1]


def tail_name(base: Path, entry: int) -> str:
    return f"tail_{entry}_{base.name}"


def tails_of(base: Path, folders: Iterable[Path]) -> list[Path]:
    """The newest first."""
    return sorted((path for folder in folders for path in folder.glob(f"tail_*_{base.name}")), key=_number)[::-1]


def _number(path: Path) -> int:
    """The names of format 1 have none."""
    return int(found[1]) if (found := re.match(r"[a-z]+_(\d+)_", path.name)) else 0
