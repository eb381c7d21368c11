"""The Bradley-Terry model, P(i beats j) = sigmoid(θi − θj), fitted by maximum likelihood.

The maximum exists when every set of connected systems has lost to or tied with the rest (Ford 1957).
Otherwise the systems fall into blocks that each have one. Each block is fitted exactly, and the blocks are
then placed against each other with half a win and half a loss added to each pair that spans two of them.
The same holds with another `Curve` in the place of the sigmoid.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints, sigmoid
from voicerank.analytics.graph import components, same
from voicerank.analytics.pairwise.links import LOGISTIC, Curve

POINTS_PER_LOG_ODDS = 400 / log(10)
CENTRE = 1000.0
PSEUDO_WINS = 0.5
_LONGEST_STEP = 4


@dataclass(frozen=True, eq=False)
class Fit:
    strength: Floats
    """Log-odds; only differences within a group mean anything."""
    group: Ints
    """Systems that a chain of votes connects share a group."""
    block: Ints
    """Systems among which the likelihood has a maximum share a block."""
    curve: Curve = LOGISTIC

    @property
    def gaps(self) -> Floats:
        return _gaps(self.strength)

    @property
    def win_chance(self) -> Floats:
        return self.curve.expected(self.gaps)


def win_chance(strength: Floats) -> Floats:
    """P(row beats column)."""
    return sigmoid(_gaps(strength))


def laplacian(by_pair: Floats) -> Floats:
    """The sum over pairs of `by_pair[i, j]`·(ei − ej)(ei − ej)ᵀ, for a symmetric matrix."""
    summed: Floats = np.diag(by_pair.sum(axis=1)) - by_pair
    return summed


def information(scored: Floats, chance: Floats) -> Floats:
    """Fisher's information about the strengths."""
    return laplacian((scored + scored.T) * chance * chance.T)


def curvature(scored: Floats, bend: Floats) -> Floats:
    """The information under any curve, from the second of its `derivatives`."""
    bent = scored * bend
    return laplacian(bent + bent.T)


def centred_inverse(matrix: Floats, label: Ints) -> Floats:
    """The pseudo-inverse of a Laplacian whose connected parts are `label`."""
    mean = _mean_within(label)
    return np.linalg.inv(matrix + mean) - mean


def bordered(response: Floats, cross: Floats, own: float) -> Floats:
    """The response with one more parameter, given its information with the strengths and with itself."""
    left, right = np.append(-response @ cross, 1), np.append(-cross @ response, 1)
    grown: Floats = np.pad(response, (0, 1)) + np.outer(left, right) / (own - cross @ response @ cross)
    return grown


def fit(scored: Floats, met: Bools | None = None, curve: Curve = LOGISTIC) -> Fit:
    """Fit `scored[i, j]`, the wins of i over j with ties as halves.

    A resample passes `met`, the pairs of the full data, so that a system it happens to miss stays connected.
    """
    block = components(scored > 0)
    exact = _maximise(scored * same(block), np.zeros(len(scored)), block, curve)
    if not block.any():
        return Fit(exact, block, block, curve)
    met = (scored + scored.T) > 0 if met is None else met
    group = components(met)
    placed = _maximise(_between_blocks(scored, met, block), exact, group, curve, members=_members(block))
    return Fit(placed, group, block, curve)


def sensitivity(scored: Floats, fitted: Fit) -> tuple[Floats, Floats]:
    """How the strengths respond to the residuals within blocks, and the covariance of placing the blocks."""
    bend = fitted.curve.derivatives(fitted.gaps)[1]
    response = centred_inverse(curvature(scored * same(fitted.block), bend), fitted.block)
    if fitted.block.max() == fitted.group.max():
        return response, np.zeros_like(response)
    between = curvature(_between_blocks(scored, (scored + scored.T) > 0, fitted.block), bend)
    members = _members(fitted.block)
    group_of_block = fitted.group[members.argmax(axis=0)]
    placing = members @ centred_inverse(members.T @ between @ members, group_of_block) @ members.T
    return response - placing @ between @ response, placing


def _gaps(strength: Floats) -> Floats:
    return strength[:, None] - strength[None, :]


def _between_blocks(scored: Floats, met: Bools, block: Ints) -> Floats:
    return (scored + PSEUDO_WINS * met) * ~same(block)


def _members(label: Ints) -> Floats:
    return np.eye(label.max() + 1)[label]


def _mean_within(label: Ints) -> Floats:
    shared = same(label)
    mean: Floats = shared / shared.sum(axis=1)
    return mean


def _maximise(scored: Floats, strength: Floats, parts: Ints, curve: Curve, members: Floats | None = None) -> Floats:
    """Newton's method. With `members`, the systems of a block move together."""
    # Adding each part's mean makes the singular Hessian solvable and leaves the step centred.
    gauge = _mean_within(parts if members is None else parts[members.argmax(axis=0)])
    for _ in range(200):
        slope, bend = curve.derivatives(_gaps(strength))
        pull = scored * slope
        gradient, hessian = pull.sum(axis=1) - pull.sum(axis=0), curvature(scored, bend)
        if members is None:
            step = np.linalg.solve(hessian + gauge, gradient)
        else:
            step = members @ np.linalg.solve(members.T @ hessian @ members + gauge, members.T @ gradient)
        # A leap can raise the likelihood and still leave one system where it is flat, and the Hessian singular.
        step *= _LONGEST_STEP / max(np.ptp(step), _LONGEST_STEP)
        # Over a short step the curvature hardly changes, so only a long one can overshoot.
        while np.ptp(step) > 1 and _likelihood(scored, strength + step, curve) < _likelihood(scored, strength, curve):
            step /= 2
        strength = strength + step
        if np.abs(step).max() < 1e-7:
            return strength
    raise ArithmeticError("The Bradley-Terry fit did not converge.")


def _likelihood(scored: Floats, strength: Floats, curve: Curve) -> float:
    winner, loser = np.nonzero(scored)
    return float(scored[winner, loser] @ curve.log_likelihood(strength[winner] - strength[loser]))
