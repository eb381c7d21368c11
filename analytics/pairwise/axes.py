"""How often each system wins on one axis: as observed, and as fitted against the whole field."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, sigmoid
from voicerank.analytics.graph import same
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes
from voicerank.analytics.ratings.scores import Ratings
from voicerank.analytics.ratings.shares import shares

WON = np.array([SCORE_OF_A, 1 - SCORE_OF_A])
GOOD = np.array([[1, 0, 1, 0, np.nan], [0, 1, 1, 0, np.nan]])
"""By side and outcome: whether the side was better or both were good. A plain tie does not say."""


@dataclass(frozen=True, eq=False)
class Rates:
    """One share for each system, with its 95% interval. NaN where no vote says."""

    rate: Floats
    low: Floats
    high: Floats


def adjusted_rates(board: Board) -> Rates:
    """The fitted win rate of each system if it met every other of its group equally often.

    Newcomers are no part of that field where it has two others: their doubt would widen every interval.
    """
    itself = np.eye(len(board.systems), dtype=bool)
    established = same(board.group) & ~board.newcomer
    opponents = np.where(established.sum(axis=1, keepdims=True) > 1, established, same(board.group)) & ~itself
    met = opponents / opponents.sum(axis=1, keepdims=True)
    chance = board.fit.win_chance
    rate = (met * chance).sum(axis=1)
    jacobian = met * chance * chance.T / (rate * (1 - rate))[:, None] / POINTS_PER_LOG_ODDS
    spread = board.uncertainty.of_quantities(np.diag(jacobian.sum(axis=1)) - jacobian, itself)
    # An interval made in log-odds stays between 0 and 1.
    log_odds, margin = np.log(rate / (1 - rate)), spread.margin()
    return Rates(rate, np.minimum(sigmoid(log_odds - margin), rate), np.maximum(sigmoid(log_odds + margin), rate))


def observed_rate(tally: Floats, credit: Floats) -> Floats:
    """Each system's mean `credit`, which is `WON` or `GOOD`."""
    by_side = np.stack([tally.sum(axis=1), tally.sum(axis=0)], axis=1)
    earned, judged = ((by_side * each).sum(axis=(1, 2)) for each in (np.nan_to_num(credit), ~np.isnan(credit)))
    return earned / np.where(judged > 0, judged, np.nan)


def observed_rates(votes: Votes, credit: Floats) -> Rates:
    """Each system's mean `credit` with its interval, for the systems that have votes."""
    votes = votes.without_absent_systems()
    system, score = np.concatenate([votes.a, votes.b]), credit[:, votes.outcome].ravel()
    # As on the board, a single sentence is the whole study rather than one cluster of it.
    sentence = votes.sentence * (np.ptp(votes.sentence) > 0)
    sides = Ratings(votes.systems, system, score, np.tile(votes.rater, 2), np.tile(sentence, 2), (0, 1))
    found, is_judged = np.full((3, len(votes.systems)), np.nan), ~np.isnan(score)
    if is_judged.any():
        found[:, np.bincount(system, is_judged) > 0] = shares(sides.take(is_judged))
    return Rates(*found)
