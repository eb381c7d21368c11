"""The workspace folder: immutable generations of the warehouse, and a pointer to the current one.

DuckDB lets one process write or many read. So readers only ever open a finished file, and a writer changes
a copy and then moves the pointer in one atomic step: a crash at any moment leaves the old generation current.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import duckdb

from voicerank.errors import CannotWrite, Damaged
from voicerank.warehouse.derive import derive
from voicerank.warehouse.storage import disk, entries, generations, journal, migrations, pointer
from voicerank.warehouse.storage.drafts import NextBase, drafting
from voicerank.warehouse.storage.generations import ENGINE_SETTINGS, WRITE_FAILURES, Generation, naming_damage
from voicerank.warehouse.storage.pointer import GENERATIONS, POINTER, Pointer
from voicerank.warehouse.storage.snapshot import Snapshot
from voicerank.warehouse.storage.tails import write_tail

if TYPE_CHECKING:
    from filelock import BaseFileLock

ARENA_CLIPS = "arena-clips"
_LARGEST_FALLBACK = 1.8
"""Times the size of the current file. With `packing`, this keeps both within four times what the data needs."""


def default_folder() -> Path:
    return Path(os.environ.get("VOICERANK_WORKSPACE") or "voicerank-data")


def warehouse_in_memory() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=ENGINE_SETTINGS)
    migrations.create_warehouse(connection)
    derive(connection)
    return connection


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().absolute()
        self.generations = self.folder / GENERATIONS
        self._snapshot: Snapshot | None = None
        self._spare: TemporaryDirectory[str] | None = None
        self._stand_ins: dict[str | None, Path] = {}

    def current(self) -> Generation | None:
        """None before the first write."""
        name = pointer.read(self.folder).generation
        if (base := self._stand_ins.get(name, self.generations / name if name else None)) is None:
            return None
        folders = [self.generations, *([Path(self._spare.name)] if self._spare else [])]
        return Generation(base, *generations.tails_of(base, folders)[:1])

    def snapshot(self) -> Snapshot:
        """The data as it stands. It never changes; ask again to see later writes."""
        while (held := self._snapshot) is None or held.files != self.current():
            self._snapshot = self._open(self.current())
        return held

    def lock(self, patience: float = -1) -> "BaseFileLock":
        """Held by whoever writes a base."""
        return _lock(self.folder / "write.lock", patience)

    def fold_lock(self, patience: float = -1) -> "BaseFileLock":
        """Held by whoever writes a tail, which need not wait for an import."""
        return _lock(self.folder / "fold.lock", patience)

    @contextmanager
    def writing(self, patience: float = -1) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection to a copy, which becomes the current generation if the block ends without an error."""
        pointer.read(self.folder)
        with self.explaining_failure():
            self.generations.mkdir(parents=True, exist_ok=True)
            with self.lock(patience):
                if not (self.folder / POINTER).exists():
                    pointer.write(self.folder, pointer.read(self.folder))
                self._stand_ins.clear()
                previous = self.current()
                with naming_damage(previous), _draft_in(self.generations, "draft") as path:
                    with drafting(path, previous, self.folder) as draft:
                        yield draft.connection
                    self._publish(path, draft, previous.base if previous else None)

    def catch_up(self, patience: float) -> bool:
        """Fold in the journal's new entries. False if another process was in the way for all of `patience` seconds."""
        from filelock import Timeout

        try:
            if self.current() is None:
                self._rewrite(patience=min(patience, 1))
                return True
            try:
                with self.explaining_failure(), self.fold_lock(patience):
                    self._add_tail(self.generations)
            except CannotWrite:
                with self.explaining_failure(), _lock(self._spare_folder() / "fold.lock", patience):
                    self._add_tail(self._spare_folder())
        except Timeout:
            return False
        return True

    def _open(self, generation: Generation | None) -> Snapshot | None:
        """None if the generation has been replaced, by a writer or by its migration."""
        if generation is None:
            return Snapshot(None, warehouse_in_memory())
        try:
            with naming_damage(generation):
                if not migrations.is_outdated(connection := generation.connect()):
                    return Snapshot(generation, connection)
        except Damaged:
            if self.current() == generation:
                raise
        else:
            connection.close()
            self._rewrite()
        return None

    def _rewrite(self, patience: float = -1) -> None:
        """A write of nothing, which migrates and folds. If the folder cannot be written, a private copy stands in."""
        try:
            with self.writing(patience):
                pass
        except CannotWrite:
            name, previous = pointer.read(self.folder).generation, self.current()
            with self.explaining_failure(), naming_damage(previous):
                copy = self._spare_folder() / generations.base_after(None)
                with drafting(copy, previous, self.folder):
                    pass
            self._stand_ins[name] = copy

    def _add_tail(self, folder: Path) -> None:
        generation = self.current()
        assert generation
        try:
            with naming_damage(generation), _draft_in(folder, "folding") as draft:
                waiting = entries.waiting(generation, self.folder)
                name = generations.tail_name(generation.base, waiting.entries[-1].number) if waiting else ""
                if waiting and name != generation.path.name:
                    write_tail(draft, generation.base, waiting)
                    _move(draft, folder / name)
        except Damaged:
            if self.current() == generation:
                raise
        # A reader may be about to open the one before.
        for older in generations.tails_of(generation.base, [folder])[2:]:
            disk.remove(older)

    def _publish(self, path: Path, draft: NextBase, previous: Path | None) -> None:
        """Older files go only here, once the new one is known to be good."""
        base, twin = (self.generations / generations.base_after(previous) for _ in range(2))
        changes = draft.changes
        try:
            if previous and (draft.erases or previous.stat().st_size > _LARGEST_FALLBACK * path.stat().st_size):
                previous, changes = _move(shutil.copyfile(path, path.with_stem("twin")), twin), []
            pointer.write(self.folder, Pointer(_move(path, base).name, previous.name if previous else None, changes))
        except (OSError, CannotWrite):
            disk.remove(base)
            disk.remove(twin)
            raise
        for older in [*self.generations.glob("warehouse_*"), *self.generations.glob("tail_*")]:
            if older != previous and not older.name.endswith(base.name):
                disk.remove(older)
        if previous:
            journal.forget(self.folder, up_to=generations.mark_in(previous))

    def _spare_folder(self) -> Path:
        self._spare = self._spare or TemporaryDirectory(prefix="voicerank-", ignore_cleanup_errors=True)
        return Path(self._spare.name)

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise
        except WRITE_FAILURES as error:
            raise CannotWrite(f"to the workspace {self.folder}", error) from error


@contextmanager
def _draft_in(folder: Path, name: str) -> Iterator[Path]:
    """A path in a folder of its own, which also clears what a killed holder of the same lock left."""
    disk.remove(drafts := folder / name)
    drafts.mkdir(exist_ok=True)
    try:
        yield drafts / f"draft_{secrets.token_hex(6)}.duckdb"
    finally:
        disk.remove(drafts)


def _lock(path: Path, patience: float) -> "BaseFileLock":
    """The system releases it when its holder dies. A patience of -1 waits for ever."""
    from filelock import FileLock

    return FileLock(path, timeout=patience)


def _move(draft: Path, path: Path) -> Path:
    disk.sync(draft)
    draft.rename(path)
    disk.sync(path.parent)
    return path
