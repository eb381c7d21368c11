"""Which axes go with being preferred: SHAP values of boosted trees, and their intervals.

Trees have no standard errors. So each vote's influence on a quantity is taken to first order: through the mix of
patterns, and through a logistic step from the trees' predictions. Those influences go to the one interval routine.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from voicerank.analytics.arrays import Bools, Floats
from voicerank.analytics.drivers.models import boost, boosted_chance, logistic, shap_values, terms
from voicerank.analytics.drivers.patterns import Patterns
from voicerank.analytics.inference.clusters import Gradients
from voicerank.analytics.inference.student import joint_level
from voicerank.analytics.inference.uncertainty import Uncertainty, estimate
from voicerank.analytics.pairwise.sandwich import USUAL_SHIFT

if TYPE_CHECKING:
    import xgboost

_FEW_CLIPS = 10


@dataclass(frozen=True, eq=False)
class Estimates:
    """One for each axis, with half the width of its 95% interval."""

    value: Floats
    margin: Floats
    uncertainty: Uncertainty

    @property
    def is_clear(self) -> Bools:
        """Whether each is apart from zero, allowing for the number of axes."""
        return np.abs(self.value) > self.uncertainty.of_parameters().margin(joint_level(len(self.value))) + 1e-9


class Explanation:
    """The trees fitted to these patterns. An axis is averaged over the sides on which it was judged."""

    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns
        self._counts = patterns.counts()
        self.model: xgboost.Booster = boost(patterns.answers, self._counts)
        self.shap = shap_values(self.model, patterns.answers)
        judged = ~np.isnan(patterns.answers)
        self._per_side = judged / np.maximum(self._counts.sum(axis=1) @ judged, 1)
        self._logistic = logistic(patterns.answers, self._counts)

    @cached_property
    def importance(self) -> Estimates:
        """The mean absolute SHAP value, in log-odds."""
        size, yes = np.abs(self.shap), np.nan_to_num(self.patterns.answers)
        value, axes = self._mean(size), yes.shape[1]
        # More sides of a pattern also move the average that SHAP values are measured from.
        mix = size - value - self._mean(np.sign(self.shap)) * (self.shap - self._mean(self.shap))
        slope = np.sign(self._logistic.weights[:axes]) * self._mean(np.abs(yes - self._mean(yes)))
        return self._estimates(value, self._summed(self._weight_steps[..., :axes] * slope + self._of_mix(mix)))

    @cached_property
    def effect(self) -> Estimates:
        """The mean change in the predicted chance when the axis turns from no to yes. NaN if it never varies."""
        answers, share = self.patterns.answers, self._per_side * self._counts.sum(axis=1, keepdims=True)
        change, slopes = np.zeros_like(answers), np.zeros((answers.shape[1], len(self._logistic.weights)))
        for axis in range(answers.shape[1]):
            for answer, sign in ((1, 1), (0, -1)):
                turned = answers.copy()
                turned[:, axis] = answer
                chance = boosted_chance(self.model, turned)
                change[:, axis] += sign * chance
                slopes[axis] += sign * (share[:, axis] * chance * (1 - chance)) @ terms(turned)
        value = self._mean(change)
        varies = (self._mean(1.0 * (answers == 0)) > 0) & (self._mean(1.0 * (answers == 1)) > 0)
        influence = self._weight_steps @ slopes.T + self._of_mix(change - value)
        return self._estimates(np.where(varies, value, np.nan), self._summed(influence))

    @property
    def twins(self) -> Bools:
        """Whether two axes are answered alike on all but a few clips. The trees then credit whichever comes first."""
        coded, clips = np.nan_to_num(self.patterns.answers, nan=-1), self._counts.sum(axis=1)
        differing = np.tensordot(clips, coded[:, :, None] != coded[:, None, :], 1)
        return differing < _FEW_CLIPS

    def gains(self, system: int) -> Estimates:
        """The system's SHAP value minus its opponent's, in log-odds, averaged over the system's votes."""
        votes, axes = self.patterns.votes, len(self.patterns.axes)
        side = 1.0 * (votes.a == system) - (votes.b == system)
        rows = np.flatnonzero(side)
        first, second = self.patterns.cell[:, rows] // 2

        def lead(by_pattern: Floats) -> Floats:
            return (by_pattern.take(first, axis=0) - by_pattern.take(second, axis=0)) * side[rows, None]

        gain = lead(self.shap)
        slope = lead(np.nan_to_num(self.patterns.answers)).mean(axis=0)
        influence = self._summed(self._weight_steps[..., :axes] * slope)
        influence[:, rows] += (gain - gain.mean(axis=0)).T / len(rows)
        return self._estimates(gain.mean(axis=0), influence)

    @cached_property
    def _weight_steps(self) -> Floats:
        """By pattern, liked and term: how one such side moves the logistic weights."""
        answers = self.patterns.answers
        residual = np.array([0, 1]) - boosted_chance(self.model, answers)[:, None]
        return residual[..., None] * (terms(answers) @ self._logistic.bread)[:, None]

    def _mean(self, by_pattern: Floats) -> Floats:
        return self._counts.sum(axis=1) @ (self._per_side * by_pattern)

    def _of_mix(self, deviation: Floats) -> Floats:
        influence: Floats = deviation * self._per_side
        return influence[:, None]

    def _summed(self, by_cell: Floats) -> Floats:
        """By axis and vote: the sum over the vote's two sides."""
        flat = np.ascontiguousarray(by_cell.reshape(-1, by_cell.shape[-1]).T)
        return flat.take(self.patterns.cell[0], axis=1) + flat.take(self.patterns.cell[1], axis=1)

    def _estimates(self, value: Floats, influence: Floats) -> Estimates:
        votes, size = self.patterns.votes, len(value)
        uncertainty = estimate(
            Gradients([np.broadcast_to(axis, len(votes)) for axis in range(size)], list(influence), size),
            np.eye(size),
            {"rater": votes.rater, "sentence": votes.sentence},
            usual_shift=USUAL_SHIFT,
            own=influence @ influence.T,
            counts=np.full(size, float(len(votes))),
        )
        return Estimates(value, uncertainty.of_parameters().margin(), uncertainty)
