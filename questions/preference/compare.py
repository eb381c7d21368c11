"""Is this system better than that one?"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, Unpack

import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.pairwise.comparison import (
    BETTER,
    EQUIVALENT,
    UNDECIDED,
    WORSE,
    Gap,
    check_points,
    direct_gap,
    gap_between,
)
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.planning.power import further_votes
from voicerank.errors import NoData, VoicerankError, require_choice
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import joint_notes, opened, setting_of
from voicerank.questions.pooling import tests_apart
from voicerank.questions.preference import compare_wording
from voicerank.questions.preference.gate import GATES, GapRow, objections, one_test, regressions
from voicerank.warehouse.queries.rows import Rows, Subset
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted, listed

GAP_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("gap", "low", "high", "preference"), pl.Float64),
    "verdict": pl.String,
    **dict.fromkeys(("wins", "losses", "ties"), pl.Int64),
}
_COLUMNS = ("gap", "low", "high", "preference", "verdict", "votes_needed", "wins", "losses", "ties")
_UNTESTED = "not compared"
_BY_ITSELF = "Each row of the table is judged by itself, so it can have a verdict that the headline withholds."
_MOST_OBJECTIONS = 3
_Gaps = TypeVar("_Gaps", bound="Gaps")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Gaps(Answer):
    """Rows of the gap between two systems."""

    systems: tuple[str, str]
    margin: float
    row_names: tuple[str, ...]
    gated: Callable[[str], Gate]

    def chart(self) -> charts.Chart:
        """Each gap with its interval."""
        table, title = (
            self.table.with_columns(name=pl.Series(self.row_names)),
            f"Points by which {self.systems[0]} leads",
        )
        return self._labelled(charts.gaps.signed_plot(table, "gap", title, self.margin))

    def gate(self, gate: str = "better") -> Gate:
        """The outcome of a release gate, with its reason. A gate is for one listening test: several are an error."""
        require_choice("gate", gate, GATES)
        return self.gated(gate)

    def passes(self, gate: str = "better") -> bool:
        """Whether the overall gap is surely above zero ("better"), or above minus the margin ("no-worse").

        With `by`, every row must be. For slices or axes, none of them may be `worse` either.
        """
        return self.gate(gate).passed


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Comparison(Gaps):
    advice: str
    """On the further votes needed."""
    measured: tuple[GapRow, ...]


@dataclass(frozen=True, eq=False)
class Gate:
    passed: bool
    reason: str
    """The outcome in a sentence."""
    answer: Gaps
    """The comparison that was judged."""


@dataclass(frozen=True, eq=False)
class Request:
    """What is asked of two systems."""

    context: Context
    rows: Rows
    parts: list[Subset]
    """For each value of `by`, before any tests are set apart."""
    pair: tuple[str, str]
    margin: float
    outcome: str = "outcome"
    gap: float | None = None
    details: Callable[[Request, list[Subset]], Gaps] | None = None
    """Answers for each axis or slice."""

    def answer(self, answering: Callable[[Request, list[Subset]], _Gaps], outcomes: Sequence[str]) -> _Gaps:
        return answering(self, tests_apart(self.parts, outcomes, self.context.shows("test")))

    def gate(self, gate: str) -> Gate:
        parts = [
            (labels, one_test(part, self.pair, self.outcome, self.context.shows("test"))) for labels, part in self.parts
        ]
        asked = self if len(parts) > 1 else replace(self, rows=parts[0][1])
        overall = _comparison(asked, parts)
        answer: Gaps = overall
        failed = objections(gate, self.margin, overall.measured)
        if self.details:
            answer = self.details(asked, parts)
            answer = replace(answer, notes=(overall.headline, *answer.notes))
            failed += regressions(answer.row_names, answer.table["verdict"])
        outcome = f"failed: {'; '.join(failed[:_MOST_OBJECTIONS])}" if failed else "passed"
        return Gate(not failed, f'The gate "{gate}" {outcome}.', answer)


def compare(
    context: Context,
    a: str,
    b: str,
    *,
    by: By = None,
    margin: float = defaults.MARGIN,
    gap: float | None = None,
    axis: str | None = None,
    **filters: Unpack[Filters],
) -> Comparison:
    """Whether `a` is better than `b`: the gap in rating points, its 95% interval, and a verdict.

    The verdict is `equivalent` if the interval lies within `margin` points of zero; else `better`, `worse` or
    `undecided`. `votes_needed` is the further votes between the two for 80% power to detect `gap` points, by
    default the observed gap. `axis` compares on one axis instead of the overall vote.
    """
    request = replace(request_for(context, a, b, by, margin, gap, filters), outcome=context.outcome(axis))
    return request.answer(_comparison, [request.outcome])


def request_for(
    context: Context, a: str, b: str, by: By, margin: float, gap: float | None, filters: Filters
) -> Request:
    check_points(margin, gap)
    rows, pair = context.rows("votes", **filters), (context.system(a), context.system(b))
    if pair[0] == pair[1]:
        raise VoicerankError(f"Both names mean {pair[0]}. Name two different systems to compare.")
    return Request(context, rows, context.split(rows, by, outcomes=()), pair, margin, gap=gap)


def _comparison(request: Request, parts: list[Subset]) -> Comparison:
    pair, margin, gap = request.pair, request.margin, request.gap
    compared, measured, advice, apart = list[Part](), [], [], []
    for labels, part in parts:
        votes = part.votes(request.outcome).without_absent_systems()
        if labels and not set(pair) & set(votes.systems):
            continue
        if not len(votes):
            raise nothing_in(request.rows)
        found = gap_between(rank(votes), *pair)
        if found is None:
            apart.append(setting_of(part) + _why_apart(votes, pair))
            # An untested language is a hole in the comparison, but a test of other systems is none.
            if "test" in labels:
                continue
        need = further_votes(found, votes, gap) if found else None
        row = pl.DataFrame([gap_row(found, margin)], schema=GAP_COLUMNS)
        row = row.with_columns(votes_needed=pl.lit(need and need.votes, pl.Int64))[_COLUMNS]
        measured.append(GapRow(setting_of(part), found, direct_gap(votes, *pair) if found else None))
        said = compare_wording.verdict(found, measured[-1].direct, margin) if found else ""
        compared.append(Part(labels, row, said, compare_wording.notes(found) if found else ()))
        if found and (gap is not None or found.verdict(margin) == UNDECIDED):
            advice.append(opened(part, compare_wording.need(need, found, gap)))
    if not (notes := [(part.labels, part.notes) for part in compared if part.headline]):
        raise NoData(apart[0] if apart else f"Neither {pair[0]} nor {pair[1]} has votes here. Widen the filters.")
    names, is_few = tuple(part.name for part in compared), len(compared) <= 2
    return Comparison.of(
        request.context,
        compared,
        headline=None if is_few else _summary(pair, names, measured, margin),
        notes=(*(advice if is_few else [_BY_ITSELF]), *apart[:5], *joint_notes(notes)),
        rows=request.rows,
        systems=pair,
        margin=margin,
        row_names=names if any(names) else (f"{pair[0]} − {pair[1]}",),
        gated=request.gate,
        advice=" ".join(advice),
        measured=tuple(measured),
    )


def gap_row(gap: Gap | None, margin: float) -> dict[str, Any]:
    """The `GAP_COLUMNS`. What cannot be compared is undecided."""
    if gap is None:
        return {"verdict": UNDECIDED, "wins": 0, "losses": 0, "ties": 0}
    values = (gap.points, *gap.interval, gap.preference, gap.verdict(margin), *gap.record)
    return dict(zip(GAP_COLUMNS, values, strict=True))


def _why_apart(votes: Votes, pair: tuple[str, str]) -> str:
    if absent := [name for name in pair if name not in votes.systems]:
        return f"{listed(absent)} {'has' if len(absent) == 1 else 'have'} no votes, so the two cannot be compared."
    return f"{pair[0]} and {pair[1]} cannot be compared: no chain of votes connects them. Collect votes between them."


def _summary(pair: tuple[str, str], names: tuple[str, ...], measured: Sequence[GapRow], margin: float) -> str:
    """Among many slices one may look better or worse by chance, so the sentence allows for their number."""
    gaps = [gap for _, gap, _ in measured]
    looks = sum(gap is not None for gap in gaps)
    verdicts = [gap.among(looks).verdict(margin) if gap else _UNTESTED for gap in gaps]
    clauses = []
    for verdict in (BETTER, WORSE, EQUIVALENT, UNDECIDED, _UNTESTED):
        if places := [name for name, found in zip(names, verdicts, strict=True) if found == verdict]:
            where = listed(places) if len(places) <= 3 else f"{len(places)} of {counted(len(names), 'slice')}"
            clauses.append(f"{verdict} in {where}")
    return f"Against {pair[1]}, allowing for the number of slices, {pair[0]} is {'; '.join(clauses)}."
