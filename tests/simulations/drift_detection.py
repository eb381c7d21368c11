"""How often the drift test raises an alarm. Run: uv run python benchmarks/drift_detection.py"""

import numpy as np

from voicerank.analytics.ratings.drift import Segments, slopes
from voicerank.analytics.ratings.scores import Ratings
from voicerank.demo.draws import on_five_points

DESIGNS = {
    "20 recordings of 10 segments, 3 raters each": (20, 10, 3),
    "8 recordings of 10 segments, 5 raters each": (8, 10, 5),
    "3 recordings of 10 segments, 10 raters each": (3, 10, 10),
    "1 recording of 6 segments, 20 raters": (1, 6, 20),
}


def recordings(shape, per_minute, generator, systems=1):
    """Minute-long segments, each with its own luck, heard by raters with biases. The first system drifts."""
    count, length, listeners = shape
    system, recording, minute, listener = np.indices((systems, *shape)).reshape(4, -1)
    rater = (recording * listeners + listener) % 20
    heard = 3.6 + per_minute * minute * (system == 0) + generator.normal(0, 0.4, 20)[rater]
    heard += generator.normal(0, 0.3, (systems, count))[system, recording]
    heard += generator.normal(0, 0.25, (systems, count, length))[system, recording, minute]
    score = on_five_points(heard + generator.normal(0, 0.6, len(heard)))
    ratings = Ratings(tuple(f"S{index}" for index in range(systems)), system, score, rater + 1, recording + 1)
    unasked = np.full(len(score), np.nan)
    return Segments(ratings, 60.0 * minute, unasked, unasked)


def alarm_rate(shape, per_minute, studies, systems=1, seed=0):
    """The share of studies in which any system is said to fall or rise."""
    generator = np.random.default_rng(seed)
    tables = (slopes(recordings(shape, per_minute, generator, systems), systems) for _ in range(studies))
    return float(np.mean([table["verdict"].is_in(["falls", "rises"]).any() for table in tables]))
