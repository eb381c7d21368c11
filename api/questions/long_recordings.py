"""Does quality hold up over a long recording?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.drift import ENOUGH_RECORDINGS, Segments, along, drift
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.rating_rows import as_ratings, segments_of
from voicerank.questions.score_boards import Section, Sectioned, assembled, score_format
from voicerank.warehouse import labels
from voicerank.warehouse.rows import Rows
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

FLAGS = {"artefact": "Segments with an artefact", "speaker": "Speaker rightly identified"}
_COLUMNS = (
    *("system_code", "score", "rater_code", "sentence_code", "clip", "segment_start"),
    *("artefact", "speaker_correct", "speaker", "speaker_heard"),
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Drift(Sectioned):
    def chart(self) -> Chart:
        """Each system's change per minute, with its interval."""
        from voicerank.charts.recordings import drift_plot

        return self._drawn(drift_plot)

    def share_chart(self, flag: str) -> Chart:
        """For "artefact" or "speaker": the share of segments, with its interval."""
        from voicerank.charts.recordings import share_plot

        return self._drawn(lambda section, palette: share_plot(section, palette, flag, FLAGS[flag]))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Along(Sectioned):
    def chart(self) -> Chart:
        """Each system's mean score along the recording."""
        from voicerank.charts.recordings import along_plot

        return self._drawn(along_plot)


class LongRecordingQuestions(StudyBase):
    def segments(self, *, by: By = None, **filters: Unpack[Filters]) -> Along:
        """Each system's mean score at each point of a long recording. `by="speaker"` gives each speaker's."""
        rows, parts = self._segments(by, filters)
        return Along(**assembled([_along(*part) for part in parts], rows, self.system_names()))

    def drift(self, *, by: By = None, **filters: Unpack[Filters]) -> Drift:
        """Whether each system's score falls or rises along a recording, in points per minute.

        Also the shares of rated segments with an artefact and with the speaker rightly identified.
        """
        rows, parts = self._segments(by, filters)
        tests = sum(len(part.ratings.systems) for _, part in parts)
        sections = [_drift(named, part, tests) for named, part in parts]
        widened = f"The intervals of the slopes are widened so that all {tests:,} hold together 95% of the time."
        falling = [(s.name, name) for s in sections for name in s.table.filter(verdict="falls")["system"]]
        found = listed(f"{system} ({place})" for place, system in falling)
        summary = f"The score falls along the recording for {found}." if found else "No score was found to fall."
        return Drift(**assembled(sections, rows, self.system_names(), [widened] * (tests > 1), summary))

    def _segments(self, by: By, filters: Filters) -> tuple[Rows, list[tuple[dict[str, str], Segments]]]:
        rows = segments_of(self._rows("ratings", **filters))
        if rows.is_empty and str(rows.slice):
            raise NoData(f"No ratings of segments match {rows.slice}. Change the filters.")
        return rows, [(named, _segments_in(part)) for named, part in self._parts(rows, by)]


def _segments_in(rows: Rows) -> Segments:
    frame = rows.query("from rows", _COLUMNS)
    # A clip is the recording if it has several segments; where each segment is a clip, the sentence is.
    is_recording = pl.col("segment_start").n_unique().over("system_code", "clip") > 1
    clip = pl.when(is_recording).then(pl.col("clip").rank("dense"))
    same_speaker = labels.keys(frame["speaker"]) == labels.keys(frame["speaker_heard"])
    frame = frame.with_columns(
        sentence_code=pl.coalesce(clip + pl.col("sentence_code").max().fill_null(0), "sentence_code", 0),
        speaker_correct=pl.col("speaker_correct").fill_null(same_speaker),
    )
    # Segments that name no recording are taken for one recording.
    frame = frame.with_columns(pl.col("sentence_code") + 1)
    columns = (frame[name].cast(pl.Float64).to_numpy() for name in ("segment_start", "artefact", "speaker_correct"))
    return Segments(as_ratings(rows, frame), *columns)


def _along(named: dict[str, str], segments: Segments) -> Section:
    table, scale = along(segments), segments.ratings.scale
    ends = table.group_by("system", maintain_order=True).agg(first=pl.col("mos").first(), last=pl.col("mos").last())
    system, first, last = ends.sort((pl.col("last") - pl.col("first")).abs(), maintain_order=True).row(-1)
    course = f"from {first:{score_format(scale)}} in the first segment to {last:{score_format(scale)}} in the last"
    finding = f"the score goes {course}." if ends.height == 1 else f"{system} moves most, {course}."
    notes = ["The 95% intervals allow for differences between raters and between recordings, where there are several."]
    if table["segment_start"].n_unique() < len(set(segments.start)):
        notes.append("The segments start at many different times, so they are gathered into equal steps.")
    return Section(named, table, finding, notes, scale)


def _drift(named: dict[str, str], segments: Segments, tests: int) -> Section:
    table, scale = drift(segments, tests), segments.ratings.scale
    tested = table.drop_nulls("low")
    clauses = []
    for verdict in ("falls", "rises"):
        found = table.filter(verdict=verdict).sort(-pl.col("per_minute").abs()).select("system", "per_minute").rows()
        if found:
            amounts = listed((f"{system} ({abs(slope):.2g} points a minute)" for system, slope in found), 4)
            clauses.append(f"the score {verdict} along the recording for {amounts}")
    if steady := table.filter(verdict="no drift found")["system"].to_list():
        whom = (
            listed(steady) if len(steady) < 3 else f"{'the other' if clauses else 'any of the'} {len(steady)} systems"
        )
        clauses.append(f"no drift was found for {whom}")
    finding = "; ".join(clauses) + "." if clauses else "no system has the three segments that a test of drift needs."
    notes = []
    if few := tested.filter(pl.col("recordings") < ENOUGH_RECORDINGS)["system"].to_list():
        notes.append(
            f"With fewer than {counted(ENOUGH_RECORDINGS, 'recording')}, the test speaks of these recordings rather "
            f"than of the system: {listed(few)}."
        )
    return Section(named, table, finding, notes, scale)
