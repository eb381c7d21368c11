"""Is one system better than another? The verdict rests on the interval of their gap, not on two intervals."""

from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from voicerank import defaults
from voicerank.analytics.inference.student import joint_level
from voicerank.analytics.inference.uncertainty import Spread
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.analytics.pairwise.votes import Votes, decisive
from voicerank.errors import VoicerankError

BETTER, WORSE, EQUIVALENT, UNDECIDED = "better", "worse", "equivalent", "undecided"


@dataclass(frozen=True, eq=False)
class Gap:
    """The rating of one system minus that of another, on a board on which votes connect the two."""

    board: Board
    first: int
    second: int
    looks: int = 1
    """How many gaps are looked at together. Their intervals all hold 95% of the time (Bonferroni)."""

    @property
    def points(self) -> float:
        return float(self.board.rating[self.first] - self.board.rating[self.second])

    @property
    def preference(self) -> float:
        """The first system's expected score against the second, a tie being half."""
        return float(self.board.fit.link.expected(np.array(self.points / POINTS_PER_LOG_ODDS)))

    @property
    def spread(self) -> Spread:
        return self.board.uncertainty.of_gaps(np.array([self.first]), np.array([self.second]))

    @property
    def interval(self) -> tuple[float, float]:
        half = float(self.spread.margin(joint_level(self.looks))[0])
        return self.points - half, self.points + half

    @property
    def record(self) -> tuple[int, int, int]:
        """The first system's wins, losses and ties in the votes between the two."""
        pair = [self.first, self.second]
        tally = self.board.tally[np.ix_(pair, pair)]
        won = decisive(tally)
        return round(won[0, 1]), round(won[1, 0]), round(tally.sum() - won.sum())

    def verdict(self, margin: float = defaults.MARGIN) -> str:
        """Said of the first system. A gap that surely lies within `margin` points does not matter, even if real."""
        low, high = self.interval
        if -margin < low and high < margin:
            return EQUIVALENT
        return BETTER if low > 0 else WORSE if high < 0 else UNDECIDED

    def exceeds(self, bound: float) -> bool:
        """Whether the gap is surely above `bound`. With a negative one, that is the test of non-inferiority."""
        return self.interval[0] > bound

    def among(self, looks: int) -> "Gap":
        return replace(self, looks=looks)


def direct_gap(votes: Votes, first: str, second: str) -> Gap | None:
    """From the votes between the two alone. None if they never met."""
    pair = [votes.systems.index(first), votes.systems.index(second)]
    between = np.isin(votes.a, pair) & np.isin(votes.b, pair)
    return gap_between(rank(votes.take(between)), first, second) if between.any() else None


def gap_between(board: Board, first: str, second: str) -> Gap | None:
    """None where either system is absent, or no chain of votes connects them."""
    if first not in board.systems or second not in board.systems:
        return None
    gap = Gap(board, board.systems.index(first), board.systems.index(second))
    return gap if board.group[gap.first] == board.group[gap.second] else None


def check_points(margin: float, gap: float | None = None) -> None:
    if not (isfinite(margin) and margin >= 0):
        raise VoicerankError(f"`margin` takes a number of rating points from 0 up, not {margin}.")
    if gap is not None and not 0 < abs(gap) <= 2_000:
        raise VoicerankError(f"`gap` takes the rating points to detect, above 0 and up to 2,000, not {gap}.")
