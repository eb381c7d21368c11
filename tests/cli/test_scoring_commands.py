"""Each command on scores and pronunciation prints its columns."""

import json

import pytest
from typer.testing import CliRunner

from voicerank.cli.main import app

COLUMNS = {
    "mos --interval t": "system mos low high ratings raters status",
    "mos --corrected --by rater_native": "rater_native system mos",
    "mos-differences Birch": "system opponent gap low high verdict",
    "mos-distribution": "system score ratings share",
    "mos-raters": "rater ratings flags mean bias",
    "mos-agreement --by language": "language system mos low high rating",
    "segments --by speaker": "speaker system segment_start mos low high",
    "drift": "system mos per_minute low high verdict",
    "pronunciation": "system score low high coverage status",
    "failed-spans Grove --top 3": "system span sentence text",
}


@pytest.mark.parametrize("command", COLUMNS)
def test_columns(small_demo, command):
    done = CliRunner().invoke(app, [*command.split(), "--workspace", str(small_demo.folder), "--format", "json"])
    assert done.exception is None
    assert " ".join(json.loads(done.stdout)[0]).startswith(COLUMNS[command])
