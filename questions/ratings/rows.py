"""From stored ratings to the arrays that the statistics take."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from voicerank.analytics.inference.strata import Group, groups_of
from voicerank.analytics.ratings.scores import Ratings
from voicerank.errors import NoData
from voicerank.questions.parts import GROUP
from voicerank.questions.ratings.strata_wording import group_name, strata_notes
from voicerank.warehouse.queries.ratings import coded_ratings, count_segments, of_one_length, scale_of
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted


@dataclass(frozen=True, eq=False)
class Comparable:
    """The ratings of one board."""

    ratings: Ratings
    group: Group
    number: int
    groups: int
    """How many boards the slice has."""

    def labelled(self, labels: Mapping[str, str], shows: Callable[[str], bool]) -> dict[str, str]:
        """Add the group's name to the labels if there are several, or its number if the viewer may not see the name."""
        name = group_name(self.group) if all(map(shows, self.group.places.columns)) else f"group {self.number}"
        return {**labels, **({GROUP: name} if self.groups > 1 else {})}

    def notes(self, is_adjusted: bool = True) -> list[str]:
        return strata_notes(self.group, self.groups, is_adjusted)


def segments_of(rows: Rows) -> Rows:
    if "segment_start" not in rows.fields:
        raise NoData("These ratings are of whole clips. Import ratings with a segment_start column, in seconds.")
    return of_one_length(rows, segments=True)


def whole_clips_of(rows: Rows) -> tuple[Rows, list[str]]:
    """Leave out segments, with a note, unless there is nothing else. They are another listening task."""
    if "segment_start" in rows.fields:
        total, segments = count_segments(rows)
        if 0 < segments < total:
            note = f"Left out: {counted(segments, 'rating')} of segments of long recordings, which are scored apart."
            return of_one_length(rows, segments=False), [note]
    return rows, []


def ratings_of(rows: Rows) -> list[Comparable]:
    frame = coded_ratings(rows)
    return comparable(as_ratings(rows, frame), frame)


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
        scale or scale_of(rows),
    )
