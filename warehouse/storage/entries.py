"""Loading the journal's entries, through the same steps as any import.

A file of the warehouse records the last entry that it holds, in the transaction that loads them. So whichever
process loads, and wherever it is killed, each entry arrives exactly once.
"""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import LINE, certain
from voicerank.warehouse.storage import journal
from voicerank.warehouse.storage.generations import ENGINE_SETTINGS, MARK, Generation, attach, mark_in
from voicerank.warehouse.storage.journal import Entry

DICTIONARIES = sorted({f"{f.dictionary}_names" for kind in KINDS.values() for f in kind.fields if f.dictionary})


@dataclass(frozen=True)
class Waiting:
    """The entries that a base lacks."""

    entries: list[Entry]
    names: dict[str, pl.DataFrame]
    """The rows that its tail has added to each dictionary, so that a name keeps the code that readers have seen."""


def waiting(generation: Generation | None, folder: Path) -> Waiting | None:
    held = in_tail(generation.tail) if generation and generation.tail else Waiting([], {})
    mark = held.entries[-1].number if held.entries else mark_in(generation.base) if generation else 0
    found = held.entries + journal.entries_after(folder, mark)
    return Waiting(found, held.names) if found else None


def in_tail(path: Path) -> Waiting:
    with duckdb.connect(config=ENGINE_SETTINGS) as connection:
        connection.execute(attach(path, "held"))
        [(packed,)] = connection.execute("from held.tail.entries").fetchall()
        added = connection.execute("select table_name from duckdb_tables() where schema_name = 'tail'").fetchall()
        grown = [name for (name,) in added if name in DICTIONARIES]
        names = {name: pl.DataFrame(connection.sql(f"from held.tail.{name}")) for name in grown}
    return Waiting([Entry(*row) for row in json.loads(zlib.decompress(packed))], names)


def keep_in_tail(connection: duckdb.DuckDBPyConnection, entries: list[Entry]) -> None:
    """With these a tail outlives the loss of the journal."""
    packed = zlib.compress(json.dumps(entries).encode())
    connection.execute("create table tail.entries as select ? as entries", [packed])


def add_names(connection: duckdb.DuckDBPyConnection, waiting: Waiting) -> None:
    for dictionary, names in waiting.names.items():
        connection.register("seen_names", names.to_arrow())
        connection.execute(f"insert into store.{dictionary} by name from seen_names order by code")
        connection.unregister("seen_names")


def load(connection: duckdb.DuckDBPyConnection, waiting: Waiting) -> None:
    [(mark,)] = connection.execute(MARK).fetchall()
    imports: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in waiting.entries:
        imports[entry.source, entry.kind].append(entry)
    for (source, kind), own in imports.items():
        if kept := _worth_loading(connection, own, mark):
            _load(connection, source, kind, kept, all_new=not (KINDS[kind].describes or amended_votes(kept, mark)))
    connection.execute("update store.journal_mark set entry = ?", [waiting.entries[-1].number])


def amended_votes(entries: list[Entry], mark: int) -> set[str]:
    """The ids of the votes up to `mark` that these entries add to."""
    return {entry.cells["vote_id"] for entry in entries if entry.amends and entry.amends <= mark}


def _worth_loading(connection: duckdb.DuckDBPyConnection, entries: list[Entry], mark: int) -> list[Entry]:
    """The latest entry of each vote, unless it adds to a vote that the user has undone since."""
    late = amended_votes(entries, mark)
    held = "select vote_id from store.votes where vote_id in (select unnest(?))"
    undone = late - {id_ for (id_,) in connection.execute(held, [list(late)]).fetchall()} if late else set()
    superseded = {entry.amends for entry in entries}
    return [entry for entry in entries if entry.number not in superseded and entry.cells.get("vote_id") not in undone]


def _load(connection: duckdb.DuckDBPyConnection, source: str, kind: str, entries: list[Entry], all_new: bool) -> None:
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
    # A search for repeats reads every stored row.
    options = Options(kind=kind, columns=columns, skip_invalid=True, keep_duplicates=all_new)
    append(connection, from_frame(frame, source, "entry"), options)
