"""Copies of a workspace: plain tables for other tools, and backups."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import duckdb

from voicerank.errors import CannotWrite, Damaged, NoData, VoicerankError
from voicerank.sql import identifier, literal
from voicerank.warehouse.storage import disk, journal, pointer
from voicerank.warehouse.storage.generations import WRITE_FAILURES, WRITER_SETTINGS, attach, naming_damage
from voicerank.warehouse.storage.pointer import GENERATIONS, Pointer
from voicerank.warehouse.storage.workspace import ARENA_CLIPS, Workspace

_ONLY_DERIVED = ("results",)


def export(workspace: Workspace, out: Path) -> list[str]:
    """Write each view that has rows: into one .duckdb file, as one .parquet file of votes, or as a folder of them."""
    snapshot = workspace.snapshot()
    if (generation := snapshot.files) is None:
        raise NoData("This workspace is empty, so there is nothing to export.")
    views = [view for view in snapshot.schema["view"].unique(maintain_order=True) if view not in _ONLY_DERIVED]
    views = [view for view in views if view == "votes" or snapshot.query(f"from {view} limit 1").height]
    with (
        _appearing_whole(out) as draft,
        naming_damage(generation),
        duckdb.connect(config=WRITER_SETTINGS) as connection,
    ):
        connection.execute(f"{attach(generation.path, 'study')}; use study; {generation.opening}")
        if out.suffix == ".parquet":
            connection.execute(f"copy (from votes) to {literal(str(draft))} (format parquet)")
            return ["votes"]
        if out.suffix != ".duckdb":
            draft.mkdir()
            for view in views:
                connection.execute(f"copy (from {view}) to {literal(str(draft / f'{view}.parquet'))} (format parquet)")
            return views
        connection.execute(f"attach {literal(str(draft))} as exported (storage_version 'v1.0.0')")
        for view in views:
            connection.execute(f"create table exported.{view} as from {view}")
        for view, column, about in snapshot.schema.select("view", "column", "about").iter_rows():
            if view in views:
                connection.execute(f"comment on column exported.{view}.{identifier(column)} is {literal(about)}")
        # Closing would checkpoint too, but says nothing when that fails.
        connection.execute("checkpoint exported")
    return views


def back_up(workspace: Workspace, out: Path) -> None:
    """A copy that has been opened and read through, consistent even while imports and listening tests go on."""
    if workspace.current() is None and not journal.exists(workspace.folder):
        raise NoData("This workspace is empty, so there is nothing to back up.")
    journal.check(workspace.folder, at_least=workspace.snapshot().mark)
    with _appearing_whole(out) as draft, ExitStack() as locks:
        # A folder that takes no lock is read-only, and so does not change.
        with suppress(OSError):
            locks.enter_context(workspace.lock())
            locks.enter_context(workspace.fold_lock())
        (draft / GENERATIONS).mkdir(parents=True)
        if generation := workspace.current():
            generation.check()
            for path in {generation.base, generation.path}:
                shutil.copyfile(path, draft / GENERATIONS / path.name)
            pointer.write(draft, Pointer(generation.base.name))
        # Copied last, the journal holds at least what the generation has folded in.
        if journal.exists(workspace.folder):
            with journal.reading(workspace.folder) as live:
                _copy_journal(live, journal.path_in(draft))
        if (workspace.folder / ARENA_CLIPS).is_dir():
            shutil.copytree(workspace.folder / ARENA_CLIPS, draft / ARENA_CLIPS)
        _read_back(Workspace(draft))


def _copy_journal(live: sqlite3.Connection, out: Path) -> None:
    try:
        with closing(sqlite3.connect(out)) as copy:
            live.backup(copy)
    except sqlite3.OperationalError as error:
        raise CannotWrite("the backup", error) from error


def _read_back(copy: Workspace) -> None:
    try:
        if generation := copy.current():
            generation.check()
        journal.check(copy.folder)
    except Damaged as error:
        raise OSError(f"in the copy, {error.damage}") from error


@contextmanager
def _appearing_whole(out: Path) -> Iterator[Path]:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise VoicerankError(f"{out} exists already. Remove it, or choose another name.")
    try:
        with disk.replacing(out) as draft:
            yield draft
    except WRITE_FAILURES as error:
        raise CannotWrite(out, error) from error
