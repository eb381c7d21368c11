"""How far two rankings agree."""

import numpy as np

from voicerank.analytics.arrays import Bools, Floats

_LEVEL = 1e-6
"""Fitted ratings this close are level."""


def standard_ranks(values: Floats, tolerance: float = 0) -> Floats:
    """Ranks along the last axis, with mean 0 and variance 1. Ties share their mean rank; all ties get zeros."""
    order, place = np.argsort(values), np.arange(values.shape[-1])
    rises = np.diff(np.take_along_axis(values, order, -1), prepend=-np.inf, append=np.inf) > tolerance
    first = np.maximum.accumulate(np.where(rises[..., :-1], place, 0), axis=-1)
    last = np.minimum.accumulate(np.where(rises[..., 1:], place, place[-1])[..., ::-1], axis=-1)[..., ::-1]
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, first + last - place[-1], -1)
    return ranks / np.maximum(ranks.std(axis=-1, keepdims=True), 1e-12)


def spearman_by_row(first: Floats, second: Floats, tolerance: float = _LEVEL) -> Floats:
    """Between rows of fitted ratings. A row of nothing but ties has no order, and gets 0."""
    rho: Floats = (standard_ranks(first, tolerance) * standard_ranks(second, tolerance)).mean(axis=-1).clip(-1, 1)
    return rho.round(12)


def spearman(first: Floats, second: Floats, tolerance: float = _LEVEL) -> float | None:
    """Spearman's ρ, in which values within `tolerance` are tied. None where either has no order."""
    is_ordered = len(first) > 1 and min(np.ptp(first), np.ptp(second)) > tolerance
    return float(spearman_by_row(first, second, tolerance)) if is_ordered else None


def ahead(rating: Floats) -> Bools:
    """Whether the row is rated above the column."""
    return rating[:, None] - rating[None, :] > _LEVEL
