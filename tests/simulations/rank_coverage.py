"""How often rank ranges hold the simulated truth. Run: uv run python benchmarks/rank_coverage.py"""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.graph import same
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.demo.designs import VoteDesign


@dataclass(frozen=True)
class Lopsided:
    """A study in which all but the first `established` systems keep only a share of their votes."""

    design: VoteDesign
    established: int
    share: float

    @property
    def strengths(self):
        return self.design.strengths

    def draw(self, generator):
        votes = self.design.draw(generator)
        kept = np.where(np.arange(len(votes.systems)) < self.established, 1, self.share)
        return votes.take(generator.random(len(votes)) < np.maximum(kept[votes.a] * kept[votes.b], self.share / 20))


DESIGNS = {
    "2 equal systems, 400 votes": VoteDesign(400, (0,) * 2, 30, 50),
    "2 equal systems, 12 votes": VoteDesign(12, (0,) * 2, 30, 50),
    "3 equal systems, 600 votes": VoteDesign(600, (0,) * 3, 30, 50),
    "3 equal systems above a weak one, 1,000 votes": VoteDesign(1_000, (0, 0, 0, -2), 30, 50),
    "10 equal systems, 3,000 votes": VoteDesign(3_000, (0,) * 10, 60, 200),
    "10 equal systems, 150 votes": VoteDesign(150, (0,) * 10, 60, 200),
    "10 equal systems, 5 raters, 8 sentences": VoteDesign(2_000, (0,) * 10, 5, 8),
    "10 equal systems, 10,000 votes on 4 sentences": VoteDesign(10_000, (0,) * 10, 200, 4),
    "10 equal systems, 8 of them with about 20 votes": Lopsided(VoteDesign(9_000, (0,) * 10, 60, 200), 2, 0.04),
    "10 systems in equal pairs, 5,000 votes": VoteDesign(5_000, (0, 0, 1, 1, 2, 2, 3, 3, 4, 4), 60, 200),
    "10 systems, evenly spaced, 5,000 votes": VoteDesign(5_000, tuple(np.arange(10) * 0.2), 60, 200),
    "60 equal systems, 12,000 votes": VoteDesign(12_000, (0,) * 60, 300, 1_000),
    "60 systems, half of them equal, 12,000 votes": VoteDesign(
        12_000, (0,) * 30 + tuple(np.arange(-30, 0) / 15), 300, 1_000
    ),
}


def by_gaps(board):
    return board.clearly_above


def by_overlap(board):
    low, high = board.interval
    return (low[:, None] > high[None, :]) & same(board.group)


def outcomes(design, studies, rules=(by_gaps,), seed=0):
    """For each rule: how often ranges hold, a leader is named among equals, equals are ranked apart, and real gaps
    are found. The range of a system with equals holds only if it takes in all the places that they share."""
    generator, found = np.random.default_rng(seed), []
    for _ in range(studies):
        board = rank(design.draw(generator))
        truth = np.array(design.strengths)[[int(name[1:]) for name in board.systems]]
        better, equal = truth[:, None] > truth, truth[:, None] == truth
        for rule in rules:
            above = rule(board)
            holds = (above.sum(axis=0) <= better.sum(axis=0)) & (above.sum(axis=1) <= better.sum(axis=1))
            sole = (~above.any(axis=0)).sum() == 1 and (truth == truth.max()).sum() > 1
            found.append((holds.mean(), sole, (above & equal).any(), (above & better).sum() / max(better.sum(), 1)))
    return np.reshape(found, (studies, len(rules), -1)).mean(axis=0)
