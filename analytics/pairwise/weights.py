"""Weights that keep much-heard pairs or languages from deciding a board."""

import numpy as np

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.pairwise.votes import Votes

WEIGHTS = ("none", "pair", "language")
PAIR_FLOOR = 50
"""A pair with fewer votes is weighted as if it had this many."""


def vote_weights(kind: str, votes: Votes, tally: Floats, language: Ints | None) -> Floats | None:
    """A weight for each vote, with mean 1; None when all would be equal."""
    if kind == "none":
        return None
    if kind == "pair":
        met = tally.sum(axis=2)
        shared_by = np.maximum(met + met.T, PAIR_FLOOR)[votes.a, votes.b]
    elif language is None:
        raise TypeError("Language weights need each vote's language.")
    else:
        shared_by = np.bincount(language).astype(np.float64)[language]
    if np.ptp(shared_by) == 0:
        return None
    weights: Floats = 1 / shared_by
    weights /= weights.mean()
    return weights
