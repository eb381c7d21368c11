"""Who beats whom, and do the ratings account for it?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.head_to_head import matchups
from voicerank.analytics.leaderboard import rank
from voicerank.analytics.losses import FEWEST_VOTES
from voicerank.answer import Answer, stacked
from voicerank.errors import require_choice
from voicerank.questions import board_wording
from voicerank.questions.base import By, Filters, nothing_in
from voicerank.questions.leaderboard import LeaderboardQuestions
from voicerank.questions.parts import joint_headline, joint_notes, opened
from voicerank.wording import counted

if TYPE_CHECKING:
    from voicerank.answer import Chart

RATES = ("observed", "predicted", "difference")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class HeadToHead(Answer):
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]

    def chart(self, show: str = "observed") -> Chart:
        """A matrix of win rates: "observed", "predicted", or their "difference"."""
        from voicerank.charts.head_to_head import matchup_chart

        require_choice("rate", show, RATES)
        return matchup_chart(self, show)


class HeadToHeadQuestions(LeaderboardQuestions):
    def head_to_head(self, *, by: By = None, axis: str | None = None, **filters: Unpack[Filters]) -> HeadToHead:
        """Each system's win rate against each opponent: as `observed`, and as `predicted` by the ratings.

        `low` and `high` bound the prediction. A pair is `surprising` where chance does not explain the difference,
        which can be said only of one that is `tested`.
        """
        rows, outcome = self._rows("votes", **filters), self._outcome_field(axis)
        boards = [
            (labels, part, rank(votes))
            for labels, part in self._vote_parts(rows, by, [outcome])
            if len(votes := part.votes(outcome))
        ]
        if not boards:
            raise nothing_in(rows)
        parts = tuple((labels, matchups(board)) for labels, _, board in boards)
        return HeadToHead(
            table=stacked(parts),
            headline=joint_headline(
                [opened(part, _headline(table)) for (_, part, _), (_, table) in zip(boards, parts, strict=True)]
            ),
            notes=(
                "A tie is half a win. A pair that never met has a predicted rate only.",
                *joint_notes([(labels, board_wording.notes(board)) for labels, _, board in boards]),
            ),
            rows=rows,
            parts=parts,
        )


def _headline(table: pl.DataFrame) -> str:
    met, tested = (int(pairs.sum()) // 2 for pairs in (table["votes"] > 0, table["tested"]))
    if not tested:
        return (
            f"the ratings cannot be checked against the {counted(met, 'pair')} that met: that takes a pair with "
            f"{FEWEST_VOTES} or more votes whose result the other votes predict too."
        )
    pairs = f"{counted(met, 'pair')} that met" if tested == met else f"{counted(tested, 'pair')} that could be tested"
    excess = pl.col("observed") - pl.col("predicted")
    surprises = table.filter("surprising", excess > 0).sort(excess, descending=True)
    if surprises.is_empty():
        untested = f" The other {met - tested:,} could not." if tested < met else ""
        return f"no result is shown to depart from what the ratings predict, among the {pairs}.{untested}"
    top = surprises.row(0, named=True)
    return (
        f"the ratings do not account for {surprises.height} of the {pairs}. Most of all, {top['system']} "
        f"scores {top['observed']:.0%} against {top['opponent']} where {top['predicted']:.0%} is predicted."
    )
