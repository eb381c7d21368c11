"""The advantage of being played first: P(first wins) = sigmoid(θ first − θ second + h)."""

from dataclasses import dataclass, replace

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, sigmoid
from voicerank.analytics.graph import same
from voicerank.analytics.inference.uncertainty import UNITS, Uncertainty
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.sandwich import with_one_more
from voicerank.analytics.pairwise.votes import A_WINS, B_WINS, OUTCOMES, SCORE_OF_A, Votes, points

_TURNED = np.array([B_WINS, A_WINS, *range(2, len(OUTCOMES))])
_LEAST_INFORMATION = 0.5


@dataclass(frozen=True, eq=False)
class Advantage:
    points: float
    low: float
    high: float
    preference: float
    """The expected score of the clip played first, between equal systems."""
    votes: int
    uncertainty: Uncertainty


def first_played_advantage(votes: Votes, order: Ints) -> Advantage | None:
    """`order` is 1 where A played first, −1 where B did and 0 if unknown.

    None when the order cannot be told from the systems, as when each pair always played the same way round.
    One tie between equal systems is added, so that the advantage stays finite when the first clip always wins.
    """
    if not order.any():
        return None
    votes, swapped = votes.take(order != 0).without_absent_systems(), order[order != 0] < 0
    first, second = np.where(swapped, votes.b, votes.a), np.where(swapped, votes.a, votes.b)
    votes = replace(votes, a=first, b=second, outcome=np.where(swapped, _TURNED[votes.outcome], votes.outcome))
    fitted = bradley_terry.fit(points(votes.tally()))
    # A sweep is explained by the systems alone, and says nothing about the order.
    votes = votes.take(same(fitted.block)[votes.a, votes.b])
    tally, strength, lead = votes.tally(), fitted.strength, 0.0
    games, scored = tally.sum(axis=2), tally @ SCORE_OF_A
    for step_number in range(200):
        chance, prior = sigmoid(strength[:, None] - strength[None, :] + lead), float(sigmoid(np.array(lead)))
        surplus, weight = scored - games * chance, games * chance * (1 - chance)
        response = bradley_terry.centred_inverse(bradley_terry.laplacian(weight + weight.T), fitted.block)
        cross = _net(weight)
        if not step_number and weight.sum() - cross @ response @ cross < _LEAST_INFORMATION:
            return None
        response = bradley_terry.bordered(response, cross, weight.sum() + prior * (1 - prior))
        step = response @ np.append(_net(surplus), surplus.sum() + 0.5 - prior)
        if np.abs(step).max() < 1e-7:
            break
        step /= max(np.abs(step).max(), 1)
        strength, lead = strength + step[:-1], lead + step[-1]
    residual = SCORE_OF_A[votes.outcome] - chance[votes.a, votes.b]
    unseen = 0.25 + weight.sum() * (not np.isin(votes.outcome, (A_WINS, B_WINS)).any())
    assumed = unseen * np.outer(response[:, -1], response[:, -1])
    uncertainty = with_one_more(votes, residual, residual, response, assumed, UNITS)
    half = float(uncertainty.of_parameters().margin()[-1])
    advantage, low, high = (POINTS_PER_LOG_ODDS * float(value) for value in (lead, lead - half, lead + half))
    return Advantage(advantage, low, high, prior, len(votes), uncertainty)


def _net(by_order: Floats) -> Floats:
    """For each system, the sum where it played first less that where it played second."""
    net: Floats = by_order.sum(axis=1) - by_order.sum(axis=0)
    return net
