"""The share of yes among answers that come in clusters, with an interval that never closes to a point.

It is Wilson's interval on the number of independent answers that would be as precise as the clustered ones
(Kish's effective sample size).
"""

import numpy as np

from voicerank.analytics.arrays import Floats
from voicerank.analytics.ratings import Ratings
from voicerank.analytics.student import normal_multiplier, t_multiplier
from voicerank.analytics.uncertainty import UNITS


def shares(answers: Ratings, allow_for: tuple[str, ...] = UNITS) -> tuple[Floats, Floats, Floats]:
    """Each system's share with its interval, from scores of 0 and 1 whose `sentence` is the item judged."""
    counts, items = answers.total(), np.maximum(answers.distinct(answers.sentence), 1)
    share = answers.total(answers.score) / counts
    spread = answers.uncertainty(answers.score - share[answers.system], counts, allow_for).of_parameters()
    # Where the answers cannot show how alike those on one item are, each item counts once.
    shown = (spread.measured > 1e-15) & (items > 1)
    effective = np.where(shown, share * (1 - share) / np.maximum(spread.error**2, 1e-15), items).clip(1, counts)
    return share, *wilson(share, effective, np.where(shown, t_multiplier(spread.degrees), normal_multiplier()))


def wilson(share: Floats, count: Floats, multiplier: Floats | float) -> tuple[Floats, Floats]:
    added = multiplier**2 / count
    centre = (share + added / 2) / (1 + added)
    margin = np.sqrt(added * share * (1 - share) + added**2 / 4) / (1 + added)
    return (centre - margin).clip(0, share), (centre + margin).clip(share, 1)
