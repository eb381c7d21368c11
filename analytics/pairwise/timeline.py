"""Ratings period by period, on one scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints, sum_by
from voicerank.analytics.graph import same
from voicerank.analytics.inference.ranks import status
from voicerank.analytics.pairwise.changes import changes
from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.analytics.pairwise.votes import Votes


@dataclass(frozen=True)
class Move:
    """How much higher a system rates in the periods from `first` to `last`, or from `first` on, than in the others."""

    system: str
    first: date
    last: date | None
    points: float


@dataclass(frozen=True, eq=False)
class History:
    table: pl.DataFrame
    """A board for each period."""
    moves: list[Move]
    """Those beyond chance, the largest first."""
    tested: list[str]
    """The systems that have enough votes at two times."""


def over_time(votes: Votes, periods: Mapping[date, Ints], cumulative: bool = False) -> History:
    """`periods` gives the rows of each period's votes, in order of time.

    `changed` marks periods that differ from the system's others by more than chance. If `cumulative`, a period has
    all the votes up to its end, and is marked if those differ from the later ones.
    """
    overall, starts, dated = rank(votes), list(periods), np.concatenate(list(periods.values()))
    sizes = [len(rows) for rows in periods.values()]
    period = np.repeat(np.arange(len(starts)), sizes)
    found = changes(votes.take(dated), period)
    tables = []
    for place, (start, end) in enumerate(zip(starts, np.cumsum(sizes), strict=True)):
        changed = found.after(place) if cumulative else found.within(place)
        table = _aligned(rank(votes.take(dated[:end] if cumulative else periods[start])), overall, changed)
        tables.append(table.select(pl.lit(start).alias("period"), pl.all()))

    @cache
    def gains(first: int, last: int | None) -> dict[str, float]:
        chosen = (first <= period) & (period <= (len(starts) if last is None else last))
        after, before = (_aligned(rank(votes.take(dated[rows])), overall) for rows in (chosen, ~chosen))
        both = after.join(before, "system", suffix="_before")
        return dict(both.select("system", pl.col("rating") - pl.col("rating_before")).rows())

    moves = [
        Move(system, starts[first], None if last is None else starts[last], gains(first, last)[system])
        for system, (first, last) in found.spans.items()
    ]
    moves.sort(key=lambda move: (-round(abs(move.points), 6), move.points, move.system))
    if len(moves) > 1:
        # When one system falls, all its opponents seem to rise.
        top = votes.systems.index(moves[0].system)
        others = (votes.a[dated] != top) & (votes.b[dated] != top)
        still = changes(votes.take(dated[others]), period[others]).spans if others.any() else {}
        moves = [moves[0], *(move for move in moves[1:] if move.system in still)]
    return History(pl.concat(tables), moves, found.tests["system"].unique().to_list())


def _aligned(board: Board, overall: Board, changed: Sequence[str] = ()) -> pl.DataFrame:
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
        "changed": [name in changed for name in board.systems],
        "votes": board.votes,
        "group": overall.group[[place[name] for name in board.systems]],
        "status": status(board.provisional),
    }
    return pl.DataFrame(columns).sort("group", "rating", "system", descending=[False, True, False])
