"""Who beats whom, and do the ratings account for it?"""

from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.pairwise.head_to_head import matchups
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.losses import FEWEST_VOTES
from voicerank.errors import require_choice
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.preference import board_wording
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted

RATES = ("observed", "predicted", "difference")


class HeadToHead(Answer):
    def chart(self, show: str = "observed") -> charts.Chart:
        """A matrix of win rates: "observed", "predicted", or their "difference"."""
        require_choice("rate", show, RATES)
        return self._panels(lambda part: charts.matrix.matchups(part.table, show))


def head_to_head(context: Context, *, by: By = None, axis: str | None = None, **filters: Unpack[Filters]) -> HeadToHead:
    """Each system's win rate against each opponent: as `observed`, and as `predicted` by the ratings.

    `low` and `high` bound the prediction. A pair is `surprising` where chance does not explain the difference,
    which can be said only of one that is `tested`.
    """
    rows, outcome = context.rows("votes", **filters), context.outcome(axis)
    parts = []
    for labels, part in context.split(rows, by, [outcome]):
        if len(votes := part.votes(outcome)):
            table = matchups(board := rank(votes))
            parts.append(Part(labels, table, _headline(table), board_wording.notes(board)))
    if not parts:
        raise nothing_in(rows)
    key = "A tie is half a win. A pair that never met has a predicted rate only."
    return HeadToHead.of(context, parts, rows, before=[key])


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
