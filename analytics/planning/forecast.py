"""How much larger a study must be for its intervals to narrow to a target.

Growing the raters by a factor g, each voting as much as today's on the same sentences, divides the variance that
clustering by rater shows by g. What the sentences add to that stays: only new sentences shrink it, and vice versa.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.graph import same
from voicerank.analytics.inference.uncertainty import Spread, Uncertainty
from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.planning.power import POWER

MOST_GROWTH = 1e6


@dataclass(frozen=True, eq=False)
class Forecast:
    """The precision of some ratings or gaps as the study grows."""

    uncertainty: Uncertainty
    spread_of: Callable[[Uncertainty], Spread]
    precision_of: Callable[[Spread], Floats]

    def precision(self, units: Sequence[str] = (), growth: float = 1) -> float:
        """The widest margin or gap with `growth` times the votes and as many times each of these `units`."""
        now, staying = self._now, [unit for unit in self._now.by_unit if unit not in units]
        shrinks = np.maximum(now.independent, now.by_unit[units[0]]) if units else now.independent
        stays = now.measured - shrinks if staying else 0
        clusters = [(degrees + 1) * (1 if unit in staying else growth) for unit, degrees in self._degrees.items()]
        grown = replace(
            now,
            measured=stays + (now.measured - stays) / growth,
            assumed=now.assumed / growth,
            degrees=np.min(clusters or [(now.degrees + 1) * growth], axis=0) - 1,
        )
        return float(self.precision_of(grown).max())

    def growth_for(self, units: Sequence[str], target: float) -> float | None:
        """The least growth that reaches the target: 1 if it is reached, None if no growth of these units will do."""
        low, high = 1.0, MOST_GROWTH
        if self.precision() <= target:
            return low
        if self.precision(units, high) > target:
            return None
        while high / low > 1 + 1e-5:
            middle = (low * high) ** 0.5
            low, high = (low, middle) if self.precision(units, middle) <= target else (middle, high)
        return high

    @cached_property
    def _now(self) -> Spread:
        return self.spread_of(self.uncertainty)

    @cached_property
    def _degrees(self) -> dict[str, Floats]:
        return {
            unit: self.spread_of(replace(self.uncertainty, by_unit={unit: covariance}, crossed=None)).degrees
            for unit, covariance in self.uncertainty.by_unit.items()
        }


def margins(board: Board, systems: Ints) -> Forecast:
    """Forecast half the width of these systems' intervals."""
    return Forecast(board.uncertainty, Uncertainty.of_parameters, lambda spread: spread.margin()[systems])


def detectable_gaps(board: Board, systems: Ints) -> Forecast | None:
    """Forecast the gap between two of these systems that `POWER` of studies would detect. None without a pair."""
    first, second = (systems[side] for side in np.nonzero(np.triu(same(board.group[systems]), 1)))
    if not len(first):
        return None
    return Forecast(
        board.uncertainty,
        lambda uncertainty: uncertainty.of_gaps(first, second),
        lambda spread: spread.margin() + spread.margin(2 * POWER - 1),
    )
