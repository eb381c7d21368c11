"""Smaller studies drawn from a larger one: some of its raters or sentences, and some of its systems."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy

from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, points

_DENSE_CELLS = 500_000


class Units:
    """Votes grouped by `codes`, in which 0 marks a vote that is a unit of its own."""

    def __init__(self, votes: Votes, codes: Ints) -> None:
        named = np.bincount(codes, minlength=1) > 0
        named[0] = False
        unnamed = codes == 0
        self.votes = votes
        self.unit: Ints = np.where(unnamed, named.sum() + np.cumsum(unnamed), np.cumsum(named).take(codes)) - 1
        self.count = int(named.sum() + unnamed.sum())

    @cached_property
    def scored_by_all(self) -> Floats:
        return points(self.votes.tally())

    def scored(self, chosen: Ints, systems: Ints) -> Floats:
        """For each row of units and row of systems: what each system scored against each other in their votes."""

        (draws, size), table = chosen.shape, self._scored_by_unit
        cells = (systems[:, :, None] * len(self.votes.systems) + systems[:, None, :]).reshape(draws, -1)
        if cells.size < table.shape[1]:
            # A few systems of a large board: only their pairs are worth summing.
            table, cells = table[:, cells.ravel()], np.arange(cells.size).reshape(cells.shape)
        picks = scipy.sparse.csr_array(
            (np.ones(chosen.size), chosen.ravel(), np.arange(draws + 1) * size), (draws, self.count)
        )
        summed = picks @ table
        dense: Floats = summed if isinstance(summed, np.ndarray) else summed.toarray()
        return np.take_along_axis(dense, cells, axis=1).reshape(draws, systems.shape[1], -1)

    def votes_of(self, chosen: Ints, systems: Ints) -> Votes:
        """The votes of these units among these systems, with the raters and sentences that they name."""
        order, starts = self._by_unit
        lengths = starts[chosen + 1] - starts[chosen]
        ends = np.cumsum(lengths)
        votes = order.take(np.repeat(starts[chosen] - ends + lengths, lengths) + np.arange(ends[-1]))
        if len(systems) == len(votes.systems):
            return votes
        kept = np.zeros(len(votes.systems), dtype=bool)
        kept[systems] = True
        return votes.take(kept.take(votes.a) & kept.take(votes.b))

    @cached_property
    def _by_unit(self) -> tuple[Votes, Ints]:
        starts = np.concatenate([[0], np.cumsum(np.bincount(self.unit))])
        return self.votes.take(np.argsort(self.unit, kind="stable")), starts

    @cached_property
    def _scored_by_unit(self) -> Any:

        size, score = len(self.votes.systems), SCORE_OF_A.take(self.votes.outcome)
        a, b = self.votes.a.astype(np.intp), self.votes.b.astype(np.intp)
        cells = np.tile(self.unit, 2), np.concatenate([a * size + b, b * size + a])
        table = scipy.sparse.csr_array((np.concatenate([score, 1 - score]), cells), shape=(self.count, size * size))
        return table.toarray() if self.count * size * size <= _DENSE_CELLS + 4 * table.nnz else table


def connected_subsets(votes: Votes, size: int, draws: int, generator: np.random.Generator) -> Ints:
    """A row of `size` systems for each draw. Each next system is a random one of those that met the ones so far."""
    if size == len(votes.systems):
        return np.tile(np.arange(size), (draws, 1))
    scored = points(votes.tally())
    met: Bools = (scored + scored.T) > 0
    chosen = np.zeros((draws, len(met)), dtype=bool)
    open_to = ~chosen
    for _ in range(size):
        chosen[np.arange(draws), np.where(open_to, generator.random(chosen.shape), -1).argmax(axis=1)] = True
        open_to = (chosen @ met) & ~chosen
    return np.nonzero(chosen)[1].reshape(draws, size)
