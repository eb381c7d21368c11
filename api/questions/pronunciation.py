"""Which system says the hard words rightly?"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.controls import above_among, roles
from voicerank.analytics.mos import ranked
from voicerank.analytics.ratings import Ratings
from voicerank.analytics.shares import estimate_shares, wilson
from voicerank.analytics.student import normal_multiplier
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.base import By, Filters, StudyBase, nothing_in
from voicerank.questions.rating_rows import as_ratings, comparable, strata_fields
from voicerank.questions.score_boards import (
    Section,
    Sectioned,
    assembled,
    contestants,
    control_notes,
    who_leads,
    who_leads_where,
)
from voicerank.warehouse.rows import Rows
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

MIN_REVIEWERS = 3
MIN_COVERAGE = 0.95
_LEADS = "pronounces best"
_MOST_SIDE_BY_SIDE = 6
_SENTENCE = "coalesce(sentence_code::varchar, 'span ' || span)"
"""A span that names no sentence stands for its own."""
_TALLIES = ", ".join(f"count(*) filter (verdict = '{verdict}') as {verdict}" for verdict in ("yes", "no", "unclear"))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Pronunciation(Sectioned):
    @property
    def is_side_by_side(self) -> bool:
        return 1 < len(self.sections) <= _MOST_SIDE_BY_SIDE

    def chart(self) -> Chart:
        """Each score with its interval; a few boards, such as the categories, side by side."""
        from voicerank.charts import scores

        if self.is_side_by_side:
            return scores.side_by_side(self, "score", scores.PRONUNCIATION_TITLE, ".0%")
        return self._drawn(scores.pronunciation_plot)


class PronunciationQuestions(StudyBase):
    def pronunciation(self, *, by: By = None, **filters: Unpack[Filters]) -> Pronunciation:
        """Each system's share of yes among the yes and no verdicts, with errors clustered by span.

        Systems that were reviewed on unlike spans are all reported at the same mix of them.
        `coverage` is the share of the sentences on which the system has three or more reviewers; under 95%
        it is provisional. `by="category"` gives a board for each kind of difficulty.
        """
        rows = self._rows("pronunciation", **filters)
        sections = [board for named, part in self._parts(rows, by) for board in _boards(named, part, self._shows)]
        notes = [
            "The 95% intervals allow for differences between spans and between reviewers.",
            "Unclear verdicts are not scored.",
        ]
        summary = who_leads_where(sections, _LEADS) + _lowest(sections)
        return Pronunciation(**assembled(sections, rows, self.system_names(), notes, summary))

    def failed_spans(
        self, system: str | None = None, *, top: int = 10, by: By = None, **filters: Unpack[Filters]
    ) -> Answer:
        """The `top` spans that each system, or one, most surely gets wrong.

        `others_failure_rate` is that of all other systems on the span: where it is high too, suspect the span.
        """
        self._require_owner()
        if top < 1:
            raise VoicerankError("--top takes 1 or more.")
        rows, chosen = self._rows("pronunciation", **filters), None if system is None else self._system(system)
        parts = [(named, _span_counts(part)) for named, part in self._parts(rows, by)]
        if chosen is not None:
            parts = [(named, spans.filter(system=chosen)) for named, spans in parts]
        if not any(spans.height for _, spans in parts):
            raise NoData(f"{chosen} has no pronunciation verdicts here.") if chosen else nothing_in(rows)
        table = stacked((named, _most_failed(spans, top)) for named, spans in parts)
        if table.is_empty():
            unclear = sum(int(spans["unclear"].sum()) for _, spans in parts)
            doubt = f", though {counted(unclear, 'verdict')} said unclear" if unclear else ""
            said = f"No reviewer found a fault with {chosen or 'any system'}{doubt}."
            return Answer(table=table, headline=said, rows=rows)
        worst = table.sort(_evidence(table), descending=True, maintain_order=True).row(0, named=True)
        verdicts = f"{worst['no']:,} of {counted(worst['no'] + worst['yes'], 'verdict')}"
        headline = f"{worst['system']} most surely fails on “{worst['span']}”: {verdicts} said no."
        if worst["no"] <= max(worst["yes"], 1):
            headline = f"The most doubted span is “{worst['span']}” from {worst['system']}: only {verdicts} said no."
        return Answer(table=table, headline=headline, rows=rows)


def _boards(named: dict[str, str], rows: Rows, shows: Callable[[str], bool]) -> list[Section]:
    """Systems with only unclear verdicts are listed on the first board."""
    verdicts = rows.query(
        f"""select * exclude (verdict, span, sentence_code), (verdict = 'yes')::double as score,
            dense_rank() over (order by {_SENTENCE}, span) as sentence_code
        from rows where verdict != 'unclear'""",
        ["system_code", "rater_code", "verdict", "sentence_code", "span", *strata_fields(rows)],
    )
    coverage = _coverage(rows)
    if verdicts.is_empty():
        return [Section(named, _table(coverage, None), "every verdict is unclear.")]
    answers = as_ratings(rows, verdicts, scale=(0, 1))
    unscored, sections = set(coverage["system"]) - set(answers.systems), list[Section]()
    for part in comparable(answers, verdicts):
        listed_here = {*part.ratings.systems, *(() if sections else unscored)}
        table = _table(coverage.filter(pl.col("system").is_in(listed_here)), part.ratings)
        notes = [*part.notes(), *control_notes(table)]
        if thin := table.filter(pl.col("coverage") < MIN_COVERAGE, status="provisional")["system"].to_list():
            notes.append(
                f"Provisional, with {MIN_REVIEWERS} or more reviewers on under {MIN_COVERAGE:.0%} of the sentences: "
                f"{listed(thin)}."
            )
        sections.append(Section(part.labelled(named, shows), table, who_leads(table, _LEADS, "{:.0%}".format), notes))
    return sections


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


def _lowest(sections: list[Section]) -> str:
    """Among the systems that are on every board, since a board of weaker systems is not a harder one."""
    scores = pl.concat(contestants(s.table).select("system", "score", board=pl.lit(s.name)) for s in sections)
    means = scores.filter(pl.len().over("system") == len(sections)).group_by("board").agg(pl.mean("score"))
    if means["score"].n_unique() < 2:
        return ""
    board, mean = means.sort("score", "board").row(0)
    return f" The lowest average is {mean:.0%}, in {board}."


def _coverage(rows: Rows) -> pl.DataFrame:
    counts = rows.query(
        f"""select system, count(*) filter (reviewers >= {MIN_REVIEWERS}) as covered,
            sum(yes)::bigint as yes, sum(no)::bigint as no, sum(unclear)::bigint as unclear
        from (select system, count(distinct rater_code) as reviewers, {_TALLIES} from rows group by system, {_SENTENCE})
        group by system order by system""",
        ["system", "rater_code", "sentence_code", "span", "verdict"],
    )
    if counts.is_empty():
        raise nothing_in(rows)
    sentences = _of_all_systems(rows).query(f"select count(distinct {_SENTENCE}) from rows", ["sentence_code", "span"])
    # polars multiplies by the reciprocal, which could round exactly 95% to below the gate.
    return counts.with_columns(coverage=counts["covered"].to_numpy() / sentences.item())


def _span_counts(rows: Rows) -> pl.DataFrame:
    spans = _of_all_systems(rows).query(
        f"""select system, span, sentence, min(text) as text, min(category) as category, {_TALLIES}, sentence_code
        from rows group by system, span, sentence, sentence_code""",
        ["system", "span", "sentence", "sentence_code", "text", "category", "verdict"],
    )
    no, judged, span = pl.col("no"), pl.col("no") + pl.col("yes"), ("sentence_code", "span")
    spans = spans.with_columns(
        failure_rate=no / judged,
        others_failure_rate=((no.sum().over(span) - no) / (judged.sum().over(span) - judged)).fill_nan(None),
    )
    chosen = dict(rows.slice.where).get("system")
    return (spans.filter(pl.col("system").is_in(chosen)) if chosen else spans).drop("sentence_code")


def _most_failed(spans: pl.DataFrame, top: int) -> pl.DataFrame:
    failed = spans.filter(pl.col("no") > 0)
    worst_first = failed.sort("system", -_evidence(failed), "others_failure_rate", "span", "sentence")
    return worst_first.filter(pl.int_range(pl.len()).over("system") < top)


def _evidence(spans: pl.DataFrame) -> pl.Series:
    """The low end of the failure rate's interval, by which 5 of 5 comes before 1 of 1."""
    judged = (spans["no"] + spans["yes"]).cast(pl.Float64).to_numpy()
    return pl.Series(wilson(spans["failure_rate"].to_numpy(), judged, normal_multiplier())[0])


def _of_all_systems(rows: Rows) -> Rows:
    """Looking at one system alone must not raise its coverage, or hide how the others fare."""
    return replace(rows, slice=rows.slice.without("system"))
