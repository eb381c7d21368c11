"""Making the next base of the warehouse from a copy of the current one."""

import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from voicerank.warehouse import entries, migrations, packing
from voicerank.warehouse.derive import derive
from voicerank.warehouse.generations import Generation, damage_in

_DECISIONS = """
    select format('import {} ({}, {:t,} rows)', import_id, source, rows_read) from store.imports
    union all select format('the undoing of import {}', import_id) from store.imports where undone_at is not null
    union all select format('the alias {} for {}', alias, system) from store.aliases
    union all select format('the exclusion of rater {}', rater) from store.rater_exclusions
    union all select format('the restoring of rater {}', rater) from store.rater_exclusions
        where restored_at is not null"""


@contextmanager
def drafting(draft: Path, previous: Generation | None, folder: Path) -> Iterator[tuple[DuckDBPyConnection, list[str]]]:
    """A connection to a migrated copy with every live answer in it, and a list that ends up naming the block's changes.

    When the block ends the file is finished, packed and known to be good.
    """
    if previous:
        shutil.copyfile(previous.base, draft)
    with packing.connect_to_write(draft) as connection:
        if previous:
            migrations.migrate_warehouse(connection)
        connection.begin()
        if not previous:
            migrations.create_warehouse(connection)
        if waiting := entries.waiting(previous, folder):
            entries.load(connection, waiting)
            derive(connection)
            # DuckDB cannot alter a table whose rows the same transaction has changed.
            connection.commit()
            connection.begin()
        before, changes = _decisions(connection), list[str]()
        yield connection, changes
        derive(connection)
        after = _decisions(connection)
        changes += (after - before).elements()
        changes += [f"the removal of {gone}" for gone in before - after if gone.startswith("the alias")]
        connection.commit()
        connection.execute("checkpoint")
        wasteful = previous is not None and packing.is_wasteful(connection)
    if wasteful:
        packing.pack(draft)
    # A copy inherits the bad blocks that nothing read, and would in time replace the last good file.
    if previous and damage_in(draft):
        raise OSError("the new file does not read back")


def _decisions(connection: DuckDBPyConnection) -> Counter[str]:
    return Counter(said for (said,) in connection.execute(_DECISIONS).fetchall())
