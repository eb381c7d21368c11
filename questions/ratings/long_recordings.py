"""Does quality hold up over a long recording?"""

from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.ratings.drift import ENOUGH_RECORDINGS, Segments, along, slopes
from voicerank.errors import NoData
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.ratings.boards import ScoreBoards, ScoredPart
from voicerank.questions.ratings.rows import as_ratings, segments_of
from voicerank.warehouse.queries.ratings import coded_segments
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import capitalised, counted, listed

FLAGS = {"artefact": "Segments with an artefact", "speaker": "Speaker rightly identified"}
_UNTESTED = "no system has the three segments that a test of drift needs."


class Drift(ScoreBoards):
    def chart(self) -> charts.Chart:
        """Each system's change per minute, with its interval."""
        return self._panels(lambda part: charts.recordings.drift_plot(part.table, self.palette, part.format))

    def share_chart(self, flag: str) -> charts.Chart:
        """For "artefact" or "speaker": the share of segments, with its interval."""
        return self._panels(lambda part: charts.recordings.share_plot(part.table, self.palette, flag, FLAGS[flag]))


class Along(ScoreBoards):
    def chart(self) -> charts.Chart:
        """Each system's mean score along the recording."""
        return self._panels(lambda part: charts.recordings.along_plot(part.table, self.palette, part.format))


def segments(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Along:
    """Each system's mean score at each point of a long recording. `by="speaker"` gives each speaker's."""
    rows, parts = _segments(context, by, filters)
    tests = sum(len(part.ratings.systems) for _, part in parts)
    return Along.of(context, [_along(named, part, tests) for named, part in parts], rows)


def drift(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Drift:
    """Whether each system's score falls or rises along a recording, in points per minute.

    Also the shares of rated segments with an artefact and with the speaker rightly identified.
    """
    rows, parts = _segments(context, by, filters)
    tests = sum(len(part.ratings.systems) for _, part in parts)
    boards = [_drift(named, part, tests) for named, part in parts]
    widened = f"The intervals of the slopes are widened so that all {tests:,} hold together 95% of the time."
    falling = [(s.name, name) for s in boards for name in s.table.filter(verdict="falls")["system"]]
    found = listed(f"{system} ({place})" for place, system in falling)
    tested = sum(board.table["low"].count() for board in boards)
    summary = f"The score falls along the recording for {found}."
    if not found:
        summary = f"No fall was found in {counted(tested, 'test')} of drift." if tested else capitalised(_UNTESTED)
    return Drift.of(context, boards, rows, after=[widened] * (tests > 1), summary=summary)


def _segments(context: Context, by: By, filters: Filters) -> tuple[Rows, list[tuple[dict[str, str], Segments]]]:
    rows = segments_of(context.rows("ratings", **filters))
    if rows.is_empty and str(rows.slice):
        raise NoData(f"No ratings of segments match {rows.slice}. Change the filters.")
    return rows, [(named, _segments_in(part)) for named, part in context.split(rows, by)]


def _segments_in(rows: Rows) -> Segments:
    frame = coded_segments(rows)
    columns = (frame[name].cast(pl.Float64).to_numpy() for name in ("segment_start", "artefact", "speaker_correct"))
    return Segments(as_ratings(rows, frame), *columns)


def _along(named: dict[str, str], segments: Segments, tests: int) -> ScoredPart:
    table, scale, finding = along(segments), segments.ratings.scale, _finding(slopes(segments, tests))
    notes = ["The 95% intervals allow for differences between raters and between recordings, where there are several."]
    if table["segment_start"].n_unique() < len(set(segments.start)):
        notes.append("The segments start at many different times, so they are gathered into equal steps.")
    return ScoredPart(named, table, finding, notes, scale=scale)


def _drift(named: dict[str, str], segments: Segments, tests: int) -> ScoredPart:
    table, notes = slopes(segments, tests), []
    if few := table.drop_nulls("low").filter(pl.col("recordings") < ENOUGH_RECORDINGS)["system"].to_list():
        notes.append(
            f"With fewer than {counted(ENOUGH_RECORDINGS, 'recording')}, the test speaks of these recordings rather "
            f"than of the system: {listed(few)}."
        )
    return ScoredPart(named, table, _finding(table), notes, scale=segments.ratings.scale)


def _finding(table: pl.DataFrame) -> str:
    clauses = []
    for verdict in ("falls", "rises"):
        found = table.filter(verdict=verdict).sort(-pl.col("per_minute").abs()).select("system", "per_minute").rows()
        if found:
            amounts = listed((f"{system} ({abs(slope):.2g} points a minute)" for system, slope in found), 4)
            clauses.append(f"the score {verdict} along the recording for {amounts}")
    if (steady := table.filter(verdict="no drift found")).height:
        whom = listed(steady["system"]) if steady.height < 3 else f"{steady.height} {'other ' * bool(clauses)}systems"
        fall = steady.select(pl.col("low").min().abs()).item()
        clauses.append(f"no drift was found for {whom}, though a fall of {fall:.2g} points a minute is not ruled out")
    if not clauses:
        return _UNTESTED
    if untested := table.filter(verdict="too few segments")["system"].to_list():
        clauses.append(f"too few segments were rated to test {listed(untested, 3)}")
    return "; ".join(clauses) + "."
