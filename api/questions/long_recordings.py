"""Does quality hold up over a long recording?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.drift import ENOUGH_RECORDINGS, Segments, along, drift
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.rating_rows import as_ratings, segments_of
from voicerank.questions.score_boards import Section, Sectioned, assembled
from voicerank.warehouse import labels
from voicerank.warehouse.rows import Rows
from voicerank.wording import capitalised, counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

FLAGS = {"artefact": "Segments with an artefact", "speaker": "Speaker rightly identified"}
_COLUMNS = (
    *("system_code", "score", "rater_code", "sentence_code", "clip", "segment_start"),
    *("artefact", "speaker_correct", "speaker", "speaker_heard"),
)
_UNTESTED = "no system has the three segments that a test of drift needs."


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
        tests = sum(len(part.ratings.systems) for _, part in parts)
        return Along(**assembled([_along(named, part, tests) for named, part in parts], rows, self.system_names()))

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
        tested = sum(section.table["low"].count() for section in sections)
        summary = f"The score falls along the recording for {found}."
        if not found:
            summary = f"No fall was found in {counted(tested, 'test')} of drift." if tested else capitalised(_UNTESTED)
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


def _along(named: dict[str, str], segments: Segments, tests: int) -> Section:
    table, scale, finding = along(segments), segments.ratings.scale, _finding(drift(segments, tests))
    notes = ["The 95% intervals allow for differences between raters and between recordings, where there are several."]
    if table["segment_start"].n_unique() < len(set(segments.start)):
        notes.append("The segments start at many different times, so they are gathered into equal steps.")
    return Section(named, table, finding, notes, scale)


def _drift(named: dict[str, str], segments: Segments, tests: int) -> Section:
    table, notes = drift(segments, tests), []
    if few := table.drop_nulls("low").filter(pl.col("recordings") < ENOUGH_RECORDINGS)["system"].to_list():
        notes.append(
            f"With fewer than {counted(ENOUGH_RECORDINGS, 'recording')}, the test speaks of these recordings rather "
            f"than of the system: {listed(few)}."
        )
    return Section(named, table, _finding(table), notes, segments.ratings.scale)


def _finding(slopes: pl.DataFrame) -> str:
    clauses = []
    for verdict in ("falls", "rises"):
        found = slopes.filter(verdict=verdict).sort(-pl.col("per_minute").abs()).select("system", "per_minute").rows()
        if found:
            amounts = listed((f"{system} ({abs(slope):.2g} points a minute)" for system, slope in found), 4)
            clauses.append(f"the score {verdict} along the recording for {amounts}")
    if (steady := slopes.filter(verdict="no drift found")).height:
        whom = listed(steady["system"]) if steady.height < 3 else f"{steady.height} {'other ' * bool(clauses)}systems"
        fall = steady.select(pl.col("low").min().abs()).item()
        clauses.append(f"no drift was found for {whom}, though a fall of {fall:.2g} points a minute is not ruled out")
    if not clauses:
        return _UNTESTED
    if untested := slopes.filter(verdict="too few segments")["system"].to_list():
        clauses.append(f"too few segments were rated to test {listed(untested, 3)}")
    return "; ".join(clauses) + "."
