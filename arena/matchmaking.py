"""Which two systems to compare next.

A vote on i and j shrinks the summed variance of the ratings by w‖Σd‖² / (1 + w·dᵀΣd), where Σ is their
covariance, d = ei − ej and w = p(1 − p). That is largest for a system with few votes, against an opponent
of its own strength. The choice depends on earlier votes alone, so the likelihood needs no correction.
"""

import numpy as np

from voicerank.analytics.arrays import Bools, Floats
from voicerank.analytics.pairwise import bradley_terry

_SHARPNESS = 3
"""Pairs are drawn in proportion to this power of their gain."""
_EXPLORATION = 0.1
"""The share of draws that ignore the gain, so that every pair stays in the data."""
_ROOM_ABOVE_EVEN = 1.5


class Matchmaker:
    def __init__(self, scored: Floats, generator: np.random.Generator, opponent_cap: float = 0.25) -> None:
        """`scored[i, j]` is the wins of i over j so far, with ties as halves."""
        self._scored, self._generator, self._cap = scored.astype(float), generator, opponent_cap
        self._games = self._scored + self._scored.T
        self._gain = np.empty(0)
        self._draws_until_refit = 0

    def draw(self, eligible: Bools, heard: Floats | None = None) -> tuple[int, int]:
        """Two systems, in random order. `heard` counts this listener's earlier pairs, which become less likely."""
        if self._draws_until_refit <= 0:
            # One vote moves little among many systems, and a fit takes the cube of their number.
            self._gain, self._draws_until_refit = self._gains(), len(eligible) // 2
        self._draws_until_refit -= 1
        within_cap = eligible & self._within_cap(eligible)
        allowed = within_cap if within_cap.any() else eligible
        weight = allowed * (1.0 if self._generator.random() < _EXPLORATION else self._gain)
        running = np.cumsum(weight if heard is None else weight / (1 + heard))
        cell = int(np.searchsorted(running, self._generator.random() * running[-1], side="right"))
        return divmod(cell, len(eligible))

    def serve(self, a: int, b: int) -> None:
        """Count a pair from when it is shown, or a crowd that arrives together would all get the same one."""
        self._games[[a, b], [b, a]] += 1

    def record(self, a: int, b: int, score_of_a: float) -> None:
        self._scored[[a, b], [b, a]] += score_of_a, 1 - score_of_a

    def _gains(self) -> Floats:
        size = len(self._scored)
        # One win and one loss for each system, spread over the field, keep a newcomer finite.
        prior = (1 - np.eye(size)) / size
        chance = bradley_terry.fit(self._scored + prior).win_chance
        per_vote = chance * chance.T
        information = bradley_terry.laplacian((self._games + 2 * prior) * per_vote)
        covariance = bradley_terry.centred_inverse(information, np.zeros(size, dtype=np.int64))
        gain = per_vote * _of_gaps(covariance @ covariance) / (1 + per_vote * _of_gaps(covariance))
        return np.maximum(gain / gain.max(), 1e-9) ** _SHARPNESS

    def _within_cap(self, eligible: Bools) -> Bools:
        """A system with few possible opponents has to meet each more often."""
        cap = np.maximum(self._cap, _ROOM_ABOVE_EVEN / np.maximum(eligible.sum(axis=1), 1))
        within: Bools = self._games <= (cap * self._games.sum(axis=1))[:, None]
        return within & within.T


def _of_gaps(matrix: Floats) -> Floats:
    """dᵀMd for each d = ei − ej."""
    own = np.diag(matrix)
    return own[:, None] + own[None, :] - 2 * matrix
