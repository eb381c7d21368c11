"""How soon a newcomer to an arena is rated, against uniform pairing. Run: uv run python benchmarks/matchmaking.py"""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, points
from voicerank.arena.matchmaking import Matchmaker
from voicerank.demo.designs import VoteDesign
from voicerank.demo.draws import draw_outcomes, draw_pairs

ESTABLISHED = 20
HALF_WIDTH = 25
VOTES_BETWEEN_LOOKS = 100


class Arena:
    """Simulated raters and sentences with tastes, as in `VoteDesign`, for pairs that are chosen one at a time."""

    def __init__(self, earlier_votes, generator):
        size = ESTABLISHED + 1
        self.design = design = VoteDesign(earlier_votes, tuple(generator.normal(0, 0.5, size)), 1_000, 3_000)
        self.generator, self.columns = generator, []
        self.taste = generator.normal(design.strengths, design.rater_sd, (design.raters + 1, size))
        self.suits = generator.normal(0, design.sentence_sd, (design.sentences + 1, size))
        self.vote(*draw_pairs(ESTABLISHED, earlier_votes, generator))

    def vote(self, a, b):
        rater = self.generator.integers(1, self.design.raters + 1, len(a))
        sentence = self.generator.integers(1, self.design.sentences + 1, len(a))
        lead = self.taste[rater, a] - self.taste[rater, b] + self.suits[sentence, a] - self.suits[sentence, b]
        outcome = draw_outcomes(lead, self.design.tie_share, self.generator)
        self.columns.append(np.array([a, b, outcome, rater, sentence]))
        return outcome

    def votes(self):
        return Votes(tuple(map(str, range(ESTABLISHED + 1))), *np.hstack(self.columns))


@dataclass
class Joined:
    votes: int
    """All the arena's votes from when the newcomer joined."""
    held: np.ndarray
    """Whether each interval holds the truth when the newcomer's is narrow enough; the newcomer's is last."""
    top_opponent_share: float


def join(matched, earlier_votes, generator):
    arena = Arena(earlier_votes, generator)
    matchmaker = Matchmaker(points(arena.votes().tally()), generator)
    everyone = ~np.eye(ESTABLISHED + 1, dtype=bool)
    while True:
        if matched:
            # Ten listeners at once: their pairs are drawn before any of them has voted.
            for _ in range(VOTES_BETWEEN_LOOKS // 10):
                pairs = []
                for _ in range(10):
                    pairs.append(matchmaker.draw(everyone))
                    matchmaker.serve(*pairs[-1])
                for pair, outcome in zip(pairs, arena.vote(*np.array(pairs).T), strict=True):
                    matchmaker.record(*pair, SCORE_OF_A[outcome])
        else:
            arena.vote(*draw_pairs(ESTABLISHED + 1, VOTES_BETWEEN_LOOKS, generator))
        votes = arena.votes()
        games = votes.tally().sum(axis=2)
        met = games[-1] + games[:, -1]
        # Even a system that tied every other vote would need more than this.
        if met.sum() >= 350:
            low, high = rank(votes).interval
            if high[-1] - low[-1] <= 2 * HALF_WIDTH:
                truth = arena.design.true_ratings()
                return Joined(len(votes) - earlier_votes, (low <= truth) & (truth <= high), met.max() / met.sum())


def simulate(matched, arenas, earlier_votes=20_000):
    return [join(matched, earlier_votes, np.random.default_rng(seed)) for seed in range(arenas)]
