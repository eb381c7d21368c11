"""The Bradley-Terry model, P(i beats j) = sigmoid(θi − θj), fitted by maximum likelihood.

The maximum exists when every set of connected systems has lost to or tied with the rest (Ford 1957).
Otherwise the systems fall into blocks that each have one. Each block is fitted exactly, and the blocks are
then placed against each other with half a win and half a loss added to each pair that spans two of them.
The same holds with another `Link` in the place of the sigmoid.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.analytics.graph import components, same
from voicerank.analytics.pairwise.links import LOGISTIC, Link

POINTS_PER_LOG_ODDS = 400 / log(10)
CENTRE = 1000.0
PSEUDO_WINS = 0.5
_SAFE_STEP, _LONGEST_STEP = 2, 4


@dataclass(frozen=True, eq=False)
class Fit:
    strength: Floats
    """Log-odds; only differences within a group mean anything."""
    group: Ints
    """Systems that a chain of votes connects share a group."""
    block: Ints
    """Systems among which the likelihood has a maximum share a block."""
    link: Link = LOGISTIC

    @property
    def gaps(self) -> Floats:
        return _gaps(self.strength)

    @property
    def win_chance(self) -> Floats:
        return self.link.expected(self.gaps)


def laplacian(by_pair: Floats) -> Floats:
    """The sum over pairs of `by_pair[i, j]`·(ei − ej)(ei − ej)ᵀ, for a symmetric matrix or a stack of them."""
    summed, diagonal = -by_pair, np.arange(by_pair.shape[-1])
    summed[..., diagonal, diagonal] += by_pair.sum(axis=-1)
    return summed


def information(scored: Floats, second: Floats) -> Floats:
    """Minus the Hessian of the log-likelihood, from the link's second derivative at each gap."""
    by_pair = scored * second
    return laplacian(by_pair + by_pair.swapaxes(-1, -2))


def centred_inverse(matrix: Floats, label: Ints) -> Floats:
    """The pseudo-inverse of a Laplacian whose connected parts are `label`."""
    mean = _mean_within(label)
    return np.linalg.inv(matrix + mean) - mean


def bordered(bread: Floats, cross: Floats, own: float) -> Floats:
    """The bread with one more parameter, given its information with the strengths and with itself."""
    left, right = np.append(-bread @ cross, 1), np.append(-cross @ bread, 1)
    return np.pad(bread, (0, 1)) + np.outer(left, right) / (own - cross @ bread @ cross)


def fit(scored: Floats, met: Bools | None = None, link: Link = LOGISTIC) -> Fit:
    """Fit `scored[i, j]`, the wins of i over j with ties as halves.

    A resample passes `met`, the pairs of the full data, so that a system it happens to miss stays connected.
    """
    block = components(scored > 0)
    exact = _maximum(scored * same(block), np.zeros(len(scored)), _mean_within(block), link)
    if not block.any():
        return Fit(exact, block, block, link)
    met = (scored + scored.T) > 0 if met is None else met
    group = components(met)
    gauge = _mean_within(group[(members := _members(block)).argmax(axis=0)])
    placed = _maximum(_between_blocks(scored, met, block), exact, gauge, link, members)
    return Fit(placed, group, block, link)


def bread_of(scored: Floats, fitted: Fit) -> tuple[Floats, Floats]:
    """The bread of the strengths within blocks, and the covariance of placing the blocks."""
    second = fitted.link.derivatives(fitted.gaps)[1]
    bread = centred_inverse(information(scored * same(fitted.block), second), fitted.block)
    if fitted.block.max() == fitted.group.max():
        return bread, np.zeros_like(bread)
    between = information(_between_blocks(scored, (scored + scored.T) > 0, fitted.block), second)
    members = _members(fitted.block)
    group_of_block = fitted.group[members.argmax(axis=0)]
    placing = members @ centred_inverse(members.T @ between @ members, group_of_block) @ members.T
    return bread - placing @ between @ bread, placing


def maximise(
    scored: Floats,
    start: Floats,
    penalty: Floats,
    link: Link = LOGISTIC,
    *,
    design: Floats | None = None,
    bread: Floats | None = None,
    tolerance: float = 1e-7,
    most_steps: int = 200,
) -> Floats:
    """Newton's method on a stack of studies: a row of strengths for each, or of NaN where it does not converge.

    The strengths are `start` plus `design` times the parameters θ, and θᵀ·`penalty`·θ/2 is taken off the likelihood.
    Only differences matter to it, so the penalty has to fix the level. A given `bread` replaces every inverse Hessian.
    """

    def strengths(theta: Floats) -> Floats:
        return start + (theta if design is None else theta @ design.T)

    def objective(row: int, theta: Floats) -> float:
        return float((scored[row] * link.log_likelihood(_gaps(strengths(theta)))).sum() - theta @ penalty @ theta / 2)

    theta, active = np.zeros((len(scored), len(penalty))), np.arange(len(scored))
    for _ in range(most_steps):
        own, gaps = (
            scored if len(active) == len(scored) else scored[active],
            _gaps(strengths(theta[active]).astype(scored.dtype)),
        )
        first, second = link.derivatives(gaps)
        first *= own
        gradient = first.sum(axis=-1, dtype=np.float64) - first.sum(axis=-2, dtype=np.float64)
        gradient = (gradient if design is None else gradient @ design) - theta[active] @ penalty
        if bread is None:
            hessian = information(own, second) if design is None else design.T @ information(own, second) @ design
            step = np.linalg.solve(hessian + penalty, gradient[..., None])[..., 0]
        else:
            step = gradient @ bread
        # A leap can raise the likelihood and still leave one system where it is flat, and the Hessian singular.
        length = np.ptp(strengths(step) - start, axis=-1)
        step *= (_LONGEST_STEP / np.maximum(length, _LONGEST_STEP))[:, None]
        # Over a short step the curvature hardly changes, so only a long one can overshoot.
        for row, long_step in ((active[place], step[place]) for place in np.flatnonzero(length > _SAFE_STEP)):
            before = objective(row, theta[row])
            while np.abs(long_step).max() > tolerance and objective(row, theta[row] + long_step) < before:
                long_step /= 2
        theta[active] += step
        if not (active := active[np.abs(step).max(axis=-1) > tolerance]).size:
            break
    theta[active] = np.nan
    return strengths(theta)


def _gaps(strength: Floats) -> Floats:
    return strength[..., :, None] - strength[..., None, :]


def _between_blocks(scored: Floats, met: Bools, block: Ints) -> Floats:
    return (scored + PSEUDO_WINS * met) * ~same(block)


def _members(label: Ints) -> Floats:
    return np.eye(label.max() + 1)[label]


def _mean_within(label: Ints) -> Floats:
    shared = same(label)
    return shared / shared.sum(axis=1)


def _maximum(scored: Floats, start: Floats, gauge: Floats, link: Link, members: Floats | None = None) -> Floats:
    """Fit one study. The `gauge` holds each connected part's mean, and with `members` a block moves as one."""
    strength: Floats = maximise(scored[None], start, gauge, link, design=members)[0]
    if np.isnan(strength).any():
        raise ArithmeticError("The Bradley-Terry fit did not converge.")
    return strength
