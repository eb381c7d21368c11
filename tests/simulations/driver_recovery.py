"""Whether the drivers find planted axis weights. Run: uv run python benchmarks/driver_recovery.py"""

import numpy as np

from voicerank.analytics.arrays import sigmoid
from voicerank.analytics.drivers.explanation import Explanation
from voicerank.analytics.drivers.patterns import collapse
from voicerank.analytics.pairwise.votes import A_WINS, AXES, B_WINS, BOTH_BAD, BOTH_GOOD, Votes

WEIGHTS = np.array([1.4, 2.2, 0.8, 1.1, 0.4, 0.0])
LANGUAGES = 10


def outcome_of(good):
    """From whether each of the two sides was good."""
    return np.array([BOTH_BAD, B_WINS, A_WINS, BOTH_GOOD])[2 * good[0] + good[1]]


def planted(votes, generator, spread=0.0):
    """Votes whose sides are liked by the logistic model `WEIGHTS`, each axis's verdicts, and the best accuracy.

    With `spread`, each rater has weights of their own and each sentence makes some axes harder.
    """
    rater, sentence = (generator.integers(1, max(votes // each, 10) + 1, votes) for each in (40, 10))
    harder, own = (generator.normal(0, spread, (codes.max() + 1, len(AXES)))[codes] for codes in (sentence, rater))
    good = generator.random((2, votes, len(AXES))) < sigmoid(harder)
    chance = sigmoid(((good - 0.5) * (WEIGHTS + own)).sum(axis=2) + 0.3)
    liked, a = generator.random(chance.shape) < chance, generator.integers(0, 2, votes)
    verdicts = {axis: outcome_of(good[..., index]) for index, axis in enumerate(AXES)}
    best = float(np.maximum(chance, 1 - chance).mean())
    return Votes(("A", "B"), a, 1 - a, outcome_of(liked), rater, sentence), verdicts, best


def coverage(votes, studies, seed=0):
    """For each axis, the share of intervals that hold the value of a very large study: of SHAP, and of the effect."""
    generator = np.random.default_rng(seed)

    def explained(size):
        found = Explanation(collapse(*planted(size, generator, spread=0.5)[:2]))
        return found.importance, found.effect

    truth = explained(100 * votes)
    held = [
        [abs(found.value - true.value) <= found.margin for found, true in zip(explained(votes), truth, strict=True)]
        for _ in range(studies)
    ]
    return np.mean(held, axis=0)
