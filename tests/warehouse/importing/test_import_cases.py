"""Each entry of a cases.json under tests/inputs is one import into an empty workspace."""

import json
import re
import shlex

import pytest
from support import ROOT, stored
from typer.testing import CliRunner

from voicerank import VoicerankError
from voicerank.cli.main import app

CASES = [
    pytest.param(path.parent, case, id=f"{case['file']}: {case['about']}")
    for path in sorted((ROOT / "tests" / "inputs").rglob("cases.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]


def run(*words):
    done = CliRunner().invoke(app, words)
    if not isinstance(done.exception, VoicerankError | None):
        raise done.exception
    return done.exception and str(done.exception)


def is_right(study, case):
    return sorted(stored(study, case["sql"])) == sorted(map(tuple, case["rows"]))


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_case(folder, case, study, monkeypatch):
    monkeypatch.chdir(folder)
    refusal = run("import", case["file"], *case["args"])
    if "refusal_names" in case:
        assert all(word in refusal for word in case["refusal_names"])
        assert study.imports().table.is_empty()
    else:
        assert refusal is None and is_right(study, case)


@pytest.mark.parametrize(("folder", "case"), [each for each in CASES if each.values[1]["args"]])
def test_without_its_options_a_case_is_refused_and_a_suggested_command_gets_it_right(folder, case, study, monkeypatch):
    monkeypatch.chdir(folder)
    refusal = run("import", case["file"])
    assert refusal and study.imports().table.is_empty()
    if case["args"][0] == "--key":
        assert f"voicerank import {case['file']} --key FILE" in refusal
        return
    for number, command in enumerate(re.findall(r"^  voicerank (.*)\n  gives", refusal, re.M), start=1):
        assert run(*shlex.split(command)) is None
        if is_right(study, case):
            return
        study.undo(number)
    pytest.fail(refusal)
