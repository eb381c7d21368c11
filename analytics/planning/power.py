"""The further votes that would settle a comparison.

Independent votes detect an expected score p with 80% power when they number (z·s₀ + z′·s₁)² / (p − ½)², where s₀ and
s₁ are the standard deviations of one vote's score between equal systems and at p. That number is multiplied by the
design effect of raters and sentences, and the effective sample size of the present votes is taken off.
"""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from voicerank.analytics.arrays import sigmoid
from voicerank.analytics.inference.student import t_multiplier
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.comparison import Gap
from voicerank.analytics.pairwise.models import IS_TIE
from voicerank.analytics.pairwise.votes import Votes, points

POWER = 0.8
_SMALLEST_GAP = 1e-3
_TRUSTED_VOTES = 20
"""With this many direct votes, their share of ties counts as much as that of all the two systems' votes."""


@dataclass(frozen=True)
class FurtherVotes:
    votes: int
    """Further votes between the two systems."""
    newcomers: dict[str, int]
    """The new raters and sentences over which to spread them, for the design effect to stay as it is."""
    limiting: tuple[str, ...]
    """The units that are too few for any number of further votes on them to be enough."""


def further_votes(gap: Gap, votes: Votes, target: float | None = None) -> FurtherVotes | None:
    """To detect `target` points, by default the observed gap. None for a gap of zero, which nothing detects."""
    size = abs(gap.points if target is None else target)
    if size < _SMALLEST_GAP:
        return None
    spread, pair = gap.spread, [gap.first, gap.second]
    variance, independent = float(spread.error[0] ** 2), float(spread.independent[0])
    lone = [unit for unit, flags in gap.board.uncertainty.lone.items() if flags[pair].any()]
    unclustered = independent + (0 if lone else float(spread.assumed[0]))
    design_effect = variance / unclustered if unclustered > 1e-9 else 1.0
    degrees = float(spread.degrees[0]) if spread.by_unit else np.inf
    chance, ties, effective = (
        float(sigmoid(np.array(size / POINTS_PER_LOG_ODDS))),
        _tie_share(gap),
        _effective_votes(gap),
    )
    # More clusters bring Student's t down, which lowers the need in turn; damping makes this settle.
    growth = 1.0
    for _ in range(12):
        needed = design_effect * _independent_votes(chance, ties, (degrees + 1) * growth - 1)
        growth = sqrt(growth * max(needed / effective, 1))
    if needed <= effective:
        return FurtherVotes(0, {}, ())
    further = ceil(needed - effective - 1e-9)
    heard = np.isin(votes.a, pair) | np.isin(votes.b, pair)
    present = {unit: np.count_nonzero(np.bincount(getattr(votes, unit)[heard])[1:]) for unit in spread.by_unit}
    newcomers = {unit: min(further, ceil(count * further / effective)) for unit, count in present.items() if count}
    floors = {unit: max(float(found[0]) - independent, 0) for unit, found in spread.by_unit.items()}
    aim = variance * effective / needed
    limiting = [unit for unit, floor in floors.items() if floor >= aim or unit in lone]
    return FurtherVotes(further, newcomers, tuple(limiting or (floors if sum(floors.values()) >= aim else ())))


def _independent_votes(chance: float, ties: float, degrees: float) -> float:
    ties = min(ties, 2 * (1 - chance))
    significant, powered = (float(t_multiplier(np.array([degrees]), level)[0]) for level in (0.95, 2 * POWER - 1))
    if_equal, if_not = sqrt((1 - ties) / 4), sqrt(max(chance * (1 - chance) - ties / 4, 0))
    return (significant * if_equal + powered * if_not) ** 2 / (chance - 0.5) ** 2


def _tie_share(gap: Gap) -> float:
    tally, pair = gap.board.tally, [gap.first, gap.second]
    outcomes = tally[pair].sum(axis=(0, 1)) + tally[:, pair].sum(axis=(0, 1))
    usual = outcomes[IS_TIE].sum() / outcomes.sum()
    return float((gap.record[2] + _TRUSTED_VOTES * usual) / (sum(gap.record) + _TRUSTED_VOTES))


def _effective_votes(gap: Gap) -> float:
    """The number of direct votes that would tell as much as the present ones, those through other systems included."""
    board = gap.board
    covariance = sum(bradley_terry.bread_of(points(board.tally), board.fit), start=np.array(0.0))
    contrast = np.zeros(len(board.systems))
    contrast[[gap.first, gap.second]] = 1, -1
    by_information = 1 / float(contrast @ covariance @ contrast * max(gap.preference * (1 - gap.preference), 1e-9))
    # Between distant systems a direct vote tells little, which would make the others count for any number.
    return min(by_information, float(board.votes[[gap.first, gap.second]].min()))
