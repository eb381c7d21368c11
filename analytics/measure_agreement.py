"""How far a machine measure goes along with listeners. Every score comes in turned so that higher is better."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.concordance import standard_ranks
from voicerank.analytics.measure_summary import margins
from voicerank.analytics.student import normal_multiplier

FEWEST_RANKED = 3
FEWEST_VOTES = 10


@dataclass(frozen=True)
class Agreement:
    statistic: str
    agreement: float
    low: float
    high: float
    n: int


def rank_correlation(machine: Floats, human: Floats, sentence: Ints | None = None) -> Agreement | None:
    """Spearman's ρ, or None where it has no value.

    The interval is Fisher's with Bonett and Wright's variance, (1 + ρ²/2) / (n − 3), which holds for a handful of
    systems. For clips it is widened if those of one sentence go together.
    """
    count = len(machine)
    if count < FEWEST_RANKED or not (np.ptp(machine) and np.ptp(human)):
        return None
    x, y = standard_ranks(machine), standard_ranks(human)
    rho = float(np.clip(np.mean(x * y), -1, 1))
    if count == FEWEST_RANKED:
        return Agreement("spearman", rho, -1, 1, count)
    # A perfect order has no z, so its interval starts from that of one swap between neighbours.
    nearly = 1 - 12 / (count**3 - count)
    centre = float(np.clip(rho, -nearly, nearly))
    margin = normal_multiplier() * np.sqrt((1 + centre**2 / 2) / (count - 3))
    if sentence is not None:
        influence = x * y - rho * (x**2 + y**2) / 2
        margin = max(margin, margins(influence, np.zeros(count, dtype=np.intp), sentence)[0] / (1 - centre**2))
    low, high = np.tanh(np.arctanh(centre) + np.array([-margin, margin]))
    return Agreement("spearman", rho, min(float(low), rho), max(float(high), rho), count)


def same_choice(lead: Floats, rater: Ints, sentence: Ints) -> Agreement | None:
    """The share of decisive votes in which the measure favours the winner: `lead` is its score minus the loser's.

    Votes on which the measure has no opinion (a lead of 0 or NaN) are left out.
    """
    decided = np.abs(lead) > 0
    if (count := int(decided.sum())) < FEWEST_VOTES:
        return None
    agrees = (lead[decided] > 0).astype(np.float64)
    share = float(agrees.mean())
    margin = float(margins(agrees, np.zeros(count, dtype=np.intp), sentence[decided], rater[decided])[0])
    # With no vote against, no residual shows any doubt; the rule of three does.
    margin = max(margin, 3 / count)
    return Agreement("same choice", share, max(share - margin, 0), min(share + margin, 1), count)
