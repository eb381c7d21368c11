"""Making a new journal from what can still be read of a damaged one."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from voicerank.sql import identifier
from voicerank.warehouse.storage import journal
from voicerank.warehouse.storage.journal import Entry

_MOST_MISSES = 20_000
_HOLDS = {
    "saved_queries": "saved queries",
    "audio_folders": "registered audio folders",
    "invitations": "invitation links",
    "listeners": "the progress of listeners",
    "trials": "the progress of listeners",
}


def rebuild(folder: Path, damaged: Path, spare: list[Entry], mark: int) -> list[str]:
    """Write a journal in `folder`, and say what it may lack.

    `spare` are entries that survive elsewhere, and `mark` is the last one that the warehouse holds.
    """
    source = damaged if damaged.exists() else ":memory:"
    with journal.transaction(folder) as new, closing(sqlite3.connect(source)) as old:
        names = [name for (name,) in new.execute("select name from sqlite_schema where type = 'table'")]
        broken = [name for name in names if name not in ("migrations", "sqlite_sequence") and not _copy(old, new, name)]
        new.execute("delete from entries where not json_valid(cells)")
        new.executemany(
            "insert or replace into entries (entry, source, kind, cells, amends) values (?, ?, ?, ?, ?)",
            [entry._replace(cells=json.dumps(entry.cells)) for entry in spare],  # type: ignore[arg-type]
        )
        numbered = [row["seq"] for row in _rows(old, "sqlite_sequence") if row and row["name"] == "entries"]
        [(last, held)] = new.execute("select max(entry), count(*) from entries where entry > ?", [mark])
        # New entries must not take numbers that count as folded.
        new.execute("delete from sqlite_sequence where name = 'entries'")
        new.execute("insert into sqlite_sequence values ('entries', ?)", [last := max(mark, last or 0, *numbered)])
    missing = [f"Some or all of {what}" for what in dict.fromkeys(_HOLDS[name] for name in broken if name in _HOLDS)]
    if lost := last - mark - held:
        missing.append(f"{lost:,} of the live answers")
    if "entries" in broken and not numbered:
        missing.append("Any live answer that only the damaged files held")
    return missing


def _copy(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> bool:
    """Whether every row could be read."""
    whole = True
    for row in _rows(old, table):
        if row is None:
            whole = False
        else:
            columns, places = ", ".join(map(identifier, row)), ", ".join("?" * len(row))
            new.execute(f"insert or ignore into {table} ({columns}) values ({places})", list(row.values()))
    return whole


def _rows(old: sqlite3.Connection, table: str) -> Iterator[dict[str, Any] | None]:
    """One at a time, to get past a bad page. None stands for a row that cannot be read."""
    rowid = misses = 0
    while misses < _MOST_MISSES:
        try:
            # Otherwise SQLite refuses the whole of a file that was cut short.
            old.execute("pragma writable_schema = on")
            cursor = old.execute(f"select rowid, * from {table} where rowid >= ? order by rowid limit 1", [rowid])
            if not (found := cursor.fetchall()):
                return
        except sqlite3.DatabaseError:
            rowid, misses = rowid + 1, misses + 1
            yield None
        else:
            (last, *values), misses = found[0], 0
            rowid = last + 1
            yield dict(zip((column[0] for column in cursor.description[1:]), values, strict=True))
