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
    tally = votes.tally()
    games = tally.sum(axis=2)
    weight = games * fitted.win_chance * fitted.win_chance.T
    if weight.sum() - _net(weight) @ _bread(weight, fitted) @ _net(weight) < _LEAST_INFORMATION:
        return None
    strength, lead = _fit(tally, fitted)
    chance, prior = sigmoid(strength[:, None] - strength[None, :] + lead), float(sigmoid(np.array(lead)))
    weight = games * chance * (1 - chance)
    bread = bradley_terry.bordered(_bread(weight, fitted), _net(weight), weight.sum() + prior * (1 - prior))
    residual = SCORE_OF_A[votes.outcome] - chance[votes.a, votes.b]
    unseen = 0.25 + weight.sum() * (not np.isin(votes.outcome, (A_WINS, B_WINS)).any())
    assumed = unseen * np.outer(bread[:, -1], bread[:, -1])
    uncertainty = with_one_more(votes, residual, residual, bread, assumed, UNITS)
    half = float(uncertainty.of_parameters().margin()[-1])
    advantage, low, high = (POINTS_PER_LOG_ODDS * float(value) for value in (lead, lead - half, lead + half))
    return Advantage(advantage, low, high, prior, len(votes), uncertainty)


def _fit(tally: Floats, fitted: bradley_terry.Fit) -> tuple[Floats, float]:
    """The strengths and the advantage, from a fit in which each system counts as two: played first and second."""
    size = len(tally)
    # One more system, whose strength stays at zero, ties with itself.
    first, second = (np.pad(tally @ score, (0, 1)) for score in (SCORE_OF_A, 1 - SCORE_OF_A))
    first[-1, -1] = second[-1, -1] = 0.5
    scored = np.block([[np.zeros_like(first), first], [second.T, np.zeros_like(first)]])
    design = np.tile(np.diag(np.append(np.ones(size), 0)), (2, 1))
    design[: size + 1, -1] = 1
    start, gauge = np.tile(np.append(fitted.strength, 0), 2), np.pad(1.0 * same(fitted.block), (0, 1))
    found = bradley_terry.maximise(scored[None], start, gauge, design=design)[0]
    return found[size + 1 : -1], float(found[size])


def _bread(weight: Floats, fitted: bradley_terry.Fit) -> Floats:
    return bradley_terry.centred_inverse(bradley_terry.laplacian(weight + weight.T), fitted.block)


def _net(by_order: Floats) -> Floats:
    """For each system, the sum where it played first less that where it played second."""
    return by_order.sum(axis=1) - by_order.sum(axis=0)
