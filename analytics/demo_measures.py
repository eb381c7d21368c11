"""The simulated study's machine measures."""

import numpy as np
import polars as pl

from voicerank.analytics.demo import SimulatedStudy


def tables(study: SimulatedStudy, generator: np.random.Generator) -> dict[str, pl.DataFrame]:
    return {}
