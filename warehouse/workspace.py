"""The workspace folder: immutable generations of the warehouse, and a pointer to the current one.

DuckDB lets one process write or many read. So readers only ever open a finished file, and a writer changes
a copy and then moves the pointer in one atomic step: a crash at any moment leaves the old generation current.
"""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import duckdb

from voicerank.errors import VoicerankError
from voicerank.warehouse import migrations
from voicerank.warehouse.derive import derive
from voicerank.warehouse.snapshot import Snapshot

if TYPE_CHECKING:
    from filelock import BaseFileLock

POINTER = "workspace.json"
ARENA_CLIPS = "arena-clips"
_PUBLISHED = "published"
"""Marks a folder that once had a pointer, so that losing the pointer never leads to clearing its data."""
ENGINE_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
WRITER_SETTINGS = {**ENGINE_SETTINGS, "storage_compatibility_version": "v1.0.0", "memory_limit": "1000MB"}


def default_folder() -> Path:
    return Path(os.environ.get("VOICERANK_WORKSPACE") or "voicerank-data")


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().absolute()
        self._generations = self.folder / "generations"
        self._snapshot: Snapshot | None = None
        self._stand_ins: dict[Path | None, tuple[TemporaryDirectory[str], Path]] = {}

    def current(self) -> Path | None:
        """The current generation's file, or None before the first write."""
        path = self._pointed_at()
        return self._stand_ins[path][1] if path in self._stand_ins else path

    def _pointed_at(self) -> Path | None:
        try:
            pointer = json.loads((self.folder / POINTER).read_text(encoding="utf-8"))
            migrations.require_known(pointer["format"])
            return self._generations / str(pointer["generation"])
        except FileNotFoundError:
            return None
        except NotADirectoryError:
            raise VoicerankError(f"{self.folder} is a file. A workspace is a folder.") from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            raise VoicerankError(f"{self.folder / POINTER} is damaged. Restore it from a backup.") from None

    def _connect(self) -> tuple[str, duckdb.DuckDBPyConnection]:
        """The current generation's name and a read-only connection; an empty one before the first write."""
        while (path := self.current()) is not None:
            try:
                connection = duckdb.connect(path, read_only=True, config=ENGINE_SETTINGS)
            except duckdb.Error as error:
                # Otherwise writers have moved on and cleaned up since the pointer was read.
                if self.current() == path:
                    raise VoicerankError(f"Cannot open {path}: {error} Restore it from a backup.") from error
                continue
            if not migrations.is_outdated(connection):
                return path.name, connection
            connection.close()
            self._migrate(path)
        connection = duckdb.connect(config=ENGINE_SETTINGS)
        migrations.create_warehouse(connection)
        derive(connection)
        return "", connection

    def _migrate(self, path: Path) -> None:
        """In place, or in a temporary copy if the folder cannot be written."""
        try:
            with self.writing():
                pass
        except VoicerankError:
            folder = TemporaryDirectory(prefix="voicerank-", ignore_cleanup_errors=True)
            with _drafting(copy := Path(folder.name) / path.name, path):
                pass
            self._stand_ins[path] = folder, copy

    def snapshot(self) -> Snapshot:
        """The data as it stands. It never changes; ask again to see later writes."""
        path, held = self.current(), self._snapshot
        if held is None or held.generation != (path.name if path else ""):
            held = self._snapshot = Snapshot(*self._connect())
        return held

    def lock(self) -> "BaseFileLock":
        """Held by whoever writes; the system releases it when its holder dies."""
        from filelock import FileLock

        return FileLock(self.folder / "write.lock")

    @contextmanager
    def writing(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection to a copy, which becomes the current generation if the block ends without an error."""
        draft = self._generations / f"warehouse_{secrets.token_hex(6)}.duckdb"
        try:
            self.current()
            self._generations.mkdir(parents=True, exist_ok=True)
            with self.lock():
                previous = self._pointed_at()
                self._refuse_lost_pointer(previous)
                try:
                    with _drafting(draft, previous) as connection:
                        yield connection
                    self._publish(draft)
                finally:
                    self._remove_all_but(previous, self._pointed_at())
        except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise VoicerankError(
                f"Cannot write to the workspace {self.folder}: {error}. Nothing was changed. "
                "Check its permissions and the free space on its disk."
            ) from error

    def _refuse_lost_pointer(self, previous: Path | None) -> None:
        if previous is None and (self._generations / _PUBLISHED).exists():
            raise VoicerankError(f"{self.folder} holds data but no {POINTER}. Restore that file from a backup.")

    def _publish(self, draft: Path) -> None:
        _sync(draft)
        _sync(self._generations)
        pointer = self.folder / f"{POINTER}.new"
        pointer.write_text(json.dumps({"format": migrations.FORMAT, "generation": draft.name}), encoding="utf-8")
        _sync(pointer)
        pointer.replace(self.folder / POINTER)
        _sync(self.folder)
        (self._generations / _PUBLISHED).touch()

    def _remove_all_but(self, *kept: Path | None) -> None:
        """Clears older generations and what a killed writer left. A file that Windows holds open waits."""
        for path in self._generations.glob("warehouse_*"):
            if path not in kept:
                with suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def _drafting(draft: Path, previous: Path | None) -> Iterator[duckdb.DuckDBPyConnection]:
    if previous:
        shutil.copyfile(previous, draft)
    with duckdb.connect(draft, config=WRITER_SETTINGS) as connection:
        # Otherwise the checkpoint writes every new row a second time. An undo turns it back on.
        connection.execute("set max_vacuum_tasks = 0")
        # Trying these on every column costs a tenth of an import, and saves next to no space.
        connection.execute("set disabled_compression_methods = 'fsst,rle'")
        if previous:
            migrations.migrate_warehouse(connection)
        connection.begin()
        if not previous:
            migrations.create_warehouse(connection)
        yield connection
        derive(connection)
        connection.commit()
        connection.execute("checkpoint")


def _sync(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
