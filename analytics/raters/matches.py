"""How often two votes on the same clips give the same answer."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, crossed, numbered, sum_by
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes


@dataclass(frozen=True)
class Matches:
    """The agreement of every two votes that different raters cast on the same sentence and pair of systems."""

    couples: int
    share: float
    """That gave the same answer: one system, the other, or a tie of any kind."""
    by_chance: float

    @property
    def kappa(self) -> float | None:
        """1 for full agreement, 0 for that of chance."""
        return (self.share - self.by_chance) / (1 - self.by_chance) if self.by_chance < 1 else None


def matches(first: Votes, second: Votes | None = None) -> Matches | None:
    """Between two sets of votes over the same systems, or within one. None when no clips were judged twice."""
    sets = [votes.take(votes.sentence > 0) for votes in (first, second) if votes is not None]
    clips, rater, answer = (np.concatenate(columns) for columns in zip(*map(_answers, sets), strict=True))
    clips, in_set = numbered(clips)[1], np.repeat(np.arange(len(sets)), list(map(len, sets)))

    def couples(group: Ints, counted: Floats | None = None) -> Floats:
        """By the first set's answer and the second's: the couples of votes within a group."""
        cells = (group * len(sets) + in_set) * 3 + answer
        counts = sum_by(cells, counted, (int(group.max(initial=0)) + 1) * len(sets) * 3).reshape(-1, len(sets), 3)
        return counts[:, 0].T @ counts[:, -1]

    table = couples(clips) - couples(crossed(clips, rater), 1.0 * (rater > 0))
    if second is None:
        # A vote that names no rater is still no second opinion on itself.
        table -= np.diag(np.bincount(answer[rater == 0], minlength=3))
    if not (total := table.sum()):
        return None
    # Which system of a pair is called the first is arbitrary, so by chance each wins half the decisive votes.
    ties = table[1].sum() / total, table[:, 1].sum() / total
    by_chance = ties[0] * ties[1] + (1 - ties[0]) * (1 - ties[1]) / 2
    return Matches(round(total / (2 if second is None else 1)), float(np.trace(table) / total), float(by_chance))


def _answers(votes: Votes) -> tuple[Ints, Ints, Ints]:
    """Each vote's sentence and pair as one key, its rater, and twice the score of the system with the lower code."""
    score, size = (2 * SCORE_OF_A).astype(np.intp).take(votes.outcome), len(votes.systems)
    pair = np.minimum(votes.a, votes.b).astype(np.int64) * size + np.maximum(votes.a, votes.b)
    return votes.sentence.astype(np.int64) * size**2 + pair, votes.rater, np.where(votes.a < votes.b, score, 2 - score)
