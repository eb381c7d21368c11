"""The simulated study's machine measures. No audio lies behind them."""

import numpy as np
import polars as pl

from voicerank.demo.study import LANGUAGES, SimulatedStudy

CLIPS_ITS_AUDIO = "Dune"
LOSES_ITS_VOICE = "Birch"
"""Two systems that listeners like, each with a fault planted that only a machine measure shows."""
_MOST_CLIPS = 2_100
_RECORDINGS, _SEGMENTS, _SEGMENT_SECONDS = 4, 30, 10
_FOLLOWING_QUALITY = {
    "predicted_mos": (3.25, 0.05, 0.14, 1, 5),
    "utmos": (3.7, 0.3, 0.25, 1, 5),
    "pitch_correlation": (0.6, 0.06, 0.13, -1, 1),
    "mel_distortion": (7.5, -0.2, 0.8, 0, np.inf),
    "wav2vec_similarity": (0.78, 0.012, 0.03, 0, 1),
    "loudness": (-21, 0, 1.5, -70, 0),
    "longest_silence": (0.45, -0.02, 0.15, 0.05, np.inf),
    "duration_ratio": (1, 0, 0.1, 0.1, np.inf),
}
"""Each measure's level, its change with a unit of log-odds, its noise, and its lowest and highest value."""


def tables(study: SimulatedStudy, generator: np.random.Generator) -> dict[str, pl.DataFrame]:
    return {"measures": pl.concat([_clips(study, generator), _recordings(study, generator)], how="diagonal")}


def _clips(study: SimulatedStudy, generator: np.random.Generator) -> pl.DataFrame:
    count = min(study.sentences.height, max(_MOST_CLIPS // len(study.systems), len(LANGUAGES)))
    system, sentence = np.nonzero(study.speaks[:, np.arange(count) % len(LANGUAGES)])
    quality = study.strength[system, sentence % len(LANGUAGES)] + generator.normal(0, 0.3, len(system))
    names = pl.Series(study.systems).gather(system)
    scores = {}
    for measure, (level, slope, noise, low, high) in _FOLLOWING_QUALITY.items():
        quirk = generator.normal(0, noise / 3, len(study.systems))[system]
        scores[measure] = (level + slope * quality + quirk + generator.normal(0, noise, len(system))).clip(low, high)
    clipped = generator.random(len(system)) < np.where(names == CLIPS_ITS_AUDIO, 0.35, 0.004)
    scores["clipping"] = clipped * generator.uniform(0.002, 0.03, len(system))
    wide = pl.DataFrame({"system": names, "sentence": study.sentences["sentence"].gather(sentence), **scores})
    return _stacked(wide, list(scores))


def _recordings(study: SimulatedStudy, generator: np.random.Generator) -> pl.DataFrame:
    """Five-minute readings in Hindi, in half of which one system slips into another voice."""
    shape = min(len(study.systems), 12), _RECORDINGS, _SEGMENTS
    system, recording, segment = np.indices(shape).reshape(3, -1)
    names = pl.Series(study.systems).gather(system)
    changes_at = generator.integers(8, _SEGMENTS - 4, shape[:2])[system, recording]
    changed = (names == LOSES_ITS_VOICE).to_numpy() & (recording % 2 == 0) & (segment >= changes_at)
    similarity = np.where(changed, 0.64, 0.94) + generator.normal(0, 0.012, len(system))
    quality = 3.25 + 0.05 * study.strength[system, LANGUAGES.index("Hindi")] - 0.3 * changed
    segments = pl.DataFrame(
        {
            "system": names,
            "sentence": [f"reading-{number + 1}" for number in recording],
            "segment_start": _SEGMENT_SECONDS * segment,
            "speaker_similarity": np.where(segment == 0, 1, similarity),
            "predicted_mos": quality + generator.normal(0, 0.08, len(system)),
        }
    )
    whole = segments.group_by("system", "sentence", maintain_order=True).agg(
        pl.col("speaker_similarity").min(), pl.col("predicted_mos").mean()
    )
    both = pl.concat([segments, whole], how="diagonal").with_columns(language=pl.lit("Hindi"))
    return _stacked(both, ["speaker_similarity", "predicted_mos"])


def _stacked(wide: pl.DataFrame, measures: list[str]) -> pl.DataFrame:
    others = [name for name in wide.columns if name not in measures]
    return wide.unpivot(measures, index=others, variable_name="measure").with_columns(pl.col("value").round(4))
