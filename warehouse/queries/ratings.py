"""Stored ratings of whole clips and of segments."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from voicerank.analytics.inference.strata import ALWAYS, IF_UNEVEN
from voicerank.warehouse import labels
from voicerank.warehouse.kinds.scales import ends_of
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import Slice


@dataclass(frozen=True)
class _OfOneLength(Slice):
    """A slice that keeps to segments of long recordings, or to whole clips."""

    segments: bool = False

    def conditions(self, column: Callable[[str], str], time: str | None) -> list[str]:
        length = f"{column('segment_start')} is {'not ' if self.segments else ''}null"
        return [*super().conditions(column, time), length]


def of_one_length(rows: Rows, segments: bool) -> Rows:
    return replace(rows, slice=_OfOneLength(rows.slice.where, rows.slice.since, rows.slice.until, segments))


def strata_fields(rows: Rows) -> list[str]:
    """The fields that may make some of these scores easier to earn than others."""
    return [field for field in (*ALWAYS, *IF_UNEVEN) if field in rows.fields]


def count_segments(rows: Rows) -> tuple[int, int]:
    """All the ratings, and those of them that are of segments."""
    return rows.query("select count(*), count(segment_start) from rows", ["segment_start"]).row(0)


def scale_of(rows: Rows) -> tuple[float, float]:
    return ends_of(rows.query("select scale from rows limit 1", ["scale"]).item())


def coded_ratings(rows: Rows) -> pl.DataFrame:
    """Where a rating names no sentence its clip serves, since all scores of a clip share its quality."""
    frame = rows.query(
        "select * replace (case when sentence_code is null then clip end as clip) from rows",
        ["system_code", "score", "rater_code", "sentence_code", "clip", *strata_fields(rows)],
    )
    after_sentences = pl.col("sentence_code").max().fill_null(0) + pl.col("clip").rank("dense")
    return frame.with_columns(sentence_code=pl.coalesce("sentence_code", after_sentences))


def coded_segments(rows: Rows) -> pl.DataFrame:
    """`sentence_code` tells the recordings apart. Segments that name none are taken for one recording."""
    scores = ("system_code", "score", "rater_code", "sentence_code", "clip", "segment_start")
    frame = rows.select(*scores, "artefact", "speaker_correct", "speaker", "speaker_heard")
    # A clip is the recording if it has several segments; where each segment is a clip, the sentence is.
    is_recording = pl.col("segment_start").n_unique().over("system_code", "clip") > 1
    clip = pl.when(is_recording).then(pl.col("clip").rank("dense"))
    same_speaker = labels.keys(frame["speaker"]) == labels.keys(frame["speaker_heard"])
    return frame.with_columns(
        sentence_code=1 + pl.coalesce(clip + pl.col("sentence_code").max().fill_null(0), "sentence_code", 0),
        speaker_correct=pl.col("speaker_correct").fill_null(same_speaker),
    )


def clip_means(rows: Rows) -> pl.DataFrame:
    mean = "select system, sentence, test, language, avg(score) as human from rows group by all order by all"
    return rows.query(mean, ["system", "sentence", "test", "language", "score"])
