"""Levels and multipliers of intervals, without the half second that importing SciPy's t costs a command."""

from functools import cache
from math import lgamma, pi, sqrt
from statistics import NormalDist

import numpy as np

from voicerank.analytics.arrays import Floats

ALPHA = 0.05
_AS_GOOD_AS_NORMAL = 1e6


def joint_level(looks: int) -> float:
    """The level at which `looks` intervals all hold at least 95% of the time (Bonferroni)."""
    return 1 - ALPHA / max(looks, 1)


def normal_multiplier(level: float = 0.95) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def t_multiplier(degrees: Floats, level: float = 0.95) -> Floats:
    """The t for which a central interval holds `level`, for degrees of freedom from 1 to infinity.

    With t = √ν·tan φ the density is proportional to cos^(ν−1) φ, whose integral is smooth and concave:
    Newton's method climbs to it from the normal quantile.
    """
    multiplier = np.full(np.shape(degrees), normal_multiplier(level))
    finite = degrees < _AS_GOOD_AS_NORMAL
    if not finite.any():
        return multiplier
    nu, position = np.unique(degrees[finite], return_inverse=True)
    half_mass = _half_mass(nu)
    angle = np.arctan(normal_multiplier(level) / np.sqrt(nu))
    for _ in range(60):
        step = (level * half_mass - _mass(angle, nu)) / np.cos(angle) ** (nu - 1)
        angle += step
        if np.abs(step / angle).max() < 1e-7:
            break
    multiplier[finite] = (np.sqrt(nu) * np.tan(angle))[position]
    return multiplier


def p_value(t: Floats, degrees: Floats | float = np.inf) -> Floats:
    """The chance of a t at least this far from zero, on either side. NaN where t is."""
    t, nu = np.broadcast_arrays(np.abs(t), np.minimum(degrees, _AS_GOOD_AS_NORMAL))
    angle = np.arctan(t / np.sqrt(nu))
    # Beyond this no mass is left, and most gaps of a large board lie there.
    near = angle * np.sqrt(nu) < 7
    found = np.where(np.isnan(angle), np.nan, 0)
    distinct, position = np.unique(nu[near], return_inverse=True)
    found[near] = 1 - _mass(angle[near], nu[near]) / _half_mass(distinct)[position]
    return found.clip(0, 1)


def _mass(angle: Floats, nu: Floats) -> Floats:
    """The integral of cos^(ν−1) from 0 to the angle."""
    nodes, weights = _quadrature()
    mass: Floats = angle * (np.cos(angle[:, None] * nodes) ** (nu[:, None] - 1) @ weights)
    return mass


def _half_mass(nu: Floats) -> Floats:
    """The same up to a right angle."""
    mass: Floats = np.exp([lgamma(value / 2) - lgamma((value + 1) / 2) for value in nu]) * sqrt(pi) / 2
    return mass


@cache
def _quadrature() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(32)
    return (nodes + 1) / 2, weights / 2
