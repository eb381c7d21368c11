"""Levels and multipliers of intervals, without the half second that importing SciPy's t costs a command."""

from functools import cache
from math import lgamma, pi, sqrt
from statistics import NormalDist

import numpy as np

from voicerank.analytics.arrays import Floats

_AS_GOOD_AS_NORMAL = 1e6


def joint_level(looks: int) -> float:
    """The level at which `looks` intervals all hold at least 95% of the time (Bonferroni)."""
    return 1 - 0.05 / max(looks, 1)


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
    half_mass = np.exp([lgamma(value / 2) - lgamma((value + 1) / 2) for value in nu]) * sqrt(pi) / 2
    nodes, weights = _quadrature()
    angle = np.arctan(normal_multiplier(level) / np.sqrt(nu))
    for _ in range(60):
        mass = angle * (np.cos(angle[:, None] * nodes) ** (nu[:, None] - 1) @ weights)
        step = (level * half_mass - mass) / np.cos(angle) ** (nu - 1)
        angle += step
        if np.abs(step / angle).max() < 1e-7:
            break
    multiplier[finite] = (np.sqrt(nu) * np.tan(angle))[position]
    return multiplier


@cache
def _quadrature() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(32)
    return (nodes + 1) / 2, weights / 2
