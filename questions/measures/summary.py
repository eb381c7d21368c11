"""What do programs make of each system's audio?"""

from dataclasses import dataclass, replace
from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.measures.definitions import describe, in_order
from voicerank.analytics.measures.summary import groups_in, summarise
from voicerank.errors import NoData
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.measures.wording import MACHINE, clock, fault_notes, named
from voicerank.questions.ratings.boards import contestants, control_notes, leader_of
from voicerank.questions.ratings.strata_wording import strata_notes
from voicerank.warehouse.queries.measures import clip_scores, measures_by_segment, segment_scores
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import stored_value
from voicerank.wording import counted, listed

_SPEAKER, _CHANGE = "speaker_similarity", "voice_change_at"
_RECORDING = ["system", "sentence_code"]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Measures(Answer):
    measure: str
    """The one that the headline and the chart are about."""

    def chart(self) -> charts.Chart:
        """Each system's mean with its interval."""
        named = [(part.name, part.table.filter(measure=self.measure)) for part in self.parts]
        return charts.style.panels(charts.measures.mean_plots(named, self.measure, self.palette), self.simulated)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MeasureSegments(Answer):
    measure: str

    def chart(self) -> charts.Chart:
        """A line for each recording."""
        return self._labelled(charts.measures.segment_plot(self.table, self.measure, self.palette))


def measure_names(context: Context, *, segments: bool = False, **filters: Unpack[Filters]) -> list[str]:
    """The machine measures that the study holds; with `segments`, those taken along long recordings."""
    rows = context.rows("measures", **filters)
    return in_order(measures_by_segment(rows) if segments else rows.distinct("measure"))


def measures(context: Context, measure: str | None = None, *, by: By = None, **filters: Unpack[Filters]) -> Measures:
    """Each system's mean on every machine measure, or on one, with its 95% interval.

    Systems that were measured in different languages or tests are all reported at the same mix of them.
    `faulty` is the share of its clips outside the limits of a measure that has some, such as clipping.
    """
    context.require_owner()
    rows = _of_measure(asked := context.rows("measures", **filters), measure)
    found = [(labels, clip_scores(part)) for labels, part in context.split(rows, by)]
    summaries = [summarise(scores).drop("spread") for _, scores in found]
    if all((summary["group"] == 1).all() for summary in summaries):
        summaries = [summary.drop("group") for summary in summaries]
    every = pl.concat(scores for _, scores in found)
    first = in_order(set(every["measure"]))[0]
    parts = [_part(*each, summary, first) for each, summary in zip(found, summaries, strict=True)]
    after = ["The 95% intervals allow for the choice of sentences.", MACHINE]
    return replace(Measures.of(context, parts, asked, before=fault_notes(every), after=after, measure=first), rows=rows)


def measure_segments(context: Context, measure: str | None = None, **filters: Unpack[Filters]) -> MeasureSegments:
    """One machine measure along each long recording: by default the voice's similarity to the opening."""
    context.require_owner()
    rows = context.rows("measures", **filters)
    held = in_order(measures_by_segment(rows))
    if not held:
        raise NoData("No long recording was scored here. `voicerank measure` scores those in segments.")
    chosen = _SPEAKER if _SPEAKER in held else held[0]
    chosen = chosen if measure is None else stored_value(rows.snapshot, "measures", "measure", measure)
    if chosen not in held:
        raise NoData(f"{chosen} was not taken by segment here. These were: {', '.join(held)}.")
    table = segment_scores(picked := rows.narrowed("measure", chosen))
    if chosen == _SPEAKER:
        changes = rows.narrowed("measure", _CHANGE).select(*_RECORDING, "value")
        headline = _voice_changes(table, changes)
    else:
        headline = _worst_segment(table.drop("sentence_code"), chosen)
    part = Part({}, table.drop("sentence_code"))
    return MeasureSegments.of(context, [part], picked, headline=headline, after=[MACHINE], measure=chosen)


def _of_measure(rows: Rows, measure: str | None) -> Rows:
    if measure is None:
        return rows
    return rows.narrowed("measure", stored_value(rows.snapshot, "measures", "measure", measure))


def _part(labels: dict[str, str], scores: pl.DataFrame, summary: pl.DataFrame, name: str) -> Part:
    """The table has every measure, and the words are about one."""
    if (board := summary.filter(measure=name)).is_empty():
        return Part(labels, summary)
    groups = groups_in(scores.filter(measure=name), name)
    notes = [note for group in groups for note in strata_notes(group, len(groups))]
    notes += control_notes(board) if describe(name).better else []
    return Part(labels, summary, f"on {named(name)}, a machine score, {_finding(name, board)}", notes)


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
    return leader_of(board, "does best", value)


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
