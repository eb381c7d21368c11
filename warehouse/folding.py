"""Moving the journal's entries into the warehouse.

A generation records the last entry that it holds, in the transaction that loads them. So whichever process
folds, and wherever it is killed, each entry arrives exactly once.
"""

import importlib
import json
import logging
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import duckdb
import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse import journal
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import LINE, certain
from voicerank.warehouse.snapshot import Snapshot
from voicerank.warehouse.workspace import Workspace

_SHORTEST_REST = 1.0
_REST_AFTER_FAILURE = 30.0
_PATIENCE = 10.0
_MARK = "select entry from store.journal_mark"
_marks: WeakKeyDictionary[Snapshot, int] = WeakKeyDictionary()
_resting_until: WeakKeyDictionary[Workspace, float] = WeakKeyDictionary()


@dataclass(frozen=True)
class _Entry:
    number: int
    cells: dict[str, str]
    amends: int | None


def prepare() -> None:
    """Load now what a fold needs, so that a server's first fold does not hold up its listeners."""
    for module in ("voicerank.warehouse.importing.load", "pyarrow.compute", "numpy.ma", "filelock"):
        importlib.import_module(module)


def mark_of(workspace: Workspace) -> int:
    """The last entry that the warehouse holds. Every read asks, so it is looked up once for each generation."""
    snapshot = workspace.snapshot()
    if snapshot not in _marks:
        _marks[snapshot] = snapshot.query(_MARK).item()
    return _marks[snapshot]


def is_behind(workspace: Workspace) -> bool:
    last = journal.last_entry(workspace.folder)
    return last > 0 and last > mark_of(workspace)


def fold_if_behind(workspace: Workspace) -> None:
    """For readers. It never waits for an import and never fails: what it leaves is safe in the journal."""
    started = time.monotonic()
    if started < _resting_until.get(workspace, 0) or not is_behind(workspace):
        return
    from filelock import FileLock, Timeout

    # A command reads once, so it waits for another process's fold. A dashboard will look again.
    patience = 0 if workspace in _resting_until else _PATIENCE
    try:
        with FileLock(workspace.folder / "fold.lock", timeout=patience):
            with workspace.lock().acquire(timeout=0):
                pass
            fold(workspace)
        # Each fold copies the warehouse, so a stream of votes must leave time for reading it.
        rest = max(_SHORTEST_REST, time.monotonic() - started)
    except Timeout:
        rest = _SHORTEST_REST / 4
    except (VoicerankError, OSError, duckdb.Error) as error:
        logging.getLogger("voicerank").warning("The newest answers are saved, but not yet in the results: %s", error)
        rest = _REST_AFTER_FAILURE
    _resting_until[workspace] = time.monotonic() + rest


def fold(workspace: Workspace) -> None:
    """Bring the warehouse up to date, after any other writer has finished."""
    if not is_behind(workspace):
        return
    with workspace.writing() as connection:
        [(mark,)] = connection.execute(_MARK).fetchall()
        imports: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
        with journal.transaction(workspace.folder) as entries:
            new = "select entry, source, kind, cells, amends from entries where entry > ? order by entry"
            last = mark
            for last, source, kind, cells, amends in entries.execute(new, [mark]):
                imports[source, kind].append(_Entry(last, json.loads(cells), amends))
        for (source, kind), waiting in imports.items():
            if kept := _worth_loading(connection, waiting, mark):
                _load(connection, source, kind, kept)
        connection.execute("update store.journal_mark set entry = ?", [last])


def _worth_loading(connection: duckdb.DuckDBPyConnection, entries: list[_Entry], mark: int) -> list[_Entry]:
    """The latest entry of each vote, unless it adds to a vote that the user has undone since."""
    late = {entry.cells["vote_id"]: entry for entry in entries if entry.amends and entry.amends <= mark}
    held = "select vote_id from store.votes where vote_id in (select unnest(?))"
    undone = set(late) - {id_ for (id_,) in connection.execute(held, [list(late)]).fetchall()} if late else set()
    superseded = {entry.amends for entry in entries}
    return [entry for entry in entries if entry.number not in superseded and entry.cells.get("vote_id") not in undone]


def _load(connection: duckdb.DuckDBPyConnection, source: str, kind: str, entries: list[_Entry]) -> None:
    from voicerank.warehouse.importing.load import append
    from voicerank.warehouse.importing.options import Options
    from voicerank.warehouse.importing.table import from_frame

    fields = KINDS[kind].by_name
    rows: list[dict[str, Any]] = [{LINE: entry.number, **entry.cells} for entry in entries]
    frame = pl.DataFrame(rows, infer_schema_length=None)
    # A system may be called "a", and nothing about the columns is left to guessing.
    outcomes = [name for name in frame.columns if name in fields and fields[name].type == "outcome"]
    frame = frame.with_columns((certain("") + pl.col(name)).alias(name) for name in outcomes)
    columns = {name: name if name in frame.columns else "" for name in fields}
    append(connection, from_frame(frame, source, "entry"), Options(kind=kind, columns=columns, skip_invalid=True))
