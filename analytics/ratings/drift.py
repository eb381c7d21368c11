"""Long recordings: the mean score along the way, and whether it drifts."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Floats, Ints, crossed, sum_by
from voicerank.analytics.inference.student import joint_level
from voicerank.analytics.ratings.mos import mean_scores
from voicerank.analytics.ratings.scores import USUAL_NOISE, Ratings
from voicerank.analytics.ratings.shares import shares

MOST_STEPS = 20
ENOUGH_RECORDINGS = 8
"""With fewer, segments stand in for recordings as the units that scores are clustered by."""
_FEWEST_SEGMENTS = 3
_ROUND_SECONDS = np.array([1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1_800, 3_600])


@dataclass(frozen=True, eq=False)
class Segments:
    """Ratings whose `sentence` is the recording. The flags are 1, 0, or NaN where the rater was not asked."""

    ratings: Ratings
    start: Floats
    artefact: Floats
    speaker_correct: Floats

    @property
    def segment(self) -> Ints:
        """A positive code for each place in each recording."""
        return 1 + crossed(self.ratings.sentence, np.unique(self.start, return_inverse=True)[1])


def along(segments: Segments) -> pl.DataFrame:
    """Each system's mean at each start. Over `MOST_STEPS` starts are gathered into steps of a round length."""
    start, tables = _in_steps(segments.start), []
    for system, rows in segments.ratings.rows_of_systems():
        starts, step = np.unique(start[rows], return_inverse=True)
        means = mean_scores(segments.ratings.take(rows).regrouped(step))
        low, high = means.interval
        columns = {"mos": means.mos, "low": low, "high": high, "ratings": means.ratings, "raters": means.raters}
        tables.append(pl.DataFrame({"system": system, "segment_start": starts, **columns}))
    return pl.concat(tables).sort(-pl.col("mos").mean().over("system").round(9), "system", "segment_start")


def slopes(segments: Segments, tests: int) -> pl.DataFrame:
    """Each system's change in score per minute. The intervals of all `tests` hold together 95% of the time."""
    ratings, segment, level = segments.ratings, segments.segment, joint_level(tests)
    fitted = [
        _slope(ratings.take(rows), segments.start[rows] / 60, segment[rows], level)
        for _, rows in ratings.rows_of_systems()
    ]
    slope, margin, minutes = np.array(fitted).T
    verdicts = {"too few segments": np.isnan(margin), "falls": slope + margin < 0, "rises": slope - margin > 0}
    table = pl.DataFrame(
        {
            "system": ratings.systems,
            "mos": ratings.total(ratings.score) / ratings.total(),
            "per_minute": slope,
            "low": slope - margin,
            "high": slope + margin,
            "verdict": np.select(list(verdicts.values()), list(verdicts), "no drift found"),
            "minutes": minutes,
            "recordings": np.maximum(ratings.distinct(ratings.sentence), 1),
            "ratings": ratings.total().astype(np.int64),
        }
    )
    for name, flag in (("artefact", segments.artefact), ("speaker", segments.speaker_correct)):
        table = table.join(_flag_shares(replace(ratings, score=flag, sentence=segment), name), "system", how="left")
    return table.fill_nan(None).sort("per_minute", "system", nulls_last=True)


def _slope(ratings: Ratings, minute: Floats, segment: Ints, level: float) -> tuple[float, float, float]:
    """One system's slope and its margin, and the minutes from its first segment to its last."""
    length = float(np.ptp(minute))
    segment = np.unique(segment, return_inverse=True)[1]
    if not length or segment.max() + 1 < _FEWEST_SEGMENTS:
        return np.nan, np.nan, length
    group = _compared_within(ratings, minute)
    time, score = _centred(minute, group), _centred(ratings.score, group)
    weight = float(time @ time)
    slope = round(float(time @ score) / weight, 12)
    residual = score - slope * time
    unit = ratings.sentence
    if len(np.unique(unit)) < ENOUGH_RECORDINGS:
        # The line bends toward the first and last segments, so their residuals understate their noise (HC2).
        leverage = sum_by(segment, time**2, 0) / weight + sum_by(segment, None, 0) / len(segment)
        residual, unit = residual / np.sqrt(np.maximum(1 - leverage, 0.1))[segment], segment + 1
    unseen = np.array([[(residual @ residual < 1e-12) * (USUAL_NOISE * ratings.span) ** 2 / weight]])
    found = replace(ratings, sentence=unit).uncertainty(time * residual, np.array([weight]), assumed=unseen)
    return slope, float(found.of_parameters().margin(level)[0]), length


def _compared_within(ratings: Ratings, minute: Floats) -> Ints:
    """The finest groups within which time still varies. Then a harsh rater who only heard endings is no drift."""
    whole = np.zeros(len(minute), dtype=np.intp)
    for group in (crossed(ratings.rater, ratings.sentence), ratings.sentence, ratings.rater):
        if _centred(minute, group).var() > minute.var() / 10:
            return group
    return whole


def _centred(values: Floats, group: Ints) -> Floats:
    means: Floats = sum_by(group, values, 0) / np.maximum(sum_by(group, None, 0), 1)
    return values - means.take(group)


def _flag_shares(flags: Ratings, name: str) -> pl.DataFrame:
    asked: Bools = ~np.isnan(flags.score)
    names = [f"{name}_share", f"{name}_low", f"{name}_high"]
    if not asked.any():
        return pl.DataFrame(schema={"system": pl.String, **dict.fromkeys(names, pl.Float64)})
    answers = replace(flags.take(asked), scale=(0, 1))
    return pl.DataFrame({"system": answers.systems, **dict(zip(names, shares(answers), strict=True))})


def _in_steps(start: Floats) -> Floats:
    if len(np.unique(start)) <= MOST_STEPS:
        return start
    least = start.max() / MOST_STEPS
    length = next(iter(_ROUND_SECONDS[least < _ROUND_SECONDS]), 3_600 * (least // 3_600 + 1))
    return start // length * length
