"""Both sides of each vote as yes-or-no answers, collapsed to the few patterns that occur."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints, numbered, sum_by
from voicerank.analytics.pairwise.axes import GOOD
from voicerank.analytics.pairwise.votes import TIE, Votes

_ANSWERS = np.array([0.0, 1.0, np.nan])
_DIGIT = np.nan_to_num(GOOD, nan=2).astype(np.int64)
_COUNTED_DIRECTLY = 100_000


@dataclass(frozen=True, eq=False)
class Patterns:
    axes: tuple[str, ...]
    answers: Floats
    """By pattern and axis: 1 where the side was better or both were good, 0 where not, NaN where not said."""
    votes: Votes
    cell: Ints
    """By side and vote: twice its pattern, plus 1 if it was preferred overall or both were good."""

    def counts(self, rows: Bools | None = None) -> Floats:
        """Sides by pattern, and by whether they were liked."""
        cell = self.cell if rows is None else self.cell.compress(rows, axis=1)
        return sum_by(cell.ravel(), None, 2 * len(self.answers)).reshape(-1, 2)

    def counts_by(self, label: Ints, labels: int) -> Floats:
        """The `counts` for each label of the votes."""
        size = 2 * len(self.answers)
        return sum_by((self.cell + label * size).ravel(), None, labels * size).reshape(labels, -1, 2)

    def take(self, rows: Bools) -> "Patterns":
        return replace(self, votes=self.votes.take(rows), cell=self.cell.compress(rows, axis=1))


def usable(votes: Votes, verdicts: Mapping[str, Ints]) -> Bools:
    """The votes that say yes or no overall and on some axis. An axis that was not judged is given as a plain tie."""
    return (votes.outcome != TIE) & np.any([verdict != TIE for verdict in verdicts.values()], axis=0)


def collapse(votes: Votes, verdicts: Mapping[str, Ints]) -> Patterns:
    """From `usable` votes and each axis's outcomes. An axis that never says yes or no is left out."""
    verdicts = {axis: verdict for axis, verdict in verdicts.items() if (verdict != TIE).any()}
    code: Ints = np.zeros((2, len(votes)), dtype=np.int64)
    size = 1
    for verdict in verdicts.values():
        if size > _COUNTED_DIRECTLY:
            code, size = _renumbered(code)
        code *= len(_ANSWERS)
        code += _DIGIT.take(verdict, axis=1)
        size *= len(_ANSWERS)
    code, size = _renumbered(code)
    example = np.empty(size, dtype=np.intp)
    example[code.ravel()] = np.arange(code.size)
    side, vote = np.divmod(example, len(votes))
    answers = np.column_stack([GOOD[side, verdict[vote]] for verdict in verdicts.values()])
    return Patterns(tuple(verdicts), answers, votes, 2 * code + _DIGIT.take(votes.outcome, axis=1))


def _renumbered(code: Ints) -> tuple[Ints, int]:
    distinct, place = numbered(code.ravel())
    return place.reshape(code.shape), len(distinct)
