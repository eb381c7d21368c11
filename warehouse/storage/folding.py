"""When the journal's entries reach the warehouse: in a tail within seconds, and in a new base once they are many."""

import importlib
import logging
import time
from contextlib import suppress
from weakref import WeakKeyDictionary

from voicerank.errors import CannotWrite, Damaged, VoicerankError
from voicerank.warehouse.storage import journal
from voicerank.warehouse.storage.snapshot import Snapshot
from voicerank.warehouse.storage.workspace import Workspace

LONGEST_TAIL = 2_000
"""In entries. Each tail holds all those since the base, so a longer one would cost more than it saves."""
_SHORTEST_REST = 1.0
_REST_AFTER_FAILURE = 30.0
_PATIENCE = 10.0
_resting_until: WeakKeyDictionary[Workspace, float] = WeakKeyDictionary()
_failing_until: WeakKeyDictionary[Workspace, float] = WeakKeyDictionary()


def prepare() -> None:
    """Load now what a fold needs, so that a server's first fold does not hold up its listeners."""
    for module in ("voicerank.warehouse.importing.load", "pyarrow.compute", "numpy.ma", "filelock"):
        importlib.import_module(module)


def is_behind(workspace: Workspace) -> bool:
    mark = workspace.snapshot().mark
    return journal.last_entry(workspace.folder, at_least=mark) > mark


def fresh_snapshot(workspace: Workspace) -> Snapshot:
    """For readers: the data with the live answers, but for those of the last few seconds."""
    started = time.monotonic()
    if started >= _resting_until.get(workspace, 0) and is_behind(workspace):
        try:
            # A command reads once, so it waits for another process's fold. A dashboard will look again.
            folded = workspace.catch_up(0 if workspace in _resting_until else _PATIENCE)
            # A stream of votes must leave time for reading them.
            rest = max(_SHORTEST_REST, time.monotonic() - started) if folded else _SHORTEST_REST / 4
        except (Damaged, CannotWrite):
            raise
        except VoicerankError as clash:
            # Whoever is to end the clash with the stored data must be able to look at it.
            _warn(clash)
            rest = _REST_AFTER_FAILURE
        _resting_until[workspace] = time.monotonic() + rest
    return workspace.snapshot()


def fold_if_behind(workspace: Workspace) -> None:
    """For a server that collects answers. It never waits for an import and never fails."""
    if time.monotonic() < _failing_until.get(workspace, 0):
        return
    try:
        fresh_snapshot(workspace)
        _shorten_tail(workspace)
    except (VoicerankError, OSError) as error:
        _warn(error)
        _failing_until[workspace] = time.monotonic() + _REST_AFTER_FAILURE


def fold(workspace: Workspace) -> None:
    """Bring the warehouse up to date, after any other fold has finished."""
    while is_behind(workspace) and not workspace.catch_up(_PATIENCE):
        pass
    _shorten_tail(workspace)


def _shorten_tail(workspace: Workspace) -> None:
    """This copies the warehouse, so no reader does it."""
    from filelock import Timeout

    if workspace.snapshot().entries_in_tail >= LONGEST_TAIL:
        with suppress(Timeout), workspace.writing(patience=0):
            pass


def _warn(error: Exception) -> None:
    logging.getLogger("voicerank").warning("The newest live answers are not in the results. %s", error)
