"""Damage is named, never made worse, and repaired as far as a good copy goes."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from support import cast, open_page, stored, text_of, votes_of

import voicerank
from voicerank import VoicerankError
from voicerank.warehouse.storage import journal
from voicerank.warehouse.storage.workspace import Workspace


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = voicerank.open(tmp_path_factory.mktemp("whole"))
    study.load({"first": votes_of(("a", "b", "a", 10))})
    cast(study, "before")
    study.load({"second": votes_of(("a", "b", "b", 5_000), note=[f"needle {n:020}" for n in range(5_000)])})
    cast(study, "after")
    study.save_query("mine", "from votes")
    assert votes_in(study) == 5_012
    return study


@pytest.fixture
def whole(original, study):
    """Two imports, with a live vote between them and another in the tail."""
    shutil.copytree(original.folder, study.folder)
    return study


def votes_in(study):
    return voicerank.open(study.folder).counts().table["votes"].item()


def base_of(study):
    return Workspace(study.folder).current().base


def data_files(study):
    return {path: path.read_bytes() for path in study.folder.glob("generations/*.duckdb")}


def spoil(path, at):
    """Overwrites the first place where the file holds these bytes."""
    path.write_bytes(path.read_bytes().replace(at, bytes(len(at)), 1))


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])


SECOND = ("Import 3 (second, 5,000 rows)",)
DAMAGE = {
    "base cut short": (lambda s: cut_short(base_of(s)), "corrupt or cut short", 12),
    "bad block": (lambda s: spoil(base_of(s), b"needle 00000000000000002500"), "corrupt or cut short", 12),
    "tail cut short": (lambda s: cut_short(Workspace(s.folder).current().tail), "tail_.* is corrupt", 5_012),
    "pointer deleted": (lambda s: (s.folder / "workspace.json").unlink(), "workspace.json is missing", 5_012),
    "pointer empty": (lambda s: (s.folder / "workspace.json").write_text(""), "workspace.json is corrupt", 5_012),
    "journal deleted": (lambda s: journal.path_in(s.folder).unlink(), "journal.sqlite is missing", 5_012),
    "journal spoiled": (lambda s: spoil(journal.path_in(s.folder), b"SQLite"), "journal.sqlite is corrupt", 5_012),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_named_and_repaired(whole, tmp_path, name):
    harm, named, votes = DAMAGE[name]
    harm(whole)
    before, study = data_files(whole), voicerank.open(whole.folder)
    for use in (
        lambda: study.values("note"),
        lambda: study.load(votes_of(("a", "b", "tie", 1), rater="r")),
        lambda: study.backup(tmp_path / "backup"),
        lambda: study.export(tmp_path / "votes.parquet"),
    ):
        with pytest.raises(VoicerankError, match=f"damaged: .*{named}.*voicerank repair"):
            use()
    assert data_files(whole) == before and [path.name for path in tmp_path.iterdir()] == ["workspace"]
    missing = study.repair().missing
    assert study.counts().table["votes"].item() == votes
    if name.startswith("journal"):
        assert "Some or all of saved queries" in missing
    else:
        assert missing == (SECOND if votes == 12 else ()) and study.saved_queries() == {"mine": "from votes"}
    cast(study, "later")
    assert votes_in(study) == votes + 1


def test_a_bad_block_is_named_by_the_console_the_command_and_the_page(whole, cli):
    DAMAGE["bad block"][0](whole)
    assert "voicerank repair" in cli("sql", "select max(note) from votes", fails=True).stderr
    assert "voicerank repair" in text_of(open_page(whole, "leaderboard"))
    assert SECOND[0] in cli("repair").stdout
    assert len(list(whole.folder.glob("damaged/*/warehouse_*"))) == 1


def test_a_sound_workspace_is_left_as_it_is(whole):
    before = data_files(whole)
    assert whole.repair().headline == "Nothing is damaged."
    assert data_files(whole) == before


def test_with_no_good_copy_nothing_is_touched(whole):
    for path in whole.folder.glob("generations/warehouse_*"):
        cut_short(path)
    before = data_files(whole)
    with pytest.raises(VoicerankError, match="No good copy"):
        whole.repair()
    assert data_files(whole) == before


def test_a_backup_that_has_lost_its_pointer_keeps_its_data(whole, tmp_path):
    whole.backup(tmp_path / "backup")
    (tmp_path / "backup" / "workspace.json").unlink()
    backup = voicerank.open(tmp_path / "backup")
    with pytest.raises(VoicerankError, match="missing"):
        backup.load(votes_of(("a", "b", "tie", 1)))
    assert backup.repair().missing == () and votes_in(backup) == 5_012


def test_a_backup_that_does_not_read_back_is_refused(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "copyfile", lambda source, copy: copy.write_bytes(source.read_bytes()[:20_000]))
    with pytest.raises(VoicerankError, match=r"in the copy, .* cut short"):
        whole.backup(tmp_path / "backup")
    assert not (tmp_path / "backup").exists()


def test_a_running_server_acknowledges_nothing_once_its_journal_is_gone(study):
    with closing(journal.connect(study.folder)) as connection:
        journal.path_in(study.folder).unlink()
        journal.append(connection, "live", "votes", {})
        with pytest.raises(VoicerankError, match="missing"), journal.explaining_failure(study.folder):
            connection.commit()


def test_a_journal_from_an_earlier_day_is_noticed(whole):
    earlier = journal.path_in(whole.folder).read_bytes()
    cast(whole, "newer")
    assert votes_in(whole) == 5_013
    journal.path_in(whole.folder).write_bytes(earlier)
    with pytest.raises(VoicerankError, match="older than the warehouse"):
        votes_in(whole)
    whole.repair()
    assert votes_in(whole) == 5_013


def test_a_garbled_answer_is_named_and_counted_as_missing(whole):
    cast(whole, "garbled")
    path = journal.path_in(whole.folder)
    path.write_bytes(path.read_bytes().replace(b"garbled", b"\xff" * 7))
    with pytest.raises(VoicerankError, match=r"journal\.sqlite is corrupt"):
        votes_in(whole)
    assert whole.repair().missing == ("1 of the live answers",) and votes_in(whole) == 5_012


def test_a_bad_page_of_the_journal_costs_only_its_own_answers(whole):
    with journal.transaction(whole.folder) as connection:
        for number in range(300):
            vote = {"system_a": "a", "system_b": "b", "outcome": "a", "vote_id": f"waiting-{number}"}
            journal.append(connection, "live", "votes", vote)
    with closing(sqlite3.connect(path := journal.path_in(whole.folder))) as connection:
        [(size,)] = connection.execute("pragma page_size")
    content = path.read_bytes()
    start = content.index(b'waiting-150"') // size * size
    on_page = content.count(b"waiting-", start, start + size)
    path.write_bytes(content[:start] + b"\xff" * size + content[start + size :])
    with pytest.raises(VoicerankError, match=r"journal\.sqlite is corrupt"):
        votes_in(whole)
    assert whole.repair().missing == (f"{on_page} of the live answers",)
    assert stored(whole, "select count(*) from votes where vote_id like 'waiting%'") == [(300 - on_page,)]
    assert whole.saved_queries() == {"mine": "from votes"}
