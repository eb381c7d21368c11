"""From stored ratings to the arrays that the statistics take."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from voicerank.analytics.ratings import Ratings
from voicerank.analytics.strata import ALWAYS, IF_UNEVEN, Group, groups_of
from voicerank.errors import NoData
from voicerank.questions.base import nothing_in
from voicerank.questions.strata_wording import GROUP, group_name, strata_notes
from voicerank.warehouse.kinds.scales import ends_of
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Slice
from voicerank.wording import counted


@dataclass(frozen=True)
class _OfOneLength(Slice):
    """A slice that keeps to segments of long recordings, or to whole clips."""

    segments: bool = False

    def conditions(self, column: Callable[[str], str], time: str | None) -> list[str]:
        length = f"{column('segment_start')} is {'not ' if self.segments else ''}null"
        return [*super().conditions(column, time), length]


@dataclass(frozen=True, eq=False)
class Comparable:
    """The ratings of one board."""

    ratings: Ratings
    group: Group
    number: int
    groups: int
    """How many boards the slice has."""

    def labelled(self, labels: Mapping[str, str], shows: Callable[[str], bool]) -> dict[str, str]:
        """With the group's name, if there are several: its number where the viewer may not see its fields."""
        name = group_name(self.group) if all(map(shows, self.group.places.columns)) else f"group {self.number}"
        return {**labels, **({GROUP: name} if self.groups > 1 else {})}

    def notes(self, is_adjusted: bool = True) -> list[str]:
        return strata_notes(self.group, self.groups, is_adjusted)


def segments_of(rows: Rows) -> Rows:
    if "segment_start" not in rows.fields:
        raise NoData("These ratings are of whole clips. Import ratings with a segment_start column, in seconds.")
    return _of_one_length(rows, segments=True)


def whole_clips_of(rows: Rows) -> tuple[Rows, list[str]]:
    """Segments are another listening task, so they count only where there is nothing else. With a note."""
    if "segment_start" in rows.fields:
        total, segments = rows.query("select count(*), count(segment_start) from rows", ["segment_start"]).row(0)
        if 0 < segments < total:
            note = f"Left out: {counted(segments, 'rating')} of segments of long recordings, which are scored apart."
            return _of_one_length(rows, segments=False), [note]
    return rows, []


def ratings_of(rows: Rows) -> list[Comparable]:
    """Where a rating names no sentence its clip serves, since all who hear a clip share its luck."""
    fields = strata_fields(rows)
    frame = rows.query(
        "select * replace (case when sentence_code is null then clip end as clip) from rows",
        ["system_code", "score", "rater_code", "sentence_code", "clip", *fields],
    )
    after_sentences = pl.col("sentence_code").max().fill_null(0) + pl.col("clip").rank("dense")
    ratings = as_ratings(rows, frame.with_columns(sentence_code=pl.coalesce("sentence_code", after_sentences)))
    return comparable(ratings, frame)


def strata_fields(rows: Rows) -> list[str]:
    """The fields that may make some of these scores easier to earn than others."""
    return [field for field in (*ALWAYS, *IF_UNEVEN) if field in rows.fields]


def comparable(ratings: Ratings, labels: pl.DataFrame) -> list[Comparable]:
    """The ratings in their strata, with the systems that no stratum connects apart."""
    groups = groups_of(ratings.system, ratings.sentence, ratings.score, labels)
    own = (ratings.take(group.rows) if groups[1:] else ratings for group in groups)
    return [
        Comparable(replace(scores, stratum=group.stratum), group, number, len(groups))
        for number, (scores, group) in enumerate(zip(own, groups, strict=True), start=1)
    ]


def as_ratings(rows: Rows, frame: pl.DataFrame, scale: tuple[float, float] | None = None) -> Ratings:
    """From the columns system_code, score, rater_code and sentence_code. By default on the scale of the rows."""
    if frame.is_empty():
        raise nothing_in(rows)
    code = frame["system_code"].to_numpy()
    is_present = np.bincount(code) > 0
    return Ratings(
        tuple(rows.snapshot.system_names[index] for index in np.flatnonzero(is_present)),
        (np.cumsum(is_present) - 1).take(code),
        frame["score"].cast(pl.Float64).to_numpy(),
        frame["rater_code"].fill_null(0).to_numpy(),
        frame["sentence_code"].fill_null(0).to_numpy(),
        scale or ends_of(rows.query("select scale from rows limit 1", ["scale"]).item()),
    )


def _of_one_length(rows: Rows, segments: bool) -> Rows:
    return replace(rows, slice=_OfOneLength(rows.slice.where, rows.slice.since, rows.slice.until, segments))
