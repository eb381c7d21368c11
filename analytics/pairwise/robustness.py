"""What becomes of a board under another method, or without some of its votes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools
from voicerank.analytics.graph import same
from voicerank.analytics.inference.correlation import ahead, spearman
from voicerank.analytics.pairwise.leaderboard import Board


@dataclass(frozen=True, eq=False)
class Shift:
    spearman: float | None
    """Within the largest group."""
    largest_change: float | None
    """In points, once both boards are centred on the same systems, and another model is scaled to the same spread."""
    swapped: tuple[tuple[str, str], ...]
    """Pairs that change places, each in its earlier order."""
    overturned: tuple[tuple[str, str], ...]
    """Those of them whose order was clear on either board."""
    unsettled: int
    """Pairs that were clearly apart and no longer are."""
    lost: tuple[str, ...]
    """Systems left with no vote."""

    @property
    def survives(self) -> bool:
        return not self.overturned and not self.lost


def shift(before: Board, after: Board) -> Shift:
    """`after` rates some or all of the systems of `before`."""
    place = {name: index for index, name in enumerate(after.systems)}
    old = np.array([index for index in before.order if before.systems[index] in place])
    names = [before.systems[index] for index in old]
    new = np.array([place[name] for name in names])
    was, now = before.rating[old], after.rating[new]
    swapped = ahead(was) & ahead(now).T & same(after.group[new])
    clear_before, clear_after = before.clearly_above[np.ix_(old, old)], after.clearly_above[np.ix_(new, new)]
    overturned = swapped & (clear_before | clear_after.T)
    main = after.group[new] == 1
    ranked = main & ~before.provisional[old] & ~after.provisional[new]
    if after.settings.model != before.settings.model and ranked.any() and (spread := now[ranked].std()) > 1e-6:
        now = now * was[ranked].std() / spread
    change = (now - was)[ranked]

    def named(pairs: Bools) -> tuple[tuple[str, str], ...]:
        return tuple((names[above], names[below]) for above, below in np.argwhere(pairs))

    return Shift(
        spearman(was[main], now[main]),
        float(np.abs(change - change.mean()).max()) if len(change) > 1 else None,
        named(swapped),
        named(overturned),
        unsettled=int((clear_before & ~clear_after & ~swapped).sum()),
        lost=tuple(name for name in before.systems if name not in place),
    )


def placed(board: Board) -> pl.DataFrame:
    """The board's table with each system's `place` in its group."""
    return board.table().with_columns(place=board.place[board.order])
