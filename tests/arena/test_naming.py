"""Which test a folder of clips is."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from listening_support import settings_file
from simulations.listening_load import write_clips
from speech import write
from support import stored

from voicerank import sql
from voicerank.arena.steps import Finished, Question

SYSTEMS = ["aurora", "birch"]


@pytest.fixture
def march(tmp_path):
    return write_clips(tmp_path / "march" / "clips", SYSTEMS, 3)


def visited(study, source, **options):
    """The name of the test, once a listener has opened it."""
    test = study.listening_test(source, **options)
    test.step(test.join("a browser"))
    return test.config.name


def test_two_folders_of_one_name_are_two_tests_for_the_same_listener(study, tmp_path):
    for month in ("march", "april"):
        write_clips(tmp_path / month / "clips", SYSTEMS, 1)
        with study.listening_test(settings_file(tmp_path / month, 'clips = "clips"\nlisten_seconds = 0')) as test:
            question = test.step(listener := test.join("a browser"))
            assert isinstance(question, Question)
            test.answer(listener, question.trial, "a")
            test.judge_axes(listener, question.trial, {})
            assert isinstance(test.step(listener), Finished)
    assert stored(study, "select test from votes order by test") == [("april/trial",), ("trial",)]


def test_each_folder_keeps_its_name_even_before_anyone_listens(study, march, tmp_path):
    april = shutil.copytree(march, tmp_path / "april" / "clips")
    names = [study.listening_test(folder).config.name for folder in (march, april, april, march)]
    assert names == ["clips", "april/clips", "april/clips", "clips"]
    assert [visited(study, april, name=name) for name in ("april/clips", None)] == ["april/clips"] * 2
    assert visited(study, april, name="clips") == "clips"


def test_a_test_goes_on_when_clips_are_added_repaired_or_moved(study, march, tmp_path):
    visited(study, march)
    write_clips(march, ["cedar"], 3)
    write(march / "birch" / "0.wav", [0.1] * 9_000)
    assert visited(study, march) == "clips"
    assert visited(study, march.parent.rename(tmp_path / "archive") / "clips") == "clips"


def test_other_clips_are_another_test_although_the_first_folder_is_gone(study, march, tmp_path):
    visited(study, march)
    shutil.rmtree(march)
    assert visited(study, write_clips(tmp_path / "april" / "clips", SYSTEMS[::-1], 3)) == "april/clips"


def test_a_system_replaced_in_place_begins_a_test_that_keeps_the_invitations(study, march, caplog):
    settings = settings_file(march.parent, 'clips = "clips"\ninvitations = true')
    link = {"invitation": study.invite(settings, "Asha").table["link"].item().partition("=")[2]}
    study.listening_test(settings).join("a browser", link)
    for sentence in range(3):
        write(march / "birch" / f"{sentence}.wav", [0.1] * 9_000)
    study.listening_test(settings).join("a browser", link)
    assert study.listeners().table.select("test", "rater").rows() == [("trial", "Asha"), ("trial 2", "Asha")]
    assert 'this is a new one, "trial 2"' in caplog.text


def test_an_arena_with_another_model_is_another_test(study, tmp_path):
    def arena(model):
        engine = "[systems.{}]\nurl = 'http://127.0.0.1:9'\nvoice = 'v'\nmodel = '{}'\n"
        return settings_file(tmp_path, engine.format("aurora", "one") + engine.format("birch", model))

    assert [visited(study, arena(model)) for model in ("one", "one", "two")] == ["trial", "trial", "trial 2"]


@pytest.mark.parametrize("has_trials", [True, False])
def test_a_running_test_of_format_1_keeps_its_name(study, march, tmp_path, has_trials):
    study.folder.mkdir()
    with closing(sqlite3.connect(study.folder / "journal.sqlite")) as journal, journal:
        journal.executescript("".join(sql.folder("journal").values()))
        journal.execute("insert into listeners (id, test, rater, joined_at) values ('x', 'clips', 'Asha', 0)")
        if has_trials:
            sides = [{"seconds": 0.5, "name": name, "path": str(march / name / "0.wav")} for name in SYSTEMS]
            item = json.dumps({"sides": sides, "sentence": "0"})
            journal.execute("insert into trials values ('t', 'x', 0, 'test', ?, 0, 'open', null, null)", [item])
    april = shutil.copytree(march, tmp_path / "april" / "clips")
    # Its trials say which folder it played. Without any, it is the first that is served.
    names = {folder: visited(study, folder) for folder in ((april, march) if has_trials else (march, april))}
    assert names == {march: "clips", april: "april/clips"}
