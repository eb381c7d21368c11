"""A simulated study as the tables and files that people would import."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import polars as pl

from voicerank import defaults
from voicerank.demo import measures, offers, scores
from voicerank.demo.study import simulate_study
from voicerank.errors import VoicerankError
from voicerank.warehouse.storage.disk import replacing


def simulated_tables(
    votes: int = defaults.SIMULATED_VOTES, systems: int = defaults.SIMULATED_SYSTEMS, seed: int = defaults.SEED
) -> dict[str, pl.DataFrame]:
    """Each table by name. Every row says that it is simulated, and a study that imports it says so too."""
    study = simulate_study(votes, systems, seed)
    tables = {"votes": study.votes, "sentences": study.sentences, "raters": study.raters}
    for stream, part in enumerate((scores, offers, measures)):
        tables |= part.tables(study, np.random.default_rng([seed, stream]))
    return {name: table.with_columns(simulated=True) for name, table in tables.items()}


def simulate(
    out: str | Path,
    votes: int = defaults.SIMULATED_VOTES,
    systems: int = defaults.SIMULATED_SYSTEMS,
    seed: int = defaults.SEED,
) -> list[Path]:
    """Write a simulated study as CSV files. Only earlier simulated files are overwritten."""
    tables = {Path(out) / f"{name}.csv": table for name, table in simulated_tables(votes, systems, seed).items()}
    for path in tables:
        if path.exists() and not _is_simulated(path):
            raise VoicerankError(f"{path} exists and is not simulated data. Choose another folder as `out`.")
    # None is replaced until all are written, so that two simulations never mix.
    with ExitStack() as drafts:
        for path, table in tables.items():
            table.write_csv(drafts.enter_context(replacing(path)), datetime_format="%Y-%m-%d %H:%M:%S")
    return list(tables)


def _is_simulated(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline().rstrip().endswith(b",simulated")
