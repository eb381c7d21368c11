"""Sums of scores within raters, sentences and their crossings: the middle of a sandwich estimator."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints, sum_by

MANY = 200
"""From this many clusters on, Student's t is within 1% of the normal and they are not counted exactly."""
_LARGE_TABLE = 1_000_000


@dataclass(frozen=True, eq=False)
class Scores:
    """Each observation's gradient, as terms: term k adds `values[k][i]` to parameter `indexes[k][i]`.

    A vote has two terms (+residual for system A, −residual for B); a rating has one.
    """

    indexes: Sequence[Ints]
    values: Sequence[Floats]
    size: int

    def take(self, rows: Bools | Ints) -> "Scores":
        return Scores([index[rows] for index in self.indexes], [v[rows] for v in self.values], self.size)

    def counts(self) -> Floats:
        """The observations behind each parameter."""
        total: Floats = np.sum([sum_by(index, None, self.size) for index in self.indexes], axis=0)
        return total

    def own_products(self) -> Floats:
        """The sum of each observation's outer product with itself."""
        total = np.zeros((self.size, self.size))
        for first, second in combinations_with_replacement(range(len(self.indexes)), 2):
            cell = self.indexes[first].astype(np.intp) * self.size + self.indexes[second]
            products = sum_by(cell, self.values[first] * self.values[second], total.size).reshape(total.shape)
            total += products if first == second else products + products.T
        return total


@dataclass(frozen=True, eq=False)
class Clustering:
    products: Floats
    """The sum of each cluster's outer product with itself."""
    named: int
    """How many clusters the data names."""
    effective: Floats
    """For each parameter, Kish's effective number of clusters; infinite when all have `MANY`."""


def cluster(scores: Scores, codes: Ints, own: Floats, counts: Floats) -> Clustering:
    """Cluster by `codes`, in which 0 marks an observation that is a cluster of its own."""
    codes = codes.astype(np.intp, copy=False)
    sizes = np.bincount(codes, minlength=2)
    unnamed, sizes[0] = sizes[0], 0
    named, alone, shared = int(np.count_nonzero(sizes)), np.zeros_like(own), scores
    if unnamed or not _fits_densely(len(sizes), scores):
        repeated = sizes > 1
        rows = np.flatnonzero(repeated.take(codes))
        shared, codes = scores.take(rows), (np.cumsum(repeated) - 1).take(codes.take(rows))
        if len(rows) < len(scores.indexes[0]):
            alone = own - shared.own_products()
    products = alone + _products(_table(shared, codes, shared.values))
    if (counts[counts > 0] >= MANY * sizes.max()).all():
        return Clustering(products, named, np.full(scores.size, np.inf))
    table = _table(shared, codes, None)
    squares = (table * table).sum(axis=0, dtype=float) + counts - table.sum(axis=0, dtype=float)
    return Clustering(products, named, counts**2 / np.maximum(squares, 1))


def crossed_products(scores: Scores, rater: Ints, sentence: Ints, own: Floats) -> Floats:
    """The products when a cluster is one rater on one sentence."""
    rows, codes = _repeated_crossings(rater, sentence)
    shared = scores.take(rows)
    return own - shared.own_products() + _products(_table(shared, codes, shared.values))


def _repeated_crossings(rater: Ints, sentence: Ints) -> tuple[Ints, Ints]:
    """The rows that share both rater and sentence with another, and a code for each such crossing."""
    key = rater.astype(np.int64)
    key *= int(sentence.max()) + 1
    key += sentence
    bits = len(key).bit_length()
    if int(key.max()).bit_length() + bits < 63:
        # Sorting keys with their row numbers packed in is several times faster than an argsort.
        key <<= bits
        key |= np.arange(len(key))
        key.sort()
        order, key = key, key >> bits
    else:
        order = np.argsort(key)
        key = key[order]
    follows = np.concatenate([[False], key[1:] == key[:-1], [False]])
    places = np.flatnonzero(follows[:-1] | follows[1:])
    rows = order[places] & ((1 << bits) - 1)
    named = (rater[rows] > 0) & (sentence[rows] > 0)
    return rows[named], np.cumsum(~follows[places[named]]) - 1


def _fits_densely(clusters: int, scores: Scores) -> bool:
    return clusters * scores.size <= 8 * len(scores.indexes[0]) + 2_000_000


def _table(scores: Scores, codes: Ints, values: Sequence[Floats] | None) -> Any:
    """Clusters by parameters: the sums of `values`, or the counts. Sparse when most cells are empty."""
    clusters = int(codes.max(initial=0)) + 1
    if _fits_densely(clusters, scores):
        # A large table is bound by cache misses, which single precision halves at no cost that an interval shows.
        real = np.float32 if clusters * scores.size > _LARGE_TABLE else np.float64
        table, start = np.zeros(clusters * scores.size, dtype=real), codes * scores.size
        for term, index in enumerate(scores.indexes):
            np.add.at(table, start + index, real(1) if values is None else values[term].astype(real, copy=False))
        return table.reshape(clusters, scores.size)
    from scipy.sparse import csr_array

    cells = np.tile(codes, len(scores.indexes)), np.concatenate(scores.indexes)
    entries = np.ones(len(cells[0])) if values is None else np.concatenate(values)
    return csr_array((entries, cells), shape=(clusters, scores.size))


def _products(table: Any) -> Floats:
    products = table.T @ table
    return np.asarray(products if isinstance(products, np.ndarray) else products.toarray(), dtype=np.float64)
