"""Does the ranking survive another model, other weights, or leaving out the flagged raters?"""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
import polars as pl

from voicerank import charts
from voicerank.analytics.pairwise.first_played import first_played_advantage
from voicerank.analytics.pairwise.leaderboard import Board, Settings, rank
from voicerank.analytics.pairwise.robustness import Shift, placed, shift
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.raters.flags import IS_FLAGGED
from voicerank.questions.answer import Answer, Part, stacked
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.raters.exclusion import close_swaps, describe
from voicerank.questions.raters.first_played import order_sentence
from voicerank.questions.raters.flags import screened
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.warehouse.queries.votes import heard_first, language_codes
from voicerank.wording import capitalised, counted, listed

USUAL = "Bradley-Terry"
_RULE = (
    "A ranking survives when no two systems change places whose order was clear, on either board. Each model has a "
    "scale of its own, so its ratings are brought to the usual spread before moves are measured."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Variants(Part):
    boards: pl.DataFrame
    """The leaderboard of each `variant`, with each system's `place`."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Sensitivity(Answer):
    parts: tuple[Variants, ...]

    @property
    def boards(self) -> pl.DataFrame:
        """Every variant's leaderboard, with each system's `place`."""
        return stacked((part.labels, part.boards) for part in self.parts)

    def chart(self) -> charts.Chart:
        """Each system's place under each variant."""
        return self._panels(lambda part: charts.boards.places(part.boards.filter(group=1), self.palette))


def sensitivity(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Sensitivity:
    """Whether the ranking `survives` Davidson, Thurstone, pair and language weights, and losing flagged raters.

    Of the pairs of systems, `swapped` change places; `overturned` do so although their order was clear; and
    `unsettled` keep their order but are no longer clearly apart. `largest_change` is in rating points.
    """
    rows = context.rows("votes", **filters)
    parts = []
    for labels, part in context.split(rows, by):
        if not len(votes := part.votes().without_absent_systems()):
            raise nothing_in(rows)
        boards, said = _variants(part, votes)
        shifts = {name: shift(boards[USUAL], board) for name, board in boards.items()}
        table, each = _table(boards, shifts), stacked(({"variant": n}, placed(board)) for n, board in boards.items())
        parts.append(Variants(labels, table, _headline(boards[USUAL], shifts), said, boards=each))
    return Sensitivity.of(context, parts, rows, before=[_RULE])


def _variants(rows: Rows, votes: Votes) -> tuple[dict[str, Board], list[str]]:
    boards = {USUAL: rank(votes)}
    boards |= {model.title(): rank(votes, Settings(model=model)) for model in ("davidson", "thurstone")}
    boards["Pair weights"] = rank(votes, Settings(weights="pair"))
    notes = []
    if "language" in rows.fields and np.ptp(language := language_codes(rows)):
        boards["Language weights"] = rank(votes, Settings(weights="language"), language)
    else:
        notes.append("Language weights do not apply: these votes do not span two languages.")
    if votes.rater.any():
        flagged = screened(rows, votes).filter(IS_FLAGGED)["rater_code"]
        kept = ~np.isin(votes.rater, flagged)
        if kept.any():
            boards["Without flagged raters"] = boards[USUAL] if kept.all() else rank(votes.take(kept))
        notes.append(
            f"Flagged: {counted(len(flagged), 'rater')} with {counted(int((~kept).sum()), 'vote')}"
            f"{'' if kept.any() else ', which is all of them, so that no board is left without them'}."
        )
    else:
        notes.append("These votes name no raters, so none can be flagged.")
    if advantage := first_played_advantage(votes, heard_first(rows)):
        notes.append(capitalised(order_sentence(advantage)))
    return boards, notes


def _table(boards: dict[str, Board], shifts: dict[str, Shift]) -> pl.DataFrame:
    table = pl.DataFrame(
        {
            "variant": name,
            "survives": found.survives,
            "first": boards[name].systems[boards[name].order[0]],
            "spearman": found.spearman,
            "swapped": len(found.swapped),
            "overturned": len(found.overturned),
            "unsettled": found.unsettled,
            "largest_change": found.largest_change,
        }
        for name, found in shifts.items()
    )
    return table.cast({"spearman": pl.Float64, "largest_change": pl.Float64})


def _headline(usual: Board, shifts: dict[str, Shift]) -> str:
    checks = len(shifts) - 1
    if failed := [name for name, found in shifts.items() if not found.survives]:
        return (
            f"the ranking does not survive {len(failed)} of {checks} checks ({listed(failed)}). "
            f"In {'that one' if len(failed) == 1 else 'the first'}, {describe(shifts[failed[0]])}."
        )
    if not usual.clearly_above.any():
        return "no two systems are yet clearly apart, so there is no ranking to check."
    swapped = list(dict.fromkeys(pair for found in shifts.values() for pair in found.swapped))
    said = (
        f"the ranking survives all {checks} checks: {close_swaps(swapped) if swapped else 'no system changes place'}."
    )
    doubting = [name for name, found in shifts.items() if found.unsettled]
    return said + (
        f" In {len(doubting)} of them ({listed(doubting)}), some gap is no longer clear." if doubting else ""
    )
