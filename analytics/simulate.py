"""Simulated votes with a known truth, for tests, benchmarks and the demo."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics import bradley_terry
from voicerank.analytics.arrays import Floats, Ints, sigmoid
from voicerank.analytics.votes import A_WINS, B_WINS, TIE, Votes


@dataclass(frozen=True)
class Design:
    """A study in which each rater and each sentence shifts every system's log-odds by a normal amount."""

    votes: int
    strengths: tuple[float, ...]
    raters: int
    sentences: int
    rater_sd: float = 0.35
    sentence_sd: float = 0.6
    tie_share: float = 0.3
    """The share of ties between equal systems, at most 0.5."""

    def draw(self, generator: np.random.Generator) -> Votes:
        size = len(self.strengths)
        a, b = draw_pairs(size, self.votes, generator)
        rater = generator.integers(1, self.raters + 1, self.votes)
        sentence = generator.integers(1, self.sentences + 1, self.votes)
        taste = generator.normal(0, self.rater_sd, (self.raters + 1, size))
        suits = generator.normal(0, self.sentence_sd, (self.sentences + 1, size))
        strength = np.array(self.strengths)
        lead = strength[a] - strength[b] + taste[rater, a] - taste[rater, b]
        lead += suits[sentence, a] - suits[sentence, b]
        names = tuple(f"S{index:03}" for index in range(size))
        return Votes(names, a, b, draw_outcomes(lead, self.tie_share, generator), rater, sentence)

    def true_ratings(self) -> Floats:
        """The fit to the expected outcomes over all raters and sentences, which tastes shrink."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(40)
        strength = np.array(self.strengths)
        shift = nodes * np.sqrt(2 * (self.rater_sd**2 + self.sentence_sd**2))
        expected = sigmoid((strength[:, None] - strength[None, :])[..., None] + shift) @ weights / weights.sum()
        np.fill_diagonal(expected, 0)
        return bradley_terry.CENTRE + bradley_terry.POINTS_PER_LOG_ODDS * bradley_terry.fit(expected).strength


def draw_pairs(systems: int, votes: int, generator: np.random.Generator) -> tuple[Ints, Ints]:
    a = generator.integers(0, systems, votes)
    return a, (a + generator.integers(1, systems, votes)) % systems


def draw_outcomes(lead: Floats, tie_share: float, generator: np.random.Generator) -> Ints:
    """Outcomes in which A's expected score is sigmoid(`lead`), with most ties between close systems."""
    chance = sigmoid(lead)
    tie = 4 * tie_share * chance * (1 - chance)
    luck = generator.random(len(lead))
    return np.select([luck < chance - tie / 2, luck < chance + tie / 2], [A_WINS, TIE], B_WINS)
