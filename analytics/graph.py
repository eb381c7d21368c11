"""Which systems a chain of votes connects."""

import numpy as np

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
    """A label from 0 for each strongly connected component.

    SciPy's csgraph does this too, but importing it takes longer than a whole leaderboard command.
    """
    label = np.full(len(edges), -1)
    while (open_nodes := np.flatnonzero(label < 0)).size:
        remaining = edges if len(open_nodes) == len(edges) else edges[np.ix_(open_nodes, open_nodes)]
        label[open_nodes[mutually_reachable(remaining, 0)]] = label.max() + 1
    return label


def same(label: Ints) -> Bools:
    """Whether each two nodes share a label."""
    shared: Bools = label[:, None] == label[None, :]
    return shared
