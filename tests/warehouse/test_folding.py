import pytest
from support import stored, votes_of

import voicerank
from voicerank.warehouse import folding, journal
from voicerank.warehouse.workspace import Workspace


def cast(study, vote_id, outcome="a"):
    cells = {"system_a": "b", "system_b": "a", "outcome": outcome, "vote_id": vote_id, "test": "t", "rater": "007"}
    with journal.transaction(study.folder) as connection:
        journal.continue_after(connection, folding.mark_of(Workspace(study.folder)))
        return journal.append(connection, "live", "votes", cells)


def add_axes(study, entry):
    with journal.transaction(study.folder) as connection:
        journal.amend(connection, entry, {"noise": "b"})


def votes_seen(study):
    workspace = Workspace(study.folder)
    folding.fold_if_behind(workspace)
    return workspace.snapshot().query("select vote_id, outcome, noise from votes order by 1").rows()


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


def test_a_reader_does_not_wait_for_an_import(study):
    cast(study, "1")
    with Workspace(study.folder).lock():
        assert votes_seen(study) == []
    assert len(votes_seen(study)) == 1


def test_a_workspace_that_cannot_be_written_still_opens(study, caplog):
    study.load(votes_of(("x", "y", "a", 1)))
    cast(study, "1")
    (study.folder / "workspace.json.new").mkdir()
    assert len(votes_seen(study)) == 1
    assert "saved, but not yet in the results" in caplog.text


def test_votes_after_the_loss_of_the_journal_are_folded(study):
    cast(study, "1")
    votes_seen(study)
    journal.path_in(study.folder).unlink()
    cast(study, "2")
    assert len(votes_seen(study)) == 2


def test_a_damaged_journal_stops_writers_but_not_readers(study):
    study.load(votes_of(("x", "y", "a", 1)))
    journal.path_in(study.folder).write_text("not a database" * 100)
    assert len(votes_seen(study)) == 1
    with pytest.raises(voicerank.VoicerankError, match="Cannot use"):
        cast(study, "1")
