"""Writes the workspace of today's format, to be kept for good. Run: uv run python tests/workspaces/make.py"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from support import cast, stored  # noqa: E402

import voicerank  # noqa: E402
from voicerank.demo.files import simulated_tables  # noqa: E402
from voicerank.warehouse.storage.migrations import FORMAT  # noqa: E402

with TemporaryDirectory() as folder:
    shutil.unpack_archive(HERE / f"format-{FORMAT - 1}.tar.xz", folder, filter="data")
    voicerank.open(folder).load(simulated_tables(votes=200, systems=4, seed=100 + FORMAT))
    cast(voicerank.open(folder), f"in the tail of format {FORMAT}", system_a="Aurora", system_b="Birch")
    study = voicerank.open(folder)
    expected = {
        "rows": {view: stored(study, f"select count(*) from {view}")[0][0] for view in study.schema().table["view"]},
        "ratings": dict(study.leaderboard().table["system", "rating"].rows()),
        "saved": study.saved_queries(),
    }
    (Path(folder) / "expected.json").write_text(json.dumps(expected, indent=1))
    print(shutil.make_archive(str(HERE / f"format-{FORMAT}"), "xztar", folder))
