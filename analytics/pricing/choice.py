"""Choosing among the systems of a board. Arrays follow the board's order of systems, with NaN for unknown."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Bools, Floats
from voicerank.analytics.graph import same
from voicerank.analytics.pairwise.leaderboard import Board


@dataclass(frozen=True)
class Selection:
    """Indexes into the board's systems, all within one group."""

    pick: int
    cheapest: int | None
    """Of the tied systems; None if none has a price."""
    tied: tuple[int, ...]
    """The allowed systems that no allowed one is clearly above, the highest first. They include the pick."""
    forgone: int | None
    """The best system that is not allowed, if it is rated above the pick."""


def frontier(board: Board, cost: Floats) -> Bools:
    """The systems with a cost, such that none of their group that costs no more has a higher rating."""
    rating = board.rating.round(9)
    beaten = (cost[:, None] <= cost[None, :]) & (rating[:, None] > rating[None, :]) & same(board.group)
    return ~np.isnan(cost) & ~beaten.any(axis=0)


def choose(board: Board, allowed: Bools, price: Floats) -> Selection | None:
    """The highest-rated allowed system and those that may be as good, in the largest group that has any.

    A provisional system ties with most others for want of votes, so it is put forward only if all that tie are.
    """
    if not allowed.any():
        return None
    in_group = board.group == board.group[allowed].min()
    candidates = allowed & in_group
    may_be_best = candidates & ~board.clearly_above[candidates].any(axis=0)
    tied = [int(index) for index in board.order if may_be_best[index]]
    proven = [index for index in tied if not board.provisional[index]] or tied
    pick = proven[0]
    cheapest = min((index for index in proven if not np.isnan(price[index])), key=price.__getitem__, default=None)
    above = in_group & ~allowed & (board.rating > board.rating[pick])
    # A clear loss matters more than a higher rating that rests on a few votes.
    forgone = min(
        (int(index) for index in board.order if above[index]),
        key=lambda index: not board.clearly_above[index, pick],
        default=None,
    )
    return Selection(pick, cheapest, tuple(tied), forgone)


def shortfalls(board: Board, choice: Selection, allowed: Bools) -> dict[str, float]:
    """How many points each allowed system of the pick's group rates below the pick."""
    rivals = np.flatnonzero(allowed & (board.group == board.group[choice.pick]))
    return {board.systems[index]: max(float(board.rating[choice.pick] - board.rating[index]), 0) for index in rivals}
