"""Where the names go on a scatter plot, so that none covers another name or a point."""

from collections.abc import Mapping, Sequence

import numpy as np

from voicerank.analytics.arrays import Floats

SIDES = {
    "upper left": (-7, -11),
    "upper right": (7, -11),
    "high left": (-3, -24),
    "high right": (3, -24),
    "lower right": (7, 11),
    "lower left": (-7, 11),
    "right": (9, 0),
    "left": (-9, 0),
    "low right": (3, 24),
    "low left": (-3, 24),
}
"""From a point to the near end of its name, in pixels."""
_LETTER, _LINE, _RADIUS = 7, 12, 4


def place_labels(
    names: Sequence[str], spots: Floats, size: tuple[int, int], wishes: Mapping[int, str], line: float | None = None
) -> list[str | None]:
    """Each name's side, or None where it has no room. `wishes` has the side that each tries first, in turn.

    `spots` has each point's share of the width from the left and of the height from the top. `line` is
    the place of an upright guide, likewise.
    """
    points = spots * size
    taken = np.hstack([points - _RADIUS, points + _RADIUS])
    if line is not None:
        taken = np.vstack([taken, [line * size[0] - 1, 0, line * size[0] + 1, size[1]]])
    sides: list[str | None] = [None] * len(names)
    for index, wish in wishes.items():
        width = _LETTER * len(names[index])
        for side in (wish, *SIDES):
            offset = SIDES[side]
            x, y = points[index] + offset
            left = x if offset[0] > 0 else x - width
            box = np.array([left, y - _LINE / 2, left + width, y + _LINE / 2])
            overlaps = (box[:2] < taken[:, 2:]).all(axis=1) & (box[2:] > taken[:, :2]).all(axis=1)
            if left >= 0 and box[2] <= size[0] and not overlaps.any():
                sides[index], taken = side, np.vstack([taken, box])
                break
    return sides
