"""One system's losses against those that the ratings predict, and whether they differ between sets of its votes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, numbered, sum_by
from voicerank.analytics.inference.clusters import Gradients
from voicerank.analytics.inference.student import p_value
from voicerank.analytics.inference.uncertainty import Uncertainty, estimate
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.sandwich import USUAL_SHIFT
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, dispersion, points

FEWEST_VOTES = 5
"""Fewer than this on either side of a contrast are not tested."""
MOST_AT_ONCE = 100
"""The covariance of this many sets is still quick to work with."""
_PER_LOG_ODDS = 0.25


@dataclass(frozen=True, eq=False)
class Losses:
    """One entry for each of a system's votes. A tie is half a loss."""

    rows: Ints
    """Which of all the votes these are."""
    votes: Votes
    lost: Floats
    expected: Floats

    @property
    def sampling_variance(self) -> Floats:
        """The variance of each vote's loss under the model."""
        return dispersion(self.lost, self.expected) * self.expected * (1 - self.expected)

    def uncertainty(self, group: Ints) -> Uncertainty:
        """The uncertainty of the excess losses per vote in each group. The groups are numbered from 0 without gaps."""
        counts, beyond = sum_by(group, None, 0), self.lost - self.expected
        gradients = Gradients([group], [beyond - (sum_by(group, beyond, 0) / counts).take(group)], len(counts))
        own = gradients.own_meat()
        # A few votes that all went one way show no spread, so the variance is at least the model's.
        unseen = np.maximum(sum_by(group, self.sampling_variance, 0) - np.diagonal(own), 0)
        return estimate(
            gradients,
            np.diag(1 / counts),
            {"rater": self.votes.rater, "sentence": self.votes.sentence},
            usual_shift={unit: shift * _PER_LOG_ODDS for unit, shift in USUAL_SHIFT.items()},
            assumed=np.diag(unseen / counts**2),
            own=own,
            counts=counts,
        )


def losses_of(votes: Votes, system: str) -> Losses:
    """The losses of one system that has votes. The expected losses come from the fit to all the votes."""
    votes = votes.without_absent_systems()
    index = votes.systems.index(system)
    return _losses(votes, index, np.flatnonzero((votes.a == index) | (votes.b == index)), _win_chance(votes))


def losses_of_each(votes: Votes) -> Iterator[tuple[str, Losses]]:
    """The losses of every system in turn, from one fit."""
    votes = votes.without_absent_systems()
    chance, sides = _win_chance(votes), np.concatenate([votes.a, votes.b]).astype(np.int16)
    by_system = np.split(np.argsort(sides, kind="stable") % len(votes), np.cumsum(np.bincount(sides))[:-1])
    for index, rows in enumerate(by_system):
        yield votes.systems[index], _losses(votes, index, rows, chance)


def departures(losses: Losses, group: Ints) -> tuple[Ints, Floats, Floats]:
    """The groups that can be tested against the system's other votes, with their `contrasts`."""
    counts = np.bincount(group)
    tested = np.flatnonzero(np.minimum(counts, len(group) - counts) >= FEWEST_VOTES)
    found = [np.empty((2, 0))]
    for start in range(0, len(tested), MOST_AT_ONCE):
        batch = tested[start : start + MOST_AT_ONCE]
        code = np.full(len(counts), len(batch))
        code[batch] = np.arange(len(batch))
        present, lumped = numbered(code.take(group))
        found.append(np.array(contrasts(losses, lumped, 2 * np.eye(len(batch), len(present)) - 1)))
    difference, p_values = np.concatenate(found, axis=1)
    return tested, difference, p_values


def contrasts(losses: Losses, group: Ints, signs: Floats) -> tuple[Floats, Floats]:
    """For each row of `signs`: the excess losses per vote in the positive groups minus the negative, and its p-value.

    The size of a sign weighs the group's votes. It is a score test that allows for raters and sentences, with
    Satterthwaite's degrees of freedom.
    """
    counts, lost, expected = (sum_by(group, values, 0) for values in (None, losses.lost, losses.expected))
    sides = [side / (side @ counts)[:, None] for side in (signs.clip(0), (-signs).clip(0))]
    weights, uncertainty = (sides[0] - sides[1]) * counts, losses.uncertainty(group)
    difference, each = weights @ ((lost - expected) / counts), uncertainty.of_parameters()
    variance = uncertainty.of_quantities(weights, signs != 0).error ** 2
    variance = variance * np.maximum(*(skew_allowance(side @ lost, side @ expected) for side in sides))
    estimated = (weights**2 * each.measured) ** 2 @ (1 / each.degrees)
    degrees = (weights**2 @ each.error**2) ** 2 / np.maximum(estimated, 1e-100)
    # The same few raters may come back in every group.
    clusters = min((uncertainty.named[unit] for unit in _always_named(losses, uncertainty)), default=np.inf)
    return difference, p_value(difference / np.sqrt(np.maximum(variance, 1e-30)), np.clip(degrees, 1, clusters - 1))


def skew_allowance(observed: Floats, expected: Floats) -> Floats:
    """The factor on a share's variance that keeps a normal test from overrating a few unlikely results.

    It is Pearson's statistic over the likelihood ratio's, where that is above 1.
    """
    observed, expected = observed.clip(1e-12, 1 - 1e-12), expected.clip(1e-12, 1 - 1e-12)
    deviance = 2 * (observed * np.log(observed / expected) + (1 - observed) * np.log((1 - observed) / (1 - expected)))
    allowance: Floats = (observed - expected) ** 2 / (expected * (1 - expected)) / np.maximum(deviance, 1e-12)
    return allowance.clip(1, None)


def _always_named(losses: Losses, uncertainty: Uncertainty) -> list[str]:
    return [unit for unit in uncertainty.by_unit if getattr(losses.votes, unit).all()]


def _win_chance(votes: Votes) -> Floats:
    return bradley_terry.fit(points(votes.tally())).win_chance


def _losses(votes: Votes, system: int, rows: Ints, chance: Floats) -> Losses:
    votes = votes.take(rows)
    is_a, score = votes.a == system, SCORE_OF_A.take(votes.outcome)
    return Losses(rows, votes, np.where(is_a, 1 - score, score), chance[np.where(is_a, votes.b, votes.a), system])
