"""What the other raters would have said of each vote.

A listener who differs from the overall board may simply know a language, or have heard sentences, in which the
order is another. So the board's gap is adjusted for the language and then for the sentence, by the votes of
everyone but this rater, and shrunk toward the board where those are few.
"""

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, crossed, numbered, sigmoid, sum_by
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, dispersion, points

_LANGUAGE_SD, _SENTENCE_SD = 0.6, 0.5
"""The log-odds by which a language or a sentence is expected to shift a system."""
_FULL_WEIGHT_UP_TO = 20


def rater_weights(votes: Votes) -> Floats:
    """The weight of one vote, by rater code. A rater with far more votes than most must not decide the consensus."""
    cast = sum_by(votes.rater, None, 0)
    most = max(1.5 * float(np.quantile(cast[1:][cast[1:] > 0], 0.75)), _FULL_WEIGHT_UP_TO)
    return np.append(1.0, most / np.maximum(cast[1:], most))


def expected_scores(votes: Votes, weights: Floats, language: Ints | None = None) -> Floats:
    """Side A's expected score in each vote."""
    gap = bradley_terry.fit(points(votes.tally(weights))).gaps[votes.a, votes.b]
    chance = sigmoid(gap)
    residual, information = SCORE_OF_A[votes.outcome] - chance, chance * (1 - chance)
    noise = dispersion(SCORE_OF_A[votes.outcome], chance)
    terms = np.concatenate([weights * residual, -weights * residual]), np.tile(weights * information, 2)
    surplus, known, overlap = _of_others(votes, np.zeros_like(votes.a) if language is None else language, *terms)
    shift = surplus / (known * overlap + noise / _LANGUAGE_SD**2)
    if votes.sentence.any():
        surplus, known, overlap = _of_others(votes, votes.sentence, *terms)
        further = (surplus - known * overlap * shift) / (known * overlap + noise / _SENTENCE_SD**2)
        shift += further * np.tile(votes.sentence > 0, 2)
    return sigmoid(gap + shift[: len(votes)] - shift[len(votes) :])


def _of_others(votes: Votes, group: Ints, residual: Floats, information: Floats) -> tuple[Floats, Floats, Floats]:
    """For each side of each vote: the other raters' residuals and information on that system in that group.

    And k/(k − 1) for a group with k systems, since every residual is credited to two of them.
    """
    group, rater, size = np.tile(group, 2).astype(np.int64), np.tile(votes.rater, 2), len(votes.systems)
    cells, cell = numbered(group * size + np.concatenate([votes.a, votes.b]))
    own = crossed(cell, rater)
    surplus, known = (sum_by(cell, x, 0).take(cell) - sum_by(own, x, 0).take(own) for x in (residual, information))
    systems = sum_by(cells // size, None, 0)[group]
    return surplus, known, systems / (systems - 1)
