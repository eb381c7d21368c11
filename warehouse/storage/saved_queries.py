"""Queries that the team has saved, kept in the journal."""

from pathlib import Path

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse.storage import journal


def queries_in(folder: Path) -> dict[str, str]:
    return dict(journal.read(folder, "select name, query from saved_queries order by name"))


def keep_query(folder: Path, name: str, query: str) -> None:
    name = name.strip()
    if not name or not query.strip():
        raise VoicerankError("A saved query needs a name and some SQL.")
    if queries_in(folder).get(name, query) != query:
        raise VoicerankError(f'Another query is saved as "{name}". Choose another name, or delete that one first.')
    with journal.transaction(folder) as connection:
        connection.execute("insert or replace into saved_queries values (?, ?)", (name, query))


def forget_query(folder: Path, name: str) -> None:
    if name not in queries_in(folder):
        raise unknown("saved query", name, queries_in(folder))
    with journal.transaction(folder) as connection:
        connection.execute("delete from saved_queries where name = ?", (name,))
