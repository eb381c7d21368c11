"""How well the axes predict preference in votes that the model was not trained on."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.drivers.models import boost, boosted_chance, logistic
from voicerank.analytics.drivers.patterns import Patterns
from voicerank.analytics.pairwise.votes import B_WINS

MOST_FOLDS = 10
SENTENCE_FOLDS = 5
NEVER = -1
"""The fold of a group that is only ever trained on."""


@dataclass(frozen=True, eq=False)
class Hits:
    """For each group: its sides, and how many of them each model got right."""

    sides: Floats
    trees: Floats
    logistic: Floats
    majority: Floats
    decisive_sides: Floats
    decisive_trees: Floats


def held_out(patterns: Patterns, group: Ints, fold: Ints) -> Hits:
    """`group` labels each vote, and `fold` each group. A fold is predicted by models trained on all the others."""
    is_decisive = patterns.votes.outcome <= B_WINS
    counts = patterns.counts_by(2 * group + is_decisive, 2 * len(fold)).reshape(len(fold), 2, -1, 2)
    right = np.zeros((3, len(fold), 2))
    for tested in (fold == number for number in np.unique(fold[fold != NEVER])):
        trained = counts[~tested].sum(axis=(0, 1))
        chances = (
            boosted_chance(boost(patterns.answers, trained), patterns.answers),
            logistic(patterns.answers, trained).chance(patterns.answers),
            np.full(len(trained), trained[:, 1].sum() / trained.sum()),
        )
        for model, chance in enumerate(chances):
            right[model, tested] = np.where(chance >= 0.5, counts[tested, ..., 1], counts[tested, ..., 0]).sum(axis=2)
    sides, (trees, linear, majority) = counts.sum(axis=(2, 3)), right.sum(axis=2)
    return Hits(sides.sum(axis=1), trees, linear, majority, sides[:, 1], right[0, :, 1])


def sentence_folds(patterns: Patterns) -> tuple[Ints, str]:
    """Each vote's fold and what the folds keep whole: sentences, or votes where too few sentences are named."""
    sentence = patterns.votes.sentence
    named = np.bincount(sentence) > 0
    by_vote = np.arange(len(sentence)) % SENTENCE_FOLDS
    if named[1:].sum() < SENTENCE_FOLDS:
        return by_vote, "vote"
    return np.where(sentence > 0, np.cumsum(named).take(sentence) % SENTENCE_FOLDS, by_vote), "sentence"
