"""How well a grouping of scores accounts for them."""

import numpy as np

from voicerank.analytics.arrays import Floats, Ints


def grouping_evidence(groups: Ints, scores: Floats) -> float:
    """The gain in the Bayesian information criterion from one mean to a mean for each group, coded from 0.

    In a listening test the systems usually gain most: sentences and raters differ less, and are many.
    """
    if len(scores) < 2 or not (total := float(scores.var())):
        return 0.0
    sizes = np.bincount(groups)
    within = float(np.mean((scores - (np.bincount(groups, scores) / sizes)[groups]) ** 2))
    return float(len(scores) * np.log(total / max(within, total / 100)) - (len(sizes) - 1) * np.log(len(scores)))
