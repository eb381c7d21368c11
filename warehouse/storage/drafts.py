"""Making the next base of the warehouse from a copy of the current one."""

import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.warehouse.derive import derive
from voicerank.warehouse.storage import entries, migrations, packing
from voicerank.warehouse.storage.generations import Generation, damage_in

_DECISIONS = """
    select format('import {} ({}, {:t,} rows)', import_id, source, rows_read) from store.imports
    union all select format('the undoing of import {}', import_id) from store.imports where undone_at is not null
    union all select format('the alias {} for {}', alias, system) from store.aliases
    union all select format('the exclusion of rater {}', rater) from store.rater_exclusions
    union all select format('the restoring of rater {}', rater) from store.rater_exclusions
        where restored_at is not null"""
_UNDONE = "select count(undone_at) from store.imports"


@dataclass
class NextBase:
    connection: DuckDBPyConnection
    changes: list[str] = field(default_factory=list)
    """What was done to it, in words, for a repair to say what it has lost."""
    erases: bool = False
    """Whether an import was taken back, of which no trace may stay."""


@contextmanager
def drafting(path: Path, previous: Generation | None, folder: Path) -> Iterator[NextBase]:
    """A migrated copy with the live answers in it. When the block ends, it is finished and known to be good."""
    if previous:
        shutil.copyfile(previous.base, path)
    with packing.connect_to_write(path) as connection:
        if previous:
            migrations.migrate_warehouse(connection)
        else:
            migrations.create_warehouse(connection)
        if waiting := entries.waiting(previous, folder):
            _take_in(connection, waiting)
        connection.begin()
        before, undone = _decisions(connection), connection.execute(_UNDONE).fetchall()
        yield (draft := NextBase(connection))
        derive(connection)
        after = _decisions(connection)
        draft.changes += (after - before).elements()
        draft.changes += [f"the removal of {gone}" for gone in before - after if gone.startswith("the alias")]
        draft.erases = connection.execute(_UNDONE).fetchall() != undone
        connection.commit()
        connection.execute("checkpoint")
        needs_packing = previous is not None and (draft.erases or packing.is_wasteful(connection))
    if needs_packing:
        packing.pack(path)
    # A copy inherits the bad blocks that nothing read, and would in time replace the last good file.
    if previous and damage_in(path):
        raise OSError("the new file does not read back")


def _take_in(connection: DuckDBPyConnection, waiting: entries.Waiting) -> None:
    entries.add_names(connection, waiting)
    connection.begin()
    try:
        entries.load(connection, waiting)
        derive(connection)
    except VoicerankError:
        # Answers that clash with the stored data wait in the journal. This write may be what ends the clash.
        connection.rollback()
    else:
        connection.commit()


def _decisions(connection: DuckDBPyConnection) -> Counter[str]:
    return Counter(said for (said,) in connection.execute(_DECISIONS).fetchall())
