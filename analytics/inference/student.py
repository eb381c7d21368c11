"""Levels, multipliers and p-values of the normal and of Student's t."""

from statistics import NormalDist

import numpy as np
import scipy

from voicerank.analytics.arrays import Floats

ALPHA = 0.05


def joint_level(looks: int) -> float:
    """The level at which `looks` intervals all hold at least 95% of the time (Bonferroni)."""
    return 1 - ALPHA / max(looks, 1)


def normal_multiplier(level: float = 0.95) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)


def t_multiplier(degrees: Floats, level: float = 0.95) -> Floats:
    """The t for which a central interval holds `level`, for degrees of freedom from 1 to infinity."""
    # The pairs of a large board share few distinct degrees.
    distinct, position = np.unique(degrees, return_inverse=True)
    return scipy.special.stdtrit(distinct, (1 + level) / 2)[position]


def p_value(t: Floats, degrees: Floats | float = np.inf) -> Floats:
    """The chance of a t at least this far from zero, on either side. NaN where t is."""
    return 2 * scipy.special.stdtr(degrees, -np.abs(t))
