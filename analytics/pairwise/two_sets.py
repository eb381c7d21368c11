"""Two sets of votes on the same systems, such as people's and an automatic judge's."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints
from voicerank.analytics.inference.correlation import ahead, spearman
from voicerank.analytics.inference.ranks import status
from voicerank.analytics.inference.student import joint_level
from voicerank.analytics.pairwise.bradley_terry import CENTRE
from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.raters.matches import Matches, matches

_FIELDS = ("a", "b", "outcome", "rater", "sentence")


@dataclass(frozen=True, eq=False)
class Contrast:
    table: pl.DataFrame
    """A row for each system that both sets rate, centred on those systems."""
    spearman: float | None
    same_order: float
    """The share of pairs of systems that the two do not put in opposite orders."""
    matches: Matches | None
    left_out: tuple[str, ...]
    """Systems that only one set rates, or that it does not connect with the rest."""
    board: Board
    """Both sets in one fit."""


def contrast(first: Votes, second: Votes) -> Contrast | None:
    """None unless both sets connect two or more of the same systems.

    The sets are fitted as one study in which each system appears twice, so that the interval of a difference
    allows for the sentences and raters that the sets share.
    """
    size = len(first.systems)
    sets = _alone(first), replace(_alone(second), a=second.a.astype(int) + size, b=second.b.astype(int) + size)
    columns = (np.concatenate([getattr(votes, field) for votes in sets]) for field in _FIELDS)
    board = rank(Votes(tuple(map(str, range(2 * size))), *columns))
    code = np.array(board.systems, dtype=int)
    shared, ours, theirs = np.intersect1d(code[code < size], code[code >= size] - size, return_indices=True)
    theirs = theirs + (code < size).sum()
    groups = board.group[ours] * (len(code) + 1) + board.group[theirs]
    if not len(shared) or (kept := groups == _commonest(groups)).sum() < 2:
        return None
    shared, ours, theirs = shared[kept], ours[kept], theirs[kept]
    thin = board.provisional[ours] | board.provisional[theirs]
    counted = ~thin if (~thin).sum() > 1 else np.ones(len(thin), dtype=bool)
    centred = np.eye(len(shared)) - counted / counted.sum()
    of_first, of_second = (centred @ np.eye(len(code))[side] for side in (ours, theirs))
    ratings = CENTRE + of_first @ board.rating, CENTRE + of_second @ board.rating
    own = np.eye(len(code), dtype=bool)
    spread = board.uncertainty.of_quantities(of_second - of_first, own[ours] | own[theirs])
    # With two systems, the two differences are one.
    difference, margin = ratings[1] - ratings[0], spread.margin(joint_level(len(shared) - (len(shared) == 2)))
    table = pl.DataFrame(
        {
            "system": [first.systems[index] for index in shared],
            "rating_first": ratings[0],
            "rating_second": ratings[1],
            "difference": difference,
            "low": difference - margin,
            "high": difference + margin,
            "differs": np.abs(difference) > margin + 1e-6,
            "place_first": 1 + ahead(ratings[0]).sum(axis=0),
            "place_second": 1 + ahead(ratings[1]).sum(axis=0),
            "votes_first": board.votes[ours],
            "votes_second": board.votes[theirs],
            "status": status(thin),
        }
    )
    opposed = (ahead(ratings[0]) & ahead(ratings[1]).T).sum()
    return Contrast(
        table.sort("place_first", "system"),
        spearman(*ratings),
        float(1 - 2 * opposed / (len(shared) * (len(shared) - 1))),
        matches(first, second),
        tuple(first.systems[index] for index in np.setdiff1d(code % size, shared)),
        board,
    )


def _alone(votes: Votes) -> Votes:
    """Drop the rater of a set that has only one: a single judge is no sample of judges."""
    return replace(votes, rater=np.zeros_like(votes.rater)) if np.ptp(votes.rater) == 0 else votes


def _commonest(values: Ints) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
