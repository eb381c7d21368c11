"""Is this system better than that one?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from voicerank.analytics.comparison import (
    BETTER,
    DEFAULT_MARGIN,
    EQUIVALENT,
    UNDECIDED,
    Gap,
    check_points,
    gap_between,
)
from voicerank.analytics.leaderboard import rank
from voicerank.analytics.power import further_votes
from voicerank.analytics.votes import Votes
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, VoicerankError, require_choice
from voicerank.questions import compare_wording
from voicerank.questions.base import By, Filters, nothing_in
from voicerank.questions.leaderboard import LeaderboardQuestions
from voicerank.questions.parts import joint_headline, joint_notes, name_of, opened, setting_of
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

GATES = {"better": (BETTER,), "no-worse": (BETTER, EQUIVALENT)}
"""The verdicts that pass each release gate."""
GAP_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("gap", "low", "high", "preference"), pl.Float64),
    "verdict": pl.String,
    **dict.fromkeys(("wins", "losses", "ties"), pl.Int64),
}
_COLUMNS = ("gap", "low", "high", "preference", "verdict", "votes_needed", "wins", "losses", "ties")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Gaps(Answer):
    """Rows of the gap between two systems."""

    systems: tuple[str, str]
    margin: float
    row_names: tuple[str, ...]

    def chart(self) -> Chart:
        """Each gap with its interval."""
        from voicerank.charts.gaps import gap_chart

        return gap_chart(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Comparison(Gaps):
    advice: str
    """On the further votes needed."""

    def passes(self, gate: str = "better") -> bool:
        """Whether every row passes a release gate: "better", or "no-worse", which also takes `equivalent`."""
        require_choice("gate", gate, GATES)
        return set(self.table["verdict"]) <= set(GATES[gate])


class CompareQuestions(LeaderboardQuestions):
    def compare(
        self,
        a: str,
        b: str,
        *,
        by: By = None,
        margin: float = DEFAULT_MARGIN,
        gap: float | None = None,
        axis: str | None = None,
        **filters: Unpack[Filters],
    ) -> Comparison:
        """Whether `a` is better than `b`: the gap in rating points, its 95% interval, and a verdict.

        The verdict is `equivalent` if the interval lies within `margin` points of zero; else `better`, `worse` or
        `undecided`. `votes_needed` is the further votes between the two for 80% power to detect `gap` points, by
        default the observed gap. `axis` compares on one axis instead of the overall vote.
        """
        check_points(margin, gap)
        rows, pair, outcome = self._rows("votes", **filters), self._two_systems(a, b), self._outcome_field(axis)
        tables, headlines, notes, advice, apart = [], [], [], [], []
        for labels, part in self._parts(rows, by):
            votes = part.votes(outcome).without_absent_systems()
            if labels and not set(pair) & set(votes.systems):
                continue
            if not len(votes):
                raise nothing_in(rows)
            found = gap_between(rank(votes), *pair)
            need = further_votes(found, votes, gap) if found else None
            row = pl.DataFrame([gap_row(found, margin)], schema=GAP_COLUMNS)
            tables.append((labels, row.with_columns(votes_needed=pl.lit(need and need.votes, pl.Int64))[_COLUMNS]))
            if found is None:
                apart.append(setting_of(part) + _why_apart(votes, pair))
                continue
            headlines.append(setting_of(part) + compare_wording.verdict(found, margin))
            notes.append((labels, compare_wording.notes(found)))
            if gap is not None or found.verdict(margin) == UNDECIDED:
                advice.append(opened(part, compare_wording.need(need, found, gap)))
        if not headlines:
            raise NoData(apart[0] if apart else f"Neither {pair[0]} nor {pair[1]} has votes here. Widen the filters.")
        table, names = stacked(tables), tuple(name_of(labels) for labels, _ in tables)
        return Comparison(
            table=table,
            headline=joint_headline(headlines) if len(tables) <= 2 else _summary(pair, names, table["verdict"]),
            notes=(*(advice if len(tables) <= 2 else [_BY_ITSELF]), *apart[:5], *joint_notes(notes)),
            rows=rows,
            systems=pair,
            margin=margin,
            row_names=names if any(names) else (f"{pair[0]} − {pair[1]}",),
            advice=" ".join(advice),
        )

    def _two_systems(self, a: str, b: str) -> tuple[str, str]:
        pair = self._system(a), self._system(b)
        if pair[0] == pair[1]:
            raise VoicerankError(f"Both names mean {pair[0]}. Name two different systems to compare.")
        return pair


_BY_ITSELF = "Each row is judged by itself. To search slices for regressions, allowing for their number, use --slices."


def gap_row(gap: Gap | None, margin: float) -> dict[str, Any]:
    """The `GAP_COLUMNS`. What cannot be compared is undecided, so that it passes no gate."""
    if gap is None:
        return {"verdict": UNDECIDED, "wins": 0, "losses": 0, "ties": 0}
    values = (gap.points, *gap.interval, gap.preference, gap.verdict(margin), *gap.record)
    return dict(zip(GAP_COLUMNS, values, strict=True))


def _why_apart(votes: Votes, pair: tuple[str, str]) -> str:
    if absent := [name for name in pair if name not in votes.systems]:
        return f"{listed(absent)} {'has' if len(absent) == 1 else 'have'} no votes, so the two cannot be compared."
    return f"{pair[0]} and {pair[1]} cannot be compared: no chain of votes connects them. Collect votes between them."


def _summary(pair: tuple[str, str], names: tuple[str, ...], verdicts: pl.Series) -> str:
    clauses = []
    for verdict in ("better", "worse", "equivalent", "undecided"):
        if places := [name for name, found in zip(names, verdicts, strict=True) if found == verdict]:
            where = listed(places) if len(places) <= 3 else f"{len(places)} of {counted(len(names), 'slice')}"
            clauses.append(f"{verdict} in {where}")
    return f"Against {pair[1]}, {pair[0]} is {'; '.join(clauses)}."
