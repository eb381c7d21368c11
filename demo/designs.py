"""Simulated studies with a known truth, for tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from voicerank.analytics.arrays import Floats, Ints, sigmoid
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.ratings.scores import Ratings
from voicerank.demo.draws import draw_outcomes, draw_pairs, on_five_points


@dataclass(frozen=True)
class VoteDesign:
    """A study in which each rater and each sentence shifts every system's log-odds by a normal amount."""

    votes: int
    strengths: tuple[float, ...]
    raters: int
    sentences: int
    rater_sd: float = 0.35
    sentence_sd: float = 0.6
    tie_share: float = 0.3
    """The share of ties between equal systems, at most 0.5."""

    def draw(self, generator: np.random.Generator, shifts: np.random.Generator | None = None) -> Votes:
        """`shifts` draws the raters' and sentences' shifts, so that several studies can share them."""
        size = len(self.strengths)
        a, b = draw_pairs(size, self.votes, generator)
        rater = generator.integers(1, self.raters + 1, self.votes)
        sentence = generator.integers(1, self.sentences + 1, self.votes)
        by_rater = (shifts or generator).normal(0, self.rater_sd, (self.raters + 1, size))
        by_sentence = (shifts or generator).normal(0, self.sentence_sd, (self.sentences + 1, size))
        strength = np.array(self.strengths)
        lead = strength[a] - strength[b] + by_rater[rater, a] - by_rater[rater, b]
        lead += by_sentence[sentence, a] - by_sentence[sentence, b]
        names = tuple(f"S{index:03}" for index in range(size))
        return Votes(names, a, b, draw_outcomes(lead, self.tie_share, generator), rater, sentence)

    def true_ratings(self) -> Floats:
        """The fit to the expected outcomes over all raters and sentences, which their shifts shrink."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(40)
        strength = np.array(self.strengths)
        shift = nodes * np.sqrt(2 * (self.rater_sd**2 + self.sentence_sd**2))
        expected = sigmoid((strength[:, None] - strength[None, :])[..., None] + shift) @ weights / weights.sum()
        np.fill_diagonal(expected, 0)
        return bradley_terry.CENTRE + bradley_terry.POINTS_PER_LOG_ODDS * bradley_terry.fit(expected).strength


def joined(studies: list[Votes]) -> tuple[Votes, Ints]:
    """The votes of several studies of the same systems, and the number of each vote's study."""
    names = ("a", "b", "outcome", "rater", "sentence")
    votes = Votes(studies[0].systems, *(np.concatenate([getattr(one, name) for one in studies]) for name in names))
    return votes, np.repeat(np.arange(len(studies)), list(map(len, studies)))


@dataclass(frozen=True)
class RatingDesign:
    """Scores from 1 to 5: a system's quality, shifted by the rater and the sentence, with noise, then rounded."""

    ratings: int
    qualities: tuple[float, ...]
    raters: int
    sentences: int
    bias_sd: float = 0.5
    rater_sd: float = 0.2
    """Of a rater's liking for one system."""
    sentence_sd: float = 0.3
    """Of how well a sentence by_sentence one system."""
    noise_sd: float = 0.7
    own_panels: bool = False
    """Whether each rater hears one system alone."""

    def draw(self, generator: np.random.Generator) -> tuple[Ratings, Floats]:
        """The ratings, and the planted biases by rater code."""
        size = len(self.qualities)
        rater = generator.integers(1, self.raters + 1, self.ratings)
        sentence = generator.integers(1, self.sentences + 1, self.ratings)
        system = rater % size if self.own_panels else generator.integers(0, size, self.ratings)
        bias = generator.normal(0, self.bias_sd, self.raters + 1)
        heard = np.array(self.qualities)[system] + bias[rater] + generator.normal(0, self.noise_sd, self.ratings)
        heard += generator.normal(0, self.rater_sd, (self.raters + 1, size))[rater, system]
        heard += generator.normal(0, self.sentence_sd, (self.sentences + 1, size))[sentence, system]
        names = tuple(f"S{index:03}" for index in range(size))
        return Ratings(names, system, on_five_points(heard), rater, sentence), bias

    def true_means(self) -> Floats:
        """Over all raters and sentences; the ends of the scale pull them toward its middle."""
        spread = np.linalg.norm([self.bias_sd, self.rater_sd, self.sentence_sd, self.noise_sd])
        return 1 + ndtr((np.array(self.qualities)[:, None] - np.arange(1.5, 5)) / spread).sum(axis=1)
