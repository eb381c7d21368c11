"""A workspace of any released format opens whole, and ends up like a new one."""

import json
import shutil
import sqlite3
import subprocess
import sys

import pytest
from support import ROOT, stored, votes_of

import voicerank
from voicerank.demo.files import simulated_tables
from voicerank.warehouse.storage import journal, migrations
from voicerank.warehouse.storage.workspace import Workspace

ARCHIVES = sorted((ROOT / "tests" / "workspaces").glob("*.tar.xz"))
KILLED = """
import os, voicerank
from voicerank.warehouse.storage import drafts
drafts.derive = lambda connection: os._exit(9)
voicerank.open().counts()
"""


@pytest.fixture
def old(study):
    shutil.unpack_archive(ARCHIVES[0], study.folder, filter="data")
    return study


def format_of(study):
    return json.loads((study.folder / "workspace.json").read_text())["format"]


def expected_votes(study):
    return [(json.loads((study.folder / "expected.json").read_text())["rows"]["votes"],)]


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_a_workspace_of_every_released_format_opens_whole_and_takes_new_data(archive, study):
    shutil.unpack_archive(archive, study.folder, filter="data")
    expected = json.loads((study.folder / "expected.json").read_text())

    def rows():
        return {view: stored(study, f"select count(*) from {view}")[0][0] for view in expected["rows"]}

    assert rows() == expected["rows"]
    assert dict(study.leaderboard().table["system", "rating"].rows()) == pytest.approx(expected["ratings"])
    assert study.saved_queries() == expected["saved"]
    for number in study.load(simulated_tables(votes=200, seed=2)).table["import_id"]:
        study.undo(number)
    assert rows() | {"imports": expected["rows"]["imports"]} == expected["rows"]


def test_a_migrated_workspace_has_the_schema_of_a_new_one(old, tmp_path):
    new = voicerank.open(tmp_path / "new")
    # Some columns exist only once an import has filled them, and some are the study's own.
    for study in (old, new):
        study.load(simulated_tables(votes=200, seed=2))
        study.save_query("any", "from votes")
    columns = """select schema_name, table_name, column_name, data_type from duckdb_columns()
        where not internal and database_name = current_database()
            and column_name not in (select name from store.added_fields) order by all"""
    assert stored(old, columns) == stored(new, columns)
    tables = "select name, sql from sqlite_schema order by name"
    assert journal.read(old.folder, tables) == journal.read(new.folder, tables)
    assert format_of(old) == format_of(new) == migrations.FORMAT > 1


def test_every_migration_says_which_database_it_is_for():
    assert {name.split("_")[1] for name in migrations._FILES} <= {"warehouse", "journal"}


def test_a_kill_during_a_migration_leaves_the_old_format(old):
    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == 9
    assert format_of(old) == 1
    assert stored(old, "select count(*) from votes") == expected_votes(old)
    assert format_of(old) == migrations.FORMAT


def test_an_old_workspace_that_cannot_be_written_is_read_and_left_alone(old, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Workspace, "lock", refuse)
    assert old.sql("select count(*) from votes").table.rows() == expected_votes(old)
    assert stored(old, "select count(headers) from store.imports") == [(0,)]
    assert format_of(old) == 1
    with pytest.raises(voicerank.VoicerankError, match="permissions"):
        old.load(votes_of(("X", "Y", "a", 1)))


def test_a_journal_migration_runs_whole_and_once(old, monkeypatch):
    adding = "-- One; two.\nalter table saved_queries add column uses default ';'; update saved_queries set uses = 1;\n"
    monkeypatch.setitem(migrations._FILES, "2_journal_uses", adding + "select no_such_column;")
    with pytest.raises(sqlite3.OperationalError, match="no_such_column"):
        journal.connect(old.folder)
    monkeypatch.setitem(migrations._FILES, "2_journal_uses", adding)
    for _ in range(2):
        assert journal.read(old.folder, "select distinct uses from saved_queries") == [(1,)]


def test_a_journal_of_a_newer_format_is_refused(study):
    with journal.transaction(study.folder) as connection:
        connection.execute("insert into migrations values ('99_journal_later')")
    with pytest.raises(voicerank.VoicerankError, match=r"format 99.*Upgrade"):
        study.saved_queries()
