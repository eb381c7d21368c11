"""Each entry of tests/inputs/cases.json is one import into an empty workspace."""

import json

import pytest
from click.testing import CliRunner
from support import ROOT, stored

from voicerank import VoicerankError
from voicerank.cli.main import app

INPUTS = ROOT / "tests" / "inputs"
CASES = json.loads((INPUTS / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']}: {case['about']}")
def test_case(case, study):
    done = CliRunner().invoke(app, ["import", str(INPUTS / case["file"]), *case["args"]])
    if "refusal_names" in case:
        assert isinstance(done.exception, VoicerankError)
        assert all(word in str(done.exception) for word in case["refusal_names"])
        assert study.imports().table.is_empty()
    else:
        assert done.exception is None
        assert sorted(stored(study, case["sql"])) == sorted(map(tuple, case["rows"]))
