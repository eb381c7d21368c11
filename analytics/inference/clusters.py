"""The meat of a sandwich estimator: outer products of the gradients, summed within raters, sentences or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import scipy

from voicerank.analytics.arrays import Bools, Floats, Ints, sum_by

MANY = 200
"""From this many clusters on, Student's t is within 1% of the normal and they are not counted exactly."""
_BUCKET_BITS = 18
_STRETCH = 131_072


@dataclass(frozen=True, eq=False)
class Gradients:
    """Each observation's gradient, as terms: term k adds `values[k][i]` to parameter `indexes[k][i]`.

    A vote has two terms (+residual for system A, −residual for B); a rating has one.
    """

    indexes: Sequence[Ints]
    values: Sequence[Floats]
    size: int

    def take(self, rows: Bools | Ints) -> "Gradients":
        return Gradients([index[rows] for index in self.indexes], [v[rows] for v in self.values], self.size)

    def counts(self) -> Floats:
        """The observations behind each parameter."""
        return np.sum([sum_by(index, None, self.size) for index in self.indexes], axis=0)

    def own_meat(self) -> Floats:
        """The sum of each observation's outer product with itself."""
        total = np.zeros((self.size, self.size))
        for first, second in combinations_with_replacement(range(len(self.indexes)), 2):
            cell = self.indexes[first].astype(np.intp) * self.size + self.indexes[second]
            meat = sum_by(cell, self.values[first] * self.values[second], total.size).reshape(total.shape)
            total += meat if first == second else meat + meat.T
        return total


@dataclass(frozen=True, eq=False)
class Clustering:
    meat: Floats
    """The sum of each cluster's outer product with itself."""
    named: int
    """How many clusters the data names."""
    effective: Floats
    """For each parameter, Kish's effective number of clusters; infinite when all have `MANY`."""


def cluster(gradients: Gradients, codes: Ints, own: Floats, counts: Floats) -> Clustering:
    """Cluster by `codes`, in which 0 marks an observation that is a cluster of its own."""
    sizes = np.bincount(codes, minlength=2)
    unnamed, sizes[0] = sizes[0], 0
    named, alone, shared = int(np.count_nonzero(sizes)), np.zeros_like(own), gradients
    # A small slice of a large study uses few of its codes.
    if unnamed or len(sizes) > len(codes) or not _fits_densely(len(sizes), gradients):
        repeated = sizes > 1
        rows = np.flatnonzero(repeated.take(codes))
        shared, codes = gradients.take(rows), (np.cumsum(repeated) - 1).take(codes.take(rows))
        if len(rows) < len(gradients.indexes[0]):
            alone = own - shared.own_meat()
    meat = alone + _meat(_table(shared, codes, shared.values))
    if (counts[counts > 0] >= MANY * int(sizes.max())).all():
        return Clustering(meat, named, np.full(gradients.size, np.inf))
    table = _table(shared, codes, None)
    squares = counts + np.ones(table.shape[0]) @ (table * table - table)
    return Clustering(meat, named, counts**2 / np.maximum(squares, 1))


def crossed_meat(gradients: Gradients, rater: Ints, sentence: Ints, own: Floats) -> Floats:
    """The meat when a cluster is one rater on one sentence."""
    rows, codes = _repeated_crossings(rater, sentence)
    shared = gradients.take(rows)
    return own - shared.own_meat() + _meat(_table(shared, codes, shared.values))


def _repeated_crossings(rater: Ints, sentence: Ints) -> tuple[Ints, Ints]:
    """The rows that share both rater and sentence with another, and a code for each such crossing."""
    # Few rows do, as a rule. Sorting short keys, which may collide, and without their rows, narrows the search.
    short = rater.astype(np.uint32) * np.uint32(int(sentence.max()) + 1) + sentence.astype(np.uint32)
    ordered = np.sort(short)
    suspected = np.zeros(1 << _BUCKET_BITS, dtype=bool)
    suspected[_bucket(ordered[1:][ordered[1:] == ordered[:-1]])] = True
    rows = np.flatnonzero(suspected.take(_bucket(short)))
    rows = rows[(rater[rows] > 0) & (sentence[rows] > 0)]
    key = rater[rows].astype(np.int64) * (int(sentence.max()) + 1) + sentence[rows]
    order = np.argsort(key)
    follows = np.concatenate([[False], np.diff(key[order]) == 0, [False]])[: len(rows) + 1]
    places = np.flatnonzero(follows[:-1] | follows[1:])
    return rows[order[places]], np.cumsum(~follows[places]) - 1


def _bucket(keys: Ints) -> Ints:
    return (keys & np.uint32((1 << _BUCKET_BITS) - 1)).astype(np.intp)


def _fits_densely(clusters: int, gradients: Gradients) -> bool:
    return clusters * gradients.size <= 8 * len(gradients.indexes[0]) + 2_000_000


def _table(gradients: Gradients, codes: Ints, values: Sequence[Floats] | None) -> Any:
    """Clusters by parameters: the sums of `values`, or the counts. Sparse when most cells are empty."""
    clusters = int(codes.max(initial=0)) + 1
    if _fits_densely(clusters, gradients):
        # Into one table, a stretch at a time: in a new process, fresh memory costs more than the sums do.
        table = np.zeros(clusters * gradients.size)
        for rows in (slice(first, first + _STRETCH) for first in range(0, len(codes), _STRETCH)):
            start = np.multiply(codes[rows], gradients.size, dtype=np.intp)
            for term, index in enumerate(gradients.indexes):
                np.add.at(table, start + index[rows], 1.0 if values is None else values[term][rows])
        return table.reshape(clusters, gradients.size)

    cells = np.tile(codes, len(gradients.indexes)), np.concatenate(gradients.indexes)
    entries = np.ones(len(cells[0])) if values is None else np.concatenate(values)
    return scipy.sparse.csr_array((entries, cells), shape=(clusters, gradients.size))


def _meat(table: Any) -> Floats:
    meat = table.T @ table
    return meat if isinstance(meat, np.ndarray) else meat.toarray()
