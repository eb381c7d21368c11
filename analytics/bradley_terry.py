"""The Bradley-Terry model, P(i beats j) = sigmoid(θi − θj), fitted by maximum likelihood.

The maximum exists when every set of connected systems has lost to or tied with the rest (Ford 1957).
Otherwise the systems fall into blocks that each have one. Each block is fitted exactly, and the blocks are
then placed against each other with half a win and half a loss added to each pair that spans two of them.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints, sigmoid
from voicerank.analytics.graph import components, same

POINTS_PER_LOG_ODDS = 400 / log(10)
CENTRE = 1000.0
PSEUDO_WINS = 0.5


@dataclass(frozen=True, eq=False)
class Fit:
    strength: Floats
    """Log-odds; only differences within a group mean anything."""
    group: Ints
    """Systems that a chain of votes connects share a group."""
    block: Ints
    """Systems among which the likelihood has a maximum share a block."""

    @property
    def win_chance(self) -> Floats:
        return win_chance(self.strength)


def win_chance(strength: Floats) -> Floats:
    """P(row beats column)."""
    return sigmoid(strength[:, None] - strength[None, :])


def laplacian(by_pair: Floats) -> Floats:
    """The sum over pairs of `by_pair[i, j]`·(ei − ej)(ei − ej)ᵀ, for a symmetric matrix."""
    summed: Floats = np.diag(by_pair.sum(axis=1)) - by_pair
    return summed


def information(scored: Floats, chance: Floats) -> Floats:
    """Fisher's information about the strengths."""
    return laplacian((scored + scored.T) * chance * chance.T)


def centred_inverse(matrix: Floats, label: Ints) -> Floats:
    """The pseudo-inverse of a Laplacian whose connected parts are `label`."""
    mean = _mean_within(label)
    return np.linalg.inv(matrix + mean) - mean


def fit(scored: Floats, met: Bools | None = None) -> Fit:
    """Fit `scored[i, j]`, the wins of i over j with ties as halves.

    A resample passes `met`, the pairs of the full data, so that a system it happens to miss stays connected.
    """
    block = components(scored > 0)
    exact = _maximise(scored * same(block), np.zeros(len(scored)), block)
    if not block.any():
        return Fit(exact, block, block)
    met = (scored + scored.T) > 0 if met is None else met
    group = components(met)
    placed = _maximise(_between_blocks(scored, met, block), exact, group, members=_members(block))
    return Fit(placed, group, block)


def sensitivity(scored: Floats, fitted: Fit) -> tuple[Floats, Floats]:
    """How the strengths respond to the residuals within blocks, and the covariance of placing the blocks."""
    chance = fitted.win_chance
    response = centred_inverse(information(scored * same(fitted.block), chance), fitted.block)
    if fitted.block.max() == fitted.group.max():
        return response, np.zeros_like(response)
    between = information(_between_blocks(scored, (scored + scored.T) > 0, fitted.block), chance)
    members = _members(fitted.block)
    group_of_block = fitted.group[members.argmax(axis=0)]
    placing = members @ centred_inverse(members.T @ between @ members, group_of_block) @ members.T
    return response - placing @ between @ response, placing


def _between_blocks(scored: Floats, met: Bools, block: Ints) -> Floats:
    return (scored + PSEUDO_WINS * met) * ~same(block)


def _members(label: Ints) -> Floats:
    return np.eye(label.max() + 1)[label]


def _mean_within(label: Ints) -> Floats:
    shared = same(label)
    mean: Floats = shared / shared.sum(axis=1)
    return mean


def _maximise(scored: Floats, strength: Floats, parts: Ints, members: Floats | None = None) -> Floats:
    """Newton's method. With `members`, the systems of a block move together."""
    games, total = scored + scored.T, scored.sum(axis=1)
    # Adding each part's mean makes the singular Hessian solvable and leaves the step centred.
    gauge = _mean_within(parts if members is None else parts[members.argmax(axis=0)])
    for _ in range(200):
        chance = win_chance(strength)
        expected = games * chance
        gradient, hessian = total - expected.sum(axis=1), laplacian(expected * chance.T)
        if members is None:
            step = np.linalg.solve(hessian + gauge, gradient)
        else:
            step = members @ np.linalg.solve(members.T @ hessian @ members + gauge, members.T @ gradient)
        # Over a short step the curvature hardly changes, so only a long one can overshoot.
        while np.ptp(step) > 1 and _likelihood(scored, strength + step) < _likelihood(scored, strength):
            step /= 2
        strength = strength + step
        if np.abs(step).max() < 1e-7:
            return strength
    raise ArithmeticError("The Bradley-Terry fit did not converge.")


def _likelihood(scored: Floats, strength: Floats) -> float:
    winner, loser = np.nonzero(scored)
    return -float(scored[winner, loser] @ np.logaddexp(0, strength[loser] - strength[winner]))
