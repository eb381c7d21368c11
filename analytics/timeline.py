"""Ratings period by period, on one scale."""

from collections.abc import Mapping
from datetime import date

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints, sum_by
from voicerank.analytics.graph import same
from voicerank.analytics.leaderboard import Board, rank
from voicerank.analytics.ranks import status
from voicerank.analytics.student import joint_level
from voicerank.analytics.votes import Votes


def over_time(votes: Votes, periods: Mapping[date, Ints]) -> pl.DataFrame:
    """A board for each period, which `periods` gives as the rows of its votes.

    `changed` marks a rating that differs from the system's overall one by more than chance explains, given how
    many ratings there are.
    """
    overall, level = rank(votes), joint_level(len(periods) * len(votes.without_absent_systems().systems))
    return pl.concat(
        _aligned(rank(votes.take(rows)), overall, level).select(pl.lit(start).alias("period"), pl.all())
        for start, rows in periods.items()
    )


def _aligned(board: Board, overall: Board, level: float) -> pl.DataFrame:
    """Centred on 1000, everyone would fall when a strong system joins. So each group keeps its overall mean."""
    place = {name: index for index, name in enumerate(overall.systems)}
    usual = overall.rating[[place[name] for name in board.systems]]
    counted = ~board.provisional | ~(same(board.group) & ~board.provisional).any(axis=1)
    offset = sum_by(board.group, (usual - board.rating) * counted, 0)[board.group]
    sharing = sum_by(board.group, counted.astype(np.float64), 0)[board.group]
    rating, spread = board.rating + offset / sharing, board.uncertainty.of_parameters()
    columns = {
        "system": board.systems,
        "rating": rating,
        "low": rating - spread.margin(),
        "high": rating + spread.margin(),
        "overall": usual,
        "changed": ~board.provisional & (np.abs(rating - usual) > spread.margin(level) + 1e-6),
        "votes": board.votes,
        "group": overall.group[[place[name] for name in board.systems]],
        "status": status(board.provisional),
    }
    return pl.DataFrame(columns).sort("group", "rating", "system", descending=[False, True, False])
