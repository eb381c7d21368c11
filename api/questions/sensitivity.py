"""Does the ranking survive another model, other weights, or leaving out the flagged raters?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.first_played import first_played_advantage
from voicerank.analytics.leaderboard import Board, Settings, rank
from voicerank.analytics.rater_flags import IS_FLAGGED
from voicerank.analytics.robustness import Shift, placed, shift
from voicerank.analytics.votes import Votes
from voicerank.answer import Answer, stacked
from voicerank.questions import vote_fields
from voicerank.questions.base import By, Filters, StudyBase, nothing_in
from voicerank.questions.exclusion import close_swaps, describe
from voicerank.questions.first_played import order_sentence
from voicerank.questions.parts import joint_headline, joint_notes, opened
from voicerank.questions.raters import screened
from voicerank.warehouse.rows import Rows
from voicerank.wording import capitalised, counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

USUAL = "Bradley-Terry"
_RULE = (
    "A ranking survives when no two systems change places whose order was clear, on either board. Each model has a "
    "scale of its own, so its ratings are brought to the usual spread before moves are measured."
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Sensitivity(Answer):
    parts: tuple[tuple[dict[str, str], dict[str, Board]], ...]
    """The labels of each part, and its board under each variant."""
    palette: tuple[str, ...]

    @property
    def boards(self) -> pl.DataFrame:
        """Every variant's leaderboard, with each system's `place`."""
        return stacked(
            (labels, stacked(({"variant": name}, placed(board)) for name, board in boards.items()))
            for labels, boards in self.parts
        )

    def chart(self) -> Chart:
        """Each system's place under each variant."""
        from voicerank.charts.sensitivity import places_chart

        return places_chart(self)


class SensitivityQuestions(StudyBase):
    def sensitivity(self, *, by: By = None, **filters: Unpack[Filters]) -> Sensitivity:
        """Whether the ranking `survives` Davidson, Thurstone, pair and language weights, and losing flagged raters.

        Of the pairs of systems, `swapped` change places; `overturned` do so although their order was clear; and
        `unsettled` keep their order but are no longer clearly apart. `largest_change` is in rating points.
        """
        rows = self._rows("votes", **filters)
        parts, tables, headlines, notes = [], [], [], []
        for labels, part in self._vote_parts(rows, by):
            if not len(votes := part.votes().without_absent_systems()):
                raise nothing_in(rows)
            boards, said = _variants(part, votes)
            shifts = {name: shift(boards[USUAL], board) for name, board in boards.items()}
            parts.append((labels, boards))
            tables.append((labels, _table(boards, shifts)))
            headlines.append(opened(part, _headline(boards[USUAL], shifts)))
            notes.append((labels, said))
        return Sensitivity(
            table=stacked(tables),
            headline=joint_headline(headlines),
            notes=(_RULE, *joint_notes(notes)),
            rows=rows,
            parts=tuple(parts),
            palette=tuple(self.system_names()),
        )


def _variants(rows: Rows, votes: Votes) -> tuple[dict[str, Board], list[str]]:
    boards = {USUAL: rank(votes)}
    boards |= {model.title(): rank(votes, Settings(model=model)) for model in ("davidson", "thurstone")}
    boards["Pair weights"] = rank(votes, Settings(weights="pair"))
    notes = []
    if "language" in rows.fields and np.ptp(language := vote_fields.language_codes(rows)):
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
    if advantage := first_played_advantage(votes, vote_fields.heard_first(rows)):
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
