"""The simulated study's prices and timings."""

import numpy as np
import polars as pl

from voicerank.analytics.demo import SimulatedStudy


def tables(study: SimulatedStudy, generator: np.random.Generator) -> dict[str, pl.DataFrame]:
    return {}
