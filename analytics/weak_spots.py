"""Where one system loses more than its opponents predict.

Small groups of votes stray furthest by luck, so each excess is shrunk toward zero by the share of its variance that
is luck (empirical Bayes, with the variance between groups found by the method of moments).
"""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics import bradley_terry
from voicerank.analytics.arrays import Bools, Floats, Ints, sum_by
from voicerank.analytics.clusters import Scores
from voicerank.analytics.sandwich import USUAL_SHIFT
from voicerank.analytics.uncertainty import Uncertainty, estimate
from voicerank.analytics.votes import SCORE_OF_A, Votes, points

LEAST_SPREAD = {"sentence": 0.4, "slice": 0.08}
"""Groups are taken to differ by at least these log-odds, so that one bad group among many level ones still shows."""
_PER_LOG_ODDS = 0.25


@dataclass(frozen=True, eq=False)
class Losses:
    """One entry for each of a system's votes. A tie is half a loss."""

    own: Bools
    """Which of all the votes these are."""
    votes: Votes
    lost: Floats
    expected: Floats

    @property
    def luck(self) -> Floats:
        """Each vote's variance: the model's, scaled to the spread that is seen, which ties reduce."""
        variance = self.expected * (1 - self.expected)
        scaled: Floats = variance * max(((self.lost - self.expected) ** 2).sum() / variance.sum(), 0.1)
        return scaled


@dataclass(frozen=True, eq=False)
class Excess:
    """One entry for each group of a system's votes."""

    votes: Floats
    losses: Floats
    expected: Floats
    shrunk: Floats
    """Losses beyond the expected."""


def losses_of(votes: Votes, system: str) -> Losses:
    """For votes in which the system appears. What is expected comes from the fit to all of them."""
    votes = votes.without_absent_systems()
    chance, index = bradley_terry.fit(points(votes.tally())).win_chance, votes.systems.index(system)
    own = (votes.a == index) | (votes.b == index)
    votes = votes.take(own)
    is_a, score = votes.a == index, SCORE_OF_A.take(votes.outcome)
    return Losses(own, votes, np.where(is_a, 1 - score, score), chance[np.where(is_a, votes.b, votes.a), index])


def by_sentence(losses: Losses) -> Excess:
    """Indexed by the sentence's code."""
    sentence = losses.votes.sentence
    return _excess(losses, sentence, sum_by(sentence, losses.luck, 0), LEAST_SPREAD["sentence"], first=1)


def by_slice(losses: Losses, value: Ints) -> tuple[Excess, Uncertainty]:
    """For each value of a field, with the uncertainty of the excess per vote before it is shrunk."""
    counts, beyond = sum_by(value, None, 0), losses.lost - losses.expected
    scores = Scores([value], [beyond - (sum_by(value, beyond, 0) / counts).take(value)], len(counts))
    own = scores.own_products()
    # A few votes that all went one way show no spread, so luck never counts for less than the model says.
    unseen = np.maximum(sum_by(value, losses.luck, 0) - np.diagonal(own), 0)
    uncertainty = estimate(
        scores,
        np.diag(1 / counts),
        {"rater": losses.votes.rater, "sentence": losses.votes.sentence},
        usual_shift={unit: shift * _PER_LOG_ODDS for unit, shift in USUAL_SHIFT.items()},
        assumed=np.diag(unseen / counts**2),
        own=own,
        counts=counts,
    )
    return _excess(losses, value, (uncertainty.of_parameters().error * counts) ** 2, LEAST_SPREAD["slice"]), uncertainty


def _excess(losses: Losses, group: Ints, luck: Floats, least_spread: float, first: int = 0) -> Excess:
    """`luck` is the variance of each group's sum. Groups before `first` say nothing about the spread."""
    votes, lost, expected = (sum_by(group, values, 0) for values in (None, losses.lost, losses.expected))
    beyond, per_log_odds = lost - expected, sum_by(group, losses.expected * (1 - losses.expected), 0)
    between = ((beyond**2 - luck) / np.maximum(per_log_odds, 1e-12))[first:].sum() / per_log_odds[first:].sum()
    real = max(between, least_spread**2) * per_log_odds**2
    return Excess(votes, lost, expected, beyond * real / np.maximum(real + luck, 1e-12))
