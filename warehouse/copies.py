"""Copies of a workspace: plain tables for other tools, and backups."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from voicerank.errors import NoData, VoicerankError
from voicerank.sql import identifier, literal
from voicerank.warehouse import journal
from voicerank.warehouse.workspace import ARENA_CLIPS, POINTER, WRITER_SETTINGS, Workspace

_ONLY_DERIVED = ("results",)


def export(workspace: Workspace, out: Path) -> list[str]:
    """Write each view that has rows: into one .duckdb file, as one .parquet file of votes, or as a folder of them."""
    snapshot, path = workspace.snapshot(), workspace.current()
    if path is None:
        raise NoData("This workspace is empty, so there is nothing to export.")
    views = [view for view in snapshot.schema["view"].unique(maintain_order=True) if view not in _ONLY_DERIVED]
    views = [view for view in views if view == "votes" or snapshot.query(f"from {view} limit 1").height]
    with _appearing_whole(out) as draft, duckdb.connect(config=WRITER_SETTINGS) as connection:
        connection.execute(f"attach {literal(str(path))} as study (read_only); use study")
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
    return views


def back_up(workspace: Workspace, out: Path) -> None:
    """A copy that opens as a workspace, consistent even while imports and listening tests go on."""
    if workspace.current() is None and not journal.path_in(workspace.folder).exists():
        raise NoData("This workspace is empty, so there is nothing to back up.")
    with _appearing_whole(out) as draft, workspace.lock():
        (draft / "generations").mkdir(parents=True)
        if generation := workspace.current():
            shutil.copyfile(generation, draft / "generations" / generation.name)
            shutil.copyfile(workspace.folder / POINTER, draft / POINTER)
        # Copied last, the journal holds at least what the generation has folded in.
        if journal.path_in(workspace.folder).exists():
            with (
                closing(journal.connect(workspace.folder)) as live,
                closing(sqlite3.connect(journal.path_in(draft))) as copy,
            ):
                live.backup(copy)
        if (workspace.folder / ARENA_CLIPS).is_dir():
            shutil.copytree(workspace.folder / ARENA_CLIPS, draft / ARENA_CLIPS)


@contextmanager
def _appearing_whole(out: Path) -> Iterator[Path]:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise VoicerankError(f"{out} exists already. Remove it, or choose another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=out.parent, prefix=".voicerank-") as folder:
            yield (draft := Path(folder) / f"copy{out.suffix}")
            draft.replace(out)
    except (OSError, duckdb.IOException, sqlite3.OperationalError) as error:
        raise VoicerankError(f"Cannot write {out}: {error}") from error
