"""Dynamic time warping, with an end that may be left open."""

import numpy as np

from voicerank.analytics.arrays import Floats, Ints

_DIAGONAL, _DOWN, _ACROSS = range(3)


def warp(cost: Floats, ends_meet: bool = True) -> tuple[Ints, Ints]:
    """The rows and columns of the cheapest path from the first cell to the last row; to its last cell if `ends_meet`.

    A diagonal step counts twice, so that all paths to a cell have one length and their costs compare.
    """
    steps = np.full(cost.shape, _ACROSS, dtype=np.int8)
    total = np.cumsum(cost[0])
    for row in range(1, len(cost)):
        here = cost[row]
        diagonal, down = np.append(np.inf, total[:-1] + 2 * here[1:]), total + here
        # With the row's running cost taken off, the best cell to come across from is a running minimum.
        running = np.cumsum(here)
        entering = np.minimum(diagonal, down) - running
        best = np.minimum.accumulate(entering)
        steps[row] = np.where(best < entering, _ACROSS, np.where(diagonal <= down, _DIAGONAL, _DOWN))
        total = np.maximum(best + running, 0)
    per_step = total / (len(cost) + np.arange(len(total)))
    path = [(len(cost) - 1, len(total) - 1 if ends_meet else int(np.argmin(per_step)))]
    while path[-1] != (0, 0):
        row, column = path[-1]
        step = int(steps[row, column])
        path.append((row - (step != _ACROSS), column - (step != _DOWN)))
    rows, columns = np.array(path[::-1]).T
    return rows, columns
