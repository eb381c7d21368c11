"""Fitting a tally under Bradley-Terry, Davidson's model of ties, or Thurstone's."""

from dataclasses import dataclass
from math import log

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, sum_by
from voicerank.analytics.graph import components, same
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.bradley_terry import PSEUDO_WINS, Fit
from voicerank.analytics.pairwise.links import LOGISTIC, Davidson, Thurstone
from voicerank.analytics.pairwise.votes import OUTCOMES, SCORE_OF_A, Votes, decisive, points

MODELS = ("bradley-terry", "davidson", "thurstone")
IS_TIE = SCORE_OF_A == 0.5


@dataclass(frozen=True)
class FittedDavidson(Davidson):
    """With ν at its maximum, so that it has an error of its own."""


def fit(tally: Floats, model: str, met: Bools | None = None) -> Fit:
    if model == "davidson" and tally[..., IS_TIE].any():
        return _davidson(tally, met)
    # Without ties, Davidson's model is Bradley and Terry's.
    return bradley_terry.fit(points(tally), met, Thurstone() if model == "thurstone" else LOGISTIC)


def weighted_tally(tally: Floats, weighted: Floats) -> Floats:
    """Votes between blocks stay unweighted: a weight must not turn a 5-0 sweep into one of 500-0."""
    return np.where(same(components(points(tally) > 0))[..., None], weighted, tally)


def tie_terms(tally: Floats, fitted: Fit, link: Davidson, bread: Floats) -> tuple[Floats, Floats]:
    """The score of log ν for each cell of the tally, and the `bread` with log ν as its last parameter."""
    within, tie = same(fitted.block), link.tie_chance(fitted.gaps)
    games = tally.sum(axis=2) * within
    cross = ((games + games.T) * tie * (0.5 - fitted.win_chance)).sum(axis=1)
    score = (IS_TIE - tie[..., None]) * within[..., None]
    return score, bradley_terry.bordered(bread, cross, float((games * tie * (1 - tie)).sum()))


def refitted_strengths(votes: Votes, weights: Floats | None, model: str, resamples: int, seed: int) -> Floats:
    """The ordinary bootstrap under any model, a row for each resample. A vote keeps its weight."""
    levels, level = np.unique(np.ones(len(votes)) if weights is None else weights, return_inverse=True)
    kinds, counts = np.unique(votes.cell * len(levels) + level, return_counts=True)
    cell, weight = kinds // len(levels), levels[kinds % len(levels)]
    size, generator = len(votes.systems), np.random.default_rng(seed)

    def tally(amounts: Floats) -> Floats:
        return sum_by(cell, amounts, size * size * len(OUTCOMES)).reshape(size, size, -1)

    scored = points(tally(counts.astype(np.float64)))
    draws = (generator.multinomial(len(votes), counts / len(votes)).astype(np.float64) for _ in range(resamples))
    tallies = (weighted_tally(tally(drawn), tally(drawn * weight)) for drawn in draws)
    return np.array([fit(drawn, model, scored + scored.T > 0).strength for drawn in tallies])


def _davidson(tally: Floats, met: Bools | None) -> Fit:
    """Newton's method on the profile likelihood of log ν, from the value that equal systems would give it."""
    scored, won = points(tally), decisive(tally)
    ties = float(tally[..., IS_TIE].sum())
    log_nu = log(2 * ties / (won.sum() + 2 * PSEUDO_WINS))
    if not _ties_have_maximum(won > 0, scored > won):
        return bradley_terry.fit(scored, met, Davidson(log_nu))
    low, high = -np.inf, np.inf
    for _ in range(100):
        link = FittedDavidson(log_nu)
        fitted = bradley_terry.fit(scored, met, link)
        score, bread = tie_terms(tally, fitted, link, bradley_terry.bread_of(scored, fitted)[0])
        step = float(np.clip(bread[-1, -1] * (tally * score).sum(), -1, 1))
        if abs(step) < 1e-7:
            return fitted
        low, high = (log_nu, high) if step > 0 else (low, log_nu)
        log_nu = log_nu + step if low < log_nu + step < high else (low + high) / 2
    raise ArithmeticError("The Davidson fit did not converge.")


def _ties_have_maximum(won: Bools, tied: Bools) -> bool:
    """Whether some cycle of votes holds more wins than ties (Bellman and Ford's test for a negative cycle).

    Otherwise every tie can be put closer than every win, and ν and the gaps grow together without end.
    """
    if (won & won.T).any():
        return True
    length, distance = np.where(won, -1.0, np.where(tied, 1.0, np.inf)), np.zeros(len(won))
    for _ in range(len(won) + 1):
        shorter = np.minimum(distance, (distance[:, None] + length).min(axis=0))
        if (shorter == distance).all():
            return False
        distance = shorter
    return True
