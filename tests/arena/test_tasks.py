"""A listening task is one object: its settings, its trial and its stored row."""

import pytest
from simulations.listening_load import write_clips
from support import stored

from voicerank import VoicerankError
from voicerank.arena.steps import Choice
from voicerank.arena.tasks import TASKS
from voicerank.arena.tasks.task import Task


class Acceptable(Task):
    kind = "ratings"
    needs = "Any clip will do."

    @property
    def usual_question(self):
        return "Would you ship this?"

    @property
    def choices(self):
        return Choice("1", "Yes", "Y"), Choice("0", "No", "N")

    def passes_check(self, item, answer):
        return answer == "0"

    def cells(self, given):
        return {"system": given.item.sides[0].system, "score": given.answer, "scale": "0-1"}


def settings(tmp_path, text):
    write_clips(tmp_path / "clips", ["aurora"], 1)
    (path := tmp_path / "test.toml").write_text(f'clips = "clips"\nlisten_seconds = 0\n{text}')
    return path


def test_a_new_task_needs_only_its_class_and_its_name(study, tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, "acceptable", Acceptable)
    with study.listening_test(settings(tmp_path, 'task = "acceptable"')) as test:
        question = test.step(listener := test.join("a browser"))
        assert question.prompt == "Would you ship this?"
        test.answer(listener, question.trial, "1")
    assert stored(study, "select system, score, scale from ratings") == [("aurora", 1, "0-1")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('task = "mushy"', 'Unknown task "mushy"'),
        ("scale = [1, 7]", 'scale does not apply to task = "preference"'),
        ('task = "mos"\nscale = [7, 1]', "lowest and highest"),
        ('task = "mos"\nscale = "wide"', "scale: "),
        ('task = "mos"\nscales = [1, 7]', "Did you mean scale"),
        ("opponent_cap = 2", "opponent_cap: "),
        ('task_name = "mos"', 'no setting "task_name"'),
    ],
)
def test_a_wrong_setting_of_a_task_is_named(study, tmp_path, text, said):
    with pytest.raises(VoicerankError, match=said):
        study.listening_test(settings(tmp_path, text))
