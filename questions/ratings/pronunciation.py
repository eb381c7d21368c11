"""Which system says the hard words rightly?"""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

import numpy as np
import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.inference.student import normal_multiplier
from voicerank.analytics.ratings.controls import above_among, roles
from voicerank.analytics.ratings.mos import ranked
from voicerank.analytics.ratings.scores import Ratings
from voicerank.analytics.ratings.shares import estimate_shares, wilson
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.ratings.boards import (
    ScoreBoards,
    ScoredPart,
    contestants,
    control_notes,
    leader_of,
    leaders_of,
)
from voicerank.questions.ratings.rows import as_ratings, comparable
from voicerank.warehouse.queries.pronunciation import scored_verdicts, verdicts_by_span, verdicts_by_system
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted, listed

MIN_REVIEWERS = 3
MIN_COVERAGE = 0.95
_LEADS = "pronounces best"
_MOST_SIDE_BY_SIDE = 6


class Pronunciation(ScoreBoards):
    @property
    def is_side_by_side(self) -> bool:
        return 1 < len(self.parts) <= _MOST_SIDE_BY_SIDE

    def chart(self) -> charts.Chart:
        """Each score with its interval; a few boards, such as the categories, side by side."""
        title, plot = "Spans spoken rightly, with the 95% interval", charts.intervals.mean_plot
        if self.is_side_by_side:
            return self._side_by_side("score", title, ".0%")
        return self._panels(lambda part: plot(part.table.drop_nulls("score"), "score", title, self.palette, ".0%"))


def pronunciation(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Pronunciation:
    """Each system's share of yes among the yes and no verdicts, with errors clustered by span.

    Systems that were reviewed on unlike spans are all reported at the same mix of them.
    `coverage` is the share of the sentences on which the system has three or more reviewers; under 95%
    it is provisional. `by="category"` gives a board for each kind of difficulty.
    """
    rows = context.rows("pronunciation", **filters)
    boards = [board for named, part in context.split(rows, by) for board in _boards(named, part, context.shows)]
    notes = [
        "The 95% intervals allow for differences between spans and between reviewers.",
        "Unclear verdicts are not scored.",
    ]
    summary = leaders_of(boards, _LEADS) + _lowest(boards)
    return Pronunciation.of(context, boards, rows, after=notes, summary=summary)


def failed_spans(
    context: Context,
    system: str | None = None,
    *,
    top: int = defaults.FAILED_SPANS,
    by: By = None,
    **filters: Unpack[Filters],
) -> Answer:
    """The `top` spans that each system, or one, most surely gets wrong.

    `others_failure_rate` is that of all other systems on the span: where it is high too, suspect the span.
    """
    context.require_owner()
    if top < 1:
        raise VoicerankError("`top` takes 1 or more.")
    rows, chosen = context.rows("pronunciation", **filters), None if system is None else context.system(system)
    parts = [(named, verdicts_by_span(part)) for named, part in context.split(rows, by)]
    if chosen is not None:
        parts = [(named, spans.filter(system=chosen)) for named, spans in parts]
    if not any(spans.height for _, spans in parts):
        raise NoData(f"{chosen} has no pronunciation verdicts here.") if chosen else nothing_in(rows)
    answer = Answer.of(context, (Part(named, _most_failed(spans, top)) for named, spans in parts), rows)
    if (table := answer.table).is_empty():
        unclear = sum(int(spans["unclear"].sum()) for _, spans in parts)
        doubt = f", though {counted(unclear, 'verdict')} said unclear" if unclear else ""
        said = f"No reviewer found a fault with {chosen or 'any system'}{doubt}."
        return replace(answer, headline=said)
    worst = table.sort(_evidence(table), descending=True, maintain_order=True).row(0, named=True)
    verdicts = f"{worst['no']:,} of {counted(worst['no'] + worst['yes'], 'verdict')}"
    headline = f"{worst['system']} most surely fails on “{worst['span']}”: {verdicts} said no."
    if worst["no"] <= max(worst["yes"], 1):
        headline = f"The most doubted span is “{worst['span']}” from {worst['system']}: only {verdicts} said no."
    return replace(answer, headline=headline)


def _boards(named: dict[str, str], rows: Rows, shows: Callable[[str], bool]) -> list[ScoredPart]:
    """Systems with only unclear verdicts are listed on the first board."""
    verdicts, coverage = scored_verdicts(rows), verdicts_by_system(rows, MIN_REVIEWERS)
    if verdicts.is_empty():
        return [ScoredPart(named, _table(coverage, None), "every verdict is unclear.")]
    answers = as_ratings(rows, verdicts, scale=(0, 1))
    unscored, boards = set(coverage["system"]) - set(answers.systems), list[ScoredPart]()
    for part in comparable(answers, verdicts):
        listed_here = {*part.ratings.systems, *(() if boards else unscored)}
        table = _table(coverage.filter(pl.col("system").is_in(listed_here)), part.ratings)
        notes = [*part.notes(), *control_notes(table)]
        if thin := table.filter(pl.col("coverage") < MIN_COVERAGE, status="provisional")["system"].to_list():
            notes.append(
                f"Provisional, with {MIN_REVIEWERS} or more reviewers on under {MIN_COVERAGE:.0%} of the sentences: "
                f"{listed(thin)}."
            )
        boards.append(ScoredPart(part.labelled(named, shows), table, leader_of(table, _LEADS, "{:.0%}".format), notes))
    return boards


def _table(coverage: pl.DataFrame, answers: Ratings | None) -> pl.DataFrame:
    systems = tuple(coverage["system"])
    score, low, high = np.full((3, len(systems)), np.nan)
    spans = np.zeros(len(systems), dtype=np.int64)
    p_values, role = np.full((len(systems), len(systems)), np.nan), roles(systems)
    if answers:
        places = [systems.index(name) for name in answers.systems]
        found = estimate_shares(answers)
        score[places], low[places], high[places] = found.with_interval
        p_values[np.ix_(places, places)] = found.p_values
        spans[places] = answers.distinct(answers.sentence)
    covered = coverage["coverage"].to_numpy()
    columns = {"score": score, "low": low, "high": high, "coverage": covered}
    provisional = (covered < MIN_COVERAGE) | np.isnan(score)
    table = ranked(systems, columns, provisional, above_among(score, p_values, role), role)
    return table.join(coverage.select("system", "yes", "no", "unclear", spans=spans), "system", maintain_order="left")


def _lowest(boards: list[ScoredPart]) -> str:
    """Name the hardest board. Only systems on every board count, or weaker systems would make one seem hard."""
    scores = pl.concat(contestants(s.table).select("system", "score", board=pl.lit(s.name)) for s in boards)
    means = scores.filter(pl.len().over("system") == len(boards)).group_by("board").agg(pl.mean("score"))
    if means["score"].n_unique() < 2:
        return ""
    board, mean = means.sort("score", "board").row(0)
    return f" The lowest average is {mean:.0%}, in {board}."


def _most_failed(spans: pl.DataFrame, top: int) -> pl.DataFrame:
    failed = spans.filter(pl.col("no") > 0)
    worst_first = failed.sort("system", -_evidence(failed), "others_failure_rate", "span", "sentence")
    return worst_first.filter(pl.int_range(pl.len()).over("system") < top)


def _evidence(spans: pl.DataFrame) -> pl.Series:
    """The low end of the failure rate's interval, by which 5 of 5 comes before 1 of 1."""
    judged = (spans["no"] + spans["yes"]).cast(pl.Float64).to_numpy()
    return pl.Series(wilson(spans["failure_rate"].to_numpy(), judged, normal_multiplier())[0])
