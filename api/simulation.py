"""The simulated study, as importable files and as the demo's workspace."""

import hashlib
import os
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import polars as pl

from voicerank.analytics import demo
from voicerank.analytics.arrays import DEFAULT_SEED
from voicerank.analytics.demo import measures, offers, scores
from voicerank.analytics.demo.study import simulate_study
from voicerank.errors import VoicerankError
from voicerank.study import Study
from voicerank.warehouse.disk import replacing


def simulated_tables(votes: int = 120_000, systems: int = 7, seed: int = DEFAULT_SEED) -> dict[str, pl.DataFrame]:
    """Each table by name. Every row says that it is simulated, and a study that imports it says so too."""
    study = simulate_study(votes, systems, seed)
    tables = {"votes": study.votes, "sentences": study.sentences, "raters": study.raters}
    for stream, part in enumerate((scores, offers, measures)):
        tables |= part.tables(study, np.random.default_rng([seed, stream]))
    return {name: table.with_columns(simulated=True) for name, table in tables.items()}


def simulate(out: str | Path, votes: int = 120_000, systems: int = 7, seed: int = DEFAULT_SEED) -> list[Path]:
    """Write a simulated study as CSV files. Only earlier simulated files are overwritten."""
    tables = {Path(out) / f"{name}.csv": table for name, table in simulated_tables(votes, systems, seed).items()}
    for path in tables:
        if path.exists() and not _is_simulated(path):
            raise VoicerankError(f"{path} exists and is not simulated data. Choose another --out folder.")
    # None is replaced until all are written, so that two simulations never mix.
    with ExitStack() as drafts:
        for path, table in tables.items():
            table.write_csv(drafts.enter_context(replacing(path)), datetime_format="%Y-%m-%d %H:%M:%S")
    return list(tables)


def open_demo() -> Study:
    # Named after the simulator's source, so that a release with a richer demo builds it afresh.
    sources = b"".join(path.read_bytes() for path in sorted(Path(demo.__file__).parent.glob("*.py")))
    study = Study(_cache() / f"demo-{hashlib.sha256(sources).hexdigest()[:8]}")
    if not study.has("votes"):
        study.load({f"simulated {name}": table for name, table in simulated_tables().items()})
    return study


def is_demo(study: Study) -> bool:
    return study.folder.parent == _cache() and study.simulated


def _cache() -> Path:
    return (Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voicerank").absolute()


def _is_simulated(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline().rstrip().endswith(b",simulated")
