"""Which systems a chain of votes connects."""

import numpy as np
import scipy

from voicerank.analytics.arrays import Bools, Ints


def reachable(edges: Bools, start: int) -> Bools:
    """The nodes that a directed path from `start` reaches. Leading axes are separate graphs."""
    reached = np.zeros(edges.shape[:-1], dtype=bool)
    reached[..., start] = True
    while not reached.all():
        grown = reached | (edges & reached[..., None]).any(axis=-2)
        if (grown == reached).all():
            break
        reached = grown
    return reached


def mutually_reachable(edges: Bools, start: int) -> Bools:
    return reachable(edges, start) & reachable(edges.swapaxes(-1, -2), start)


def components(edges: Bools) -> Ints:
    """A label from 0 for each strongly connected component, in the order of their first nodes."""
    # Most boards are one component, which spares a command the import of SciPy's graphs.
    if mutually_reachable(edges, 0).all():
        return np.zeros(len(edges), dtype=np.intp)

    _, first, label = np.unique(scipy.sparse.csgraph.connected_components(edges, connection="strong")[1], True, True)
    return np.argsort(np.argsort(first))[label]


def same(label: Ints) -> Bools:
    """Whether each two nodes share a label."""
    return label[:, None] == label[None, :]
