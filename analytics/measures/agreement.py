"""How far a machine measure goes along with listeners. Every score comes in turned so that higher is better."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.inference.correlation import spearman, standard_ranks
from voicerank.analytics.inference.means import margin_of_mean
from voicerank.analytics.inference.student import joint_level, normal_multiplier
from voicerank.analytics.ratings.scores import Ratings
from voicerank.analytics.ratings.shares import shares

FEWEST_RANKED = 3
FEWEST_VOTES = 10


@dataclass(frozen=True)
class ListenerAgreement:
    statistic: str
    agreement: float
    low: float
    high: float
    n: int
    equal_scores: int | None = None
    """Of the `n` votes, those between clips that the measure scores alike."""

    def beats_chance(self, tried: int) -> bool:
        """As the best of this many measures, one of which may well look good by luck."""
        widening = normal_multiplier(joint_level(tried)) / normal_multiplier()
        chance = 0.5 if self.statistic == "same choice" else 0
        return self.agreement - widening * (self.agreement - self.low) > chance


def rank_correlation(machine: Floats, human: Floats, sentence: Ints | None = None) -> ListenerAgreement | None:
    """Spearman's ρ, or None where it has no value.

    The interval is Fisher's with Bonett and Wright's variance, (1 + ρ²/2) / (n − 3), which holds for a handful of
    systems. For clips it is widened if those of one sentence go together.
    """
    count = len(machine)
    if count < FEWEST_RANKED or (rho := spearman(machine, human, tolerance=0)) is None:
        return None
    if count == FEWEST_RANKED:
        return ListenerAgreement("spearman", rho, -1, 1, count)
    # A perfect order has no z, so its interval starts from that of one swap between neighbours.
    nearly = 1 - 12 / (count**3 - count)
    centre = float(np.clip(rho, -nearly, nearly))
    margin = normal_multiplier() * np.sqrt((1 + centre**2 / 2) / (count - 3))
    if sentence is not None:
        x, y = standard_ranks(machine), standard_ranks(human)
        influence = x * y - rho * (x**2 + y**2) / 2
        margin = max(margin, margin_of_mean(influence, sentence) / (1 - centre**2))
    low, high = np.tanh(np.arctanh(centre) + np.array([-margin, margin]))
    return ListenerAgreement("spearman", rho, min(float(low), rho), max(float(high), rho), count)


def same_choice(lead: Floats, rater: Ints, sentence: Ints) -> ListenerAgreement | None:
    """The share of decisive votes in which the measure favours the winner: `lead` is its score minus the loser's.

    Equal scores count as half, as a coin would. None if the votes are too few, or the scores never differ.
    """
    count = len(lead)
    if count < FEWEST_VOTES or not lead.any():
        return None
    agrees = Ratings(("",), np.zeros(count, dtype=np.intp), (np.sign(lead) + 1) / 2, rater, sentence, (0, 1))
    share, low, high = (float(values[0]) for values in shares(agrees))
    return ListenerAgreement("same choice", share, low, high, count, int((lead == 0).sum()))
