"""How often each system wins on one axis: as observed, and as fitted against the whole field."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, sigmoid
from voicerank.analytics.graph import same
from voicerank.analytics.inference.clusters import Scores
from voicerank.analytics.inference.uncertainty import estimate
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.pairwise.sandwich import USUAL_SHIFT
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes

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
    slopes = met * chance * chance.T / (rate * (1 - rate))[:, None] / POINTS_PER_LOG_ODDS
    spread = board.uncertainty.of_quantities(np.diag(slopes.sum(axis=1)) - slopes, itself)
    return _around(rate, np.log(rate / (1 - rate)), spread.margin())


def observed_rate(tally: Floats, credit: Floats) -> Floats:
    """Each system's mean `credit`, which is `WON` or `GOOD`."""
    earned, judged = _totals(tally, credit)
    rate: Floats = earned / np.where(judged > 0, judged, np.nan)
    return rate


def observed_rates(votes: Votes, credit: Floats) -> Rates:
    """The same with intervals, for the systems that have votes."""
    votes = votes.without_absent_systems()
    earned, judged = _totals(tally := votes.tally(), credit)
    rate = observed_rate(tally, credit)
    votes = votes.take(~np.isnan(credit[0]).take(votes.outcome))
    if not len(votes):
        return Rates(rate, rate, rate)
    # Half a win and half a loss keep the log-odds of a sweep finite.
    centre = (earned + 0.5) / (judged + 1)
    per_vote = 1 / (np.maximum(judged, 1) * centre * (1 - centre))
    sides = (votes.a, votes.b)
    residuals = [of_side.take(votes.outcome) - rate.take(side) for of_side, side in zip(credit, sides, strict=True)]
    scores = Scores(sides, residuals, len(rate))
    own = scores.own_products()
    uncertainty = estimate(
        scores,
        np.diag(per_vote),
        {"rater": votes.rater, "sentence": votes.sentence},
        usual_shift=USUAL_SHIFT,
        assumed=np.diag(per_vote * (np.diagonal(own) < 1e-12)),
        own=own,
    )
    return _around(rate, np.log(centre / (1 - centre)), uncertainty.of_parameters().margin())


def _totals(tally: Floats, credit: Floats) -> tuple[Floats, Floats]:
    by_side = np.stack([tally.sum(axis=1), tally.sum(axis=0)], axis=1)
    return (by_side * np.nan_to_num(credit)).sum(axis=(1, 2)), (by_side * ~np.isnan(credit)).sum(axis=(1, 2))


def _around(rate: Floats, log_odds: Floats, margin: Floats) -> Rates:
    """An interval made in log-odds stays between 0 and 1."""
    return Rates(rate, np.minimum(sigmoid(log_odds - margin), rate), np.maximum(sigmoid(log_odds + margin), rate))
