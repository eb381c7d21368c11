"""Where one system loses more than its opponents predict.

Small groups of votes stray furthest by luck, so each excess is shrunk toward zero by the share of its variance that
is luck (empirical Bayes, with the variance between groups found by the method of moments).
"""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, sum_by
from voicerank.analytics.losses import Losses, skew_allowance
from voicerank.analytics.student import p_value
from voicerank.analytics.uncertainty import Uncertainty

LEAST_SPREAD = {"sentence": 0.4, "slice": 0.08}
"""Groups are taken to differ by at least these log-odds, so that one bad group among many level ones still shows."""


@dataclass(frozen=True, eq=False)
class Excess:
    """One entry for each group of a system's votes."""

    votes: Floats
    losses: Floats
    """With ties as halves, as in `expected`."""
    ties: Floats
    expected: Floats
    shrunk: Floats
    """Losses beyond the expected."""
    luck: Floats
    """The variance of the losses."""

    @property
    def p_value(self) -> Floats:
        """Of the losses against those expected."""
        votes = np.maximum(self.votes, 1)
        variance = self.luck * skew_allowance(self.losses / votes, self.expected / votes)
        return p_value((self.losses - self.expected) / np.sqrt(np.maximum(variance, 1e-12)))


def by_sentence(losses: Losses) -> Excess:
    """Indexed by the sentence's code."""
    sentence = losses.votes.sentence
    return _excess(losses, sentence, sum_by(sentence, losses.luck, 0), LEAST_SPREAD["sentence"], first=1)


def by_slice(losses: Losses, value: Ints) -> tuple[Excess, Uncertainty]:
    """For each value of a field, with the uncertainty of the excess per vote before it is shrunk."""
    counts, uncertainty = sum_by(value, None, 0), losses.uncertainty(value)
    return _excess(losses, value, (uncertainty.of_parameters().error * counts) ** 2, LEAST_SPREAD["slice"]), uncertainty


def _excess(losses: Losses, group: Ints, luck: Floats, least_spread: float, first: int = 0) -> Excess:
    """`luck` is the variance of each group's sum. Groups before `first` say nothing about the spread."""
    votes, lost, expected = (sum_by(group, values, 0) for values in (None, losses.lost, losses.expected))
    beyond, per_log_odds = lost - expected, sum_by(group, losses.expected * (1 - losses.expected), 0)
    between = ((beyond**2 - luck) / np.maximum(per_log_odds, 1e-12))[first:].sum() / per_log_odds[first:].sum()
    real = max(between, least_spread**2) * per_log_odds**2
    ties = sum_by(group, 1.0 * (losses.lost == 0.5), 0)
    return Excess(votes, lost, ties, expected, beyond * real / np.maximum(real + luck, 1e-12), luck)
