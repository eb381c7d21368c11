"""Scores corrected for each rater's bias and inconsistency.

The model is that of ITU-T P.913, 12.6: score = system + stratum + the rater's bias + noise of the rater's own
size. Crowd raters give few scores each, so here a bias is drawn toward 0, and an inconsistency toward the usual
one, by as much as the rater's scores leave it unknown. That is generalised least squares with a random intercept.
"""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats, crossed, sum_by
from voicerank.analytics.inference.clusters import cluster
from voicerank.analytics.inference.student import normal_multiplier, t_multiplier
from voicerank.analytics.ratings.scores import Ratings
from voicerank.errors import NoData

_USUAL_COUNTS_AS = 5
"""A rater's inconsistency is shrunk as if they had given this many further scores with the usual one."""
_MOST_ROUNDS = 30
_MOST_LOST = 0.3


@dataclass(frozen=True, eq=False)
class RaterModel:
    mos: Floats
    parameters: Floats
    """Of the ratings' `design`."""
    bias: Floats
    """By rater code, like `inconsistency`."""
    inconsistency: Floats
    weight: Floats
    """Of each score, like `residual`."""
    residual: Floats
    """Without the system and the bias, and enlarged by what fitting the bias and the weights took from it."""
    from_biases: Floats
    """The covariance that `mos` gains because the biases are estimates, and the raters a sample."""


def can_correct(ratings: Ratings) -> bool:
    return int(np.count_nonzero(np.bincount(ratings.rater)[1:] > 1)) > 1


def fit_raters(ratings: Ratings) -> RaterModel:
    if not can_correct(ratings):
        raise NoData("Correcting for raters needs at least two named raters who each gave more than one score.")
    rater, design = ratings.rater.astype(np.intp), ratings.design
    given = sum_by(rater, None, 0)
    given[0] = 0
    repeats, divisor = given > 1, np.maximum(given, 1)
    own_mean = sum_by(rater, ratings.score, 0) / divisor
    never_varies = repeats & (sum_by(rater, (ratings.score - own_mean[rater]) ** 2, 0) < 1e-12)
    parameters = design.solve(ratings.score)
    for _ in range(_MOST_ROUNDS):
        residual = ratings.score - design.fitted(parameters)
        offset = sum_by(rater, residual, 0) / divisor
        squares = sum_by(rater, (residual - offset[rater]) ** 2, 0) * repeats
        degrees = np.maximum(given - 1, 0)
        usual = max(squares.sum() / degrees.sum(), (1e-3 * ratings.span) ** 2)
        between = max(float(np.mean((offset**2 - usual / divisor)[repeats])), 0)
        variance = (squares + _USUAL_COUNTS_AS * usual) / (degrees + _USUAL_COUNTS_AS)
        inconsistency = np.sqrt(variance)
        variance[0] = usual + between
        # One score throughout looks consistent when the systems are close, but tells nothing about them.
        variance[never_varies & (given > _USUAL_COUNTS_AS)] = variance[given > 0].max()
        pull = between / (between * given + variance) * (given > 0)
        weight = 1 / variance[rater]
        shared, information = design.gradients(np.sqrt(pull / variance)[rater]), design.information(weight)
        absorbed = cluster(shared, rater, shared.own_meat(), shared.counts()).meat
        covariance = np.linalg.inv(information - absorbed)
        step = covariance @ design.totals(weight * (residual - (pull * given * offset)[rater]))
        parameters = parameters + step
        if np.abs(step).max() < 1e-5 * ratings.span:
            break
    residual = ratings.score - design.fitted(parameters)
    bias = pull * sum_by(rater, residual, 0)
    residual = residual - bias[rater]
    # A rater who disagrees about a system loses weight for it, which makes the fit look steadier than it is.
    cell, weighted = crossed(rater, ratings.system), weight * residual
    pulls = weighted * sum_by(cell, weighted, 0)[cell] * (repeats / (degrees + _USUAL_COUNTS_AS))[rater]
    lost = min(2 * pulls.sum() / np.diagonal(information - absorbed)[: design.systems].sum(), _MOST_LOST)
    few_raters = (t_multiplier(np.array([np.count_nonzero(given) - 1.0]))[0] / normal_multiplier()) ** 2
    return RaterModel(
        design.to_means @ parameters,
        parameters,
        bias,
        inconsistency,
        weight,
        residual / np.sqrt(1 - pull[rater]) / (1 - lost),
        few_raters * design.to_means @ (covariance - np.linalg.inv(information)) @ design.to_means.T,
    )
