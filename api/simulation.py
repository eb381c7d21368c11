"""The demo's workspace."""

import hashlib
import os
from pathlib import Path

from voicerank.demo import files
from voicerank.study import Study


def open_demo() -> Study:
    # Named after the simulator's source, so that a release with a richer demo builds it afresh.
    sources = b"".join(path.read_bytes() for path in sorted(Path(files.__file__).parent.glob("*.py")))
    study = Study(_cache() / f"demo-{hashlib.sha256(sources).hexdigest()[:8]}")
    if not study.has("votes"):
        study.load({f"simulated {name}": table for name, table in files.simulated_tables().items()})
    return study


def is_demo(study: Study) -> bool:
    return study.folder.parent == _cache() and study.simulated


def _cache() -> Path:
    return (Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voicerank").absolute()
