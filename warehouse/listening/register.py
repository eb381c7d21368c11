"""The record of each listening test: where its audio came from, and what it held."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from voicerank.warehouse.storage import journal

Content = Mapping[str, Mapping[str, str]]
"""For each system, a digest of each of its clips, or of its engine."""


@dataclass(frozen=True)
class Registered:
    name: str
    source: str | None
    content: Content
    has_listeners: bool


@dataclass(frozen=True)
class Register:
    connection: sqlite3.Connection

    def names(self) -> list[str]:
        return [name for (name,) in self.connection.execute("select name from tests")]

    def namesakes(self, given: str) -> list[Registered]:
        """The tests whose folder or file had this name, the newest first."""
        found = """select name, source, content, name in (select test from listeners)
            from tests where given = ? order by rowid desc"""
        rows = self.connection.execute(found, [given])
        return [Registered(name, source, json.loads(held), has_listeners) for name, source, held, has_listeners in rows]

    def record(self, name: str, source: str, given: str, content: Content) -> None:
        self.connection.execute(
            """insert or replace into tests
            values (:name, :source, coalesce((select given from tests where name = :name), :given), :content)""",
            {"name": name, "source": source, "given": given, "content": json.dumps(content)},
        )

    def forget(self, test: Registered) -> None:
        self.connection.execute("delete from tests where name = ? and source is ?", [test.name, test.source])

    def move_invitations(self, test: Registered, to: str) -> None:
        self.connection.execute("update or ignore invitations set test = ? where test = ?", [to, test.name])


@contextmanager
def open_register(folder: Path) -> Iterator[Register]:
    """Nobody else changes it until the block ends."""
    with journal.transaction(folder) as connection:
        connection.execute("begin immediate")
        yield Register(connection)
