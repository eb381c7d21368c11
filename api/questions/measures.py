"""What do programs make of each system's audio?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.measure_summary import groups_in, summarise
from voicerank.analytics.measures import describe, in_order
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.board_wording import setting_of
from voicerank.questions.measure_wording import MACHINE, clock, fault_notes, named
from voicerank.questions.parts import joint_headline, joint_notes
from voicerank.questions.rating_rows import strata_fields
from voicerank.questions.score_boards import contestants, control_notes, who_leads
from voicerank.questions.strata_wording import strata_notes
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.selecting import stored_value
from voicerank.wording import capitalised, counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_SPEAKER, _CHANGE = "speaker_similarity", "voice_change_at"
_RECORDING = ["system", "sentence_code"]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Measures(Answer):
    measure: str
    """The one that the headline and the chart are about."""
    parts: tuple[str, ...]
    """The columns that `by` added."""
    palette: tuple[str, ...]

    def chart(self) -> Chart:
        """Each system's mean with its interval."""
        from voicerank.charts.measures import mean_plot

        return mean_plot(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MeasureSegments(Answer):
    measure: str
    palette: tuple[str, ...]

    def chart(self) -> Chart:
        """A line for each recording."""
        from voicerank.charts.measures import segment_plot

        return segment_plot(self)


class MeasureQuestions(StudyBase):
    def measure_names(self, *, segments: bool = False, **filters: Unpack[Filters]) -> list[str]:
        """The machine measures that the study holds; with `segments`, those taken along long recordings."""
        condition = "segment_start is not null" if segments else "true"
        found = self._rows("measures", **filters).query(
            f"select distinct measure from rows where {condition}", ["measure", "segment_start"]
        )
        return in_order(set(found["measure"]))

    def measures(self, measure: str | None = None, *, by: By = None, **filters: Unpack[Filters]) -> Measures:
        """Each system's mean on every machine measure, or on one, with its 95% interval.

        Systems that were measured in different languages or tests are all reported at the same mix of them.
        `faulty` is the share of its clips outside the limits of a measure that has some, such as clipping.
        """
        self._require_owner()
        rows = _of_measure(self._rows("measures", **filters), measure)
        parts = [(labels, clip_scores(part)) for labels, part in self._parts(rows, by)]
        summaries = [(labels, summarise(scores).drop("spread")) for labels, scores in parts]
        if all((summary["group"] == 1).all() for _, summary in summaries):
            summaries = [(labels, summary.drop("group")) for labels, summary in summaries]
        table, scores = stacked(summaries), pl.concat(scores for _, scores in parts)
        first = in_order(set(scores["measure"]))[0]
        boards = [
            (labels, summary.filter(measure=first), clips.filter(measure=first))
            for (labels, summary), (_, clips) in zip(summaries, parts, strict=True)
            if first in summary["measure"]
        ]
        return Measures(
            table=table,
            headline=_headline(first, boards),
            notes=(
                *fault_notes(scores),
                *joint_notes([(labels, _board_notes(first, board, clips)) for labels, board, clips in boards]),
                "The 95% intervals allow for the choice of sentences.",
                MACHINE,
            ),
            rows=rows,
            measure=first,
            parts=tuple(table.columns[: len(parts[0][0])]),
            palette=tuple(self.system_names()),
        )

    def measure_segments(self, measure: str | None = None, **filters: Unpack[Filters]) -> MeasureSegments:
        """One machine measure along each long recording: by default the voice's similarity to the opening."""
        self._require_owner()
        rows, held = self._rows("measures", **filters), self.measure_names(segments=True, **filters)
        if not held:
            raise NoData("No long recording was scored here. `voicerank measure` scores those in segments.")
        chosen = _SPEAKER if _SPEAKER in held else held[0]
        chosen = chosen if measure is None else stored_value(rows.snapshot, "measures", "measure", measure)
        if chosen not in held:
            raise NoData(f"{chosen} was not taken by segment here. These were: {', '.join(held)}.")
        columns = ["system", "sentence", "segment_start", "measure", "value", "sentence_code"]
        picked = rows.narrowed("measure", chosen)
        table = picked.query("from rows where segment_start is not null order by all", columns)
        if chosen == _SPEAKER:
            changes = rows.narrowed("measure", _CHANGE).select(*_RECORDING, "value")
            headline = _voice_changes(table, changes)
        else:
            headline = _worst_segment(table.drop("sentence_code"), chosen)
        return MeasureSegments(
            table=table.drop("sentence_code"),
            headline=headline,
            notes=(MACHINE,),
            rows=picked,
            measure=chosen,
            palette=tuple(self.system_names()),
        )


def clip_scores(rows: Rows) -> pl.DataFrame:
    """A row for each clip and measure. Where a tool scored only the segments, their mean stands for the clip."""
    keys = list(
        dict.fromkeys(["system", "sentence", "sentence_code", "test", "language", "measure", *strata_fields(rows)])
    )
    value = "coalesce(avg(value) filter (segment_start is null), avg(value)) as value, count(segment_start) as segments"
    return rows.query(
        f"select {', '.join(keys)}, {value} from rows group by all order by all", [*keys, "value", "segment_start"]
    )


def _of_measure(rows: Rows, measure: str | None) -> Rows:
    if measure is None:
        return rows
    return rows.narrowed("measure", stored_value(rows.snapshot, "measures", "measure", measure))


def _headline(name: str, boards: list[tuple[dict[str, str], pl.DataFrame, pl.DataFrame]]) -> str:
    subject = f"on {named(name)}, a machine score, "
    said = [
        capitalised(setting_of({field: (value,) for field, value in labels.items()}) + subject) + _finding(name, board)
        for labels, board, _ in boards
    ]
    return joint_headline(said)


def _finding(name: str, systems: pl.DataFrame) -> str:
    meaning = describe(name)
    if "group" in systems.columns and (groups := systems["group"].n_unique()) > 1:
        largest = _finding(name, systems.filter(group=1))
        return f"the systems form {groups} groups that cannot be compared. In the largest, {largest}"
    value = f"{{:{meaning.format}}}".format
    if systems["faulty"].count():
        faulty = systems.filter(pl.col("faulty") > 0).sort("faulty", descending=True, maintain_order=True)
        counts = [f"{s} ({round(share * n):,} of {n:,})" for s, share, n in faulty["system", "faulty", "clips"].rows()]
        if counts:
            return f"faulty clips come from {listed(counts, 4)}."
        return f"no fault is found in {counted(int(systems['clips'].sum()), 'clip')}."
    board = systems.drop("measure")
    field = contestants(board) if board["rank"].count() else board
    first, last = field.row(0, named=True), field.row(-1, named=True)
    if field.height == 1:
        return f"{first['system']} averages {value(first['mean'])}."
    if value(first["mean"]) == value(last["mean"]):
        return f"every system averages {value(first['mean'])}."
    if not board["rank"].count():
        return f"means run from {value(last['mean'])} ({last['system']}) to {value(first['mean'])} ({first['system']})."
    return who_leads(board, "does best", value)


def _board_notes(name: str, board: pl.DataFrame, clips: pl.DataFrame) -> list[str]:
    groups = groups_in(clips, name)
    notes = [note for group in groups for note in strata_notes(group, len(groups))]
    return notes + (control_notes(board) if describe(name).better else [])


def _voice_changes(segments: pl.DataFrame, changes: pl.DataFrame) -> str:
    recordings = counted(segments.n_unique(_RECORDING), "long recording")
    limit = describe(_SPEAKER).sound
    assert limit is not None
    # Another tool's similarities come without the moment, so the segment's start stands in.
    first = segments.filter(pl.col("value") < limit[0]).unique(_RECORDING, keep="first", maintain_order=True)
    found = first.join(changes, _RECORDING, how="left").sort("system", "sentence")
    moments = found.select("system", "sentence", pl.coalesce("value_right", "segment_start")).rows()
    if not moments:
        return f"The speaker model hears no change of voice in {recordings}."
    places = [f"{system}/{sentence} at {clock(at)}" for system, sentence, at in moments]
    return f"The speaker model hears the voice change in {len(places):,} of {recordings}: {listed(places, 4)}."


def _worst_segment(segments: pl.DataFrame, name: str) -> str:
    meaning = describe(name)
    system, sentence, start, _, value = segments.sort("value", descending=meaning.better < 0, maintain_order=True).row(
        0
    )
    return (
        f"{meaning.title}, a machine score, is {'highest' if meaning.better < 0 else 'lowest'} in "
        f"{system}/{sentence} from {clock(start)}: {value:{meaning.format}}, "
        f"where the median segment has {segments.select(pl.median('value')).item():{meaning.format}}."
    )
