"""Live answers reach every reader without a copy of the warehouse, and exactly as an import would bring them."""

import duckdb
import polars as pl
import pytest
from support import cast, stored, votes_of

import voicerank
from voicerank.demo.files import simulated_tables
from voicerank.warehouse.listening.trials import State
from voicerank.warehouse.storage import folding, journal
from voicerank.warehouse.storage.workspace import Workspace


def add_axes(study, entry):
    with journal.transaction(study.folder) as connection:
        journal.amend(connection, entry, {"noise": "b"})


def votes_seen(study):
    return stored(voicerank.open(study.folder), "select vote_id, outcome, noise from votes order by 1")


def test_axes_fill_a_vote_in_whether_or_not_it_was_folded_first(study):
    first = cast(study, "1")
    assert votes_seen(study) == [("1", "a", None)]
    add_axes(study, first)
    add_axes(study, cast(study, "2", "both_bad"))
    assert votes_seen(study) == [("1", "a", "b"), ("2", "both_bad", "b")]
    assert stored(study, "select source, added from imports") == [("live", 2)]


def test_an_undone_vote_stays_undone_when_its_axes_arrive(study):
    first = cast(study, "1")
    votes_seen(study)
    study.undo(1)
    add_axes(study, first)
    assert votes_seen(study) == []
    cast(study, "2")
    assert votes_seen(study) == [("2", "a", None)]


def test_votes_show_while_an_import_runs(study):
    study.load(votes_of(("x", "y", "a", 1)))
    cast(study, "1")
    with Workspace(study.folder).lock():
        assert len(votes_seen(study)) == 2


def test_a_workspace_that_cannot_be_written_shows_every_vote(study, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    study.load(votes_of(("x", "y", "a", 1)))
    cast(study, "1")
    monkeypatch.setattr(Workspace, "fold_lock", refuse)
    monkeypatch.setattr(journal, "connect", refuse)
    assert study.sql("select count(*) from votes").table.item() == 2
    assert not list(study.folder.glob("generations/tail_*"))


def test_a_live_vote_leaves_the_warehouse_alone_and_reaches_every_reader(study, tmp_path):
    study.load(votes_of(("a", "b", "a", 100)))
    base = study.folder / "generations" / study.version
    cast(study, "1")
    assert study.counts().table["votes"].item() == 101 == study.sql("select count(*) from votes").table.item()
    [tail] = set(study.folder.glob("generations/*")) - {base}
    assert tail.stat().st_size < base.stat().st_size / 5
    study.export(tmp_path / "all.duckdb")
    with duckdb.connect(tmp_path / "all.duckdb") as exported:
        assert exported.execute("select count(*) from votes").fetchall() == [(101,)]
    study.backup(tmp_path / "backup")
    assert voicerank.open(tmp_path / "backup").counts().table["votes"].item() == 101
    with pytest.raises(voicerank.VoicerankError, match="only reads"):
        study.sql(f"from read_blob('{base}')")


def test_a_tail_reads_as_the_base_that_takes_it_in(study):
    study.load(simulated_tables(votes=300))
    [(one, other, domain)] = stored(study, "select system_a, system_b, domain from votes limit 1")
    study.alias(other, one)
    early = cast(study, "early")
    voicerank.open(study.folder).exclude_raters("007")
    add_axes(study, early)
    cast(study, "new", system_a="Newcomer", system_b=other.upper(), rater="fresh", domain=domain.upper(), booth="3")
    cast(study, "excluded", language="tamil", sentence="s", text="Hello")
    with journal.transaction(study.folder) as connection:
        journal.append(connection, "live", "sentences", {"sentence": "s", "test": "t", "topic": "greeting"})
        journal.append(connection, "live", "raters", {"rater": "fresh", "test": "t", "headphones": "yes"})
        journal.append(connection, "live", "ratings", {"system": one, "score": 4, "scale": "1-5", "rater": "fresh"})
    workspace = Workspace(study.folder)

    def everything():
        snapshot = folding.fresh_snapshot(workspace)
        views = [*snapshot.schema["view"].unique(), "store.votes", "store.import_rows", "store.rater_names"]
        frames = {view: snapshot.query(f"from {view}").drop("imported_at", strict=False) for view in views}
        return {view: (frame.schema, frame.sort(pl.all()).rows()) for view, frame in frames.items()}

    with_tail = everything()
    assert workspace.current().tail
    newcomer = stored(study, "select system_b, domain, rater_headphones from votes where booth = '3'")
    assert newcomer == [(one, domain, "yes")]
    excluded = stored(study, "select language, topic, noise from excluded_votes where rater = '007' order by vote_id")
    assert excluded == [(None, None, "b"), ("Tamil", "greeting", None)]
    with workspace.writing():
        pass
    assert not workspace.current().tail and everything() == with_tail


def test_names_keep_their_codes_as_votes_arrive(study):
    study.load(votes_of(("x", "y", "a", 1)))
    cast(study, "1", system_a="first", system_b="x")
    votes_seen(study)
    for number in range(3):
        cast(study, f"2-{number}", system_a="commoner", system_b="x")
    votes_seen(study)
    study.alias("y", "x")
    assert study.system_names() == ["x", "first", "commoner"]


def test_a_long_stream_leaves_a_short_tail_and_a_short_journal(study, monkeypatch):
    monkeypatch.setattr(folding, "LONGEST_TAIL", 2)
    study.load(votes_of(("x", "y", "a", 1)))
    first, workspace = cast(study, "first"), Workspace(study.folder)
    with journal.transaction(study.folder) as connection:
        columns = "id, listener, number, role, item, shown_at, state, entry"
        connection.execute(f"insert into trials ({columns}) values (1, 1, 1, '', '', 0, ?, ?)", [State.LOCKED, first])
    for number in range(4):
        cast(study, str(number))
        if number % 2:
            folding.fold(workspace)
            assert workspace.current().tail is None
    assert journal.read(study.folder, "select entry from entries") == [(first,), (4,), (5,)]
    add_axes(study, first)
    assert len(seen := votes_seen(study)) == 6 and ("first", "a", "b") in seen


def test_answers_that_clash_with_an_import_wait_until_it_is_undone(study, caplog):
    study.load(votes_of(("x", "y", "a", 30), warmth=["a", "b", "tie"] * 10), map={"axis:warmth": "warmth"})
    cast(study, "1", warmth="quite warm, really")
    assert len(votes_seen(study)) == 30 and "not in the results" in caplog.text
    study.undo(1)
    assert votes_seen(study) == [("1", "a", None)]
