"""Simulated ratings with a known truth, for tests and benchmarks."""

from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Floats
from voicerank.analytics.ratings import Ratings


@dataclass(frozen=True)
class RatingDesign:
    """Scores from 1 to 5: a system's quality, shifted by the rater and the sentence, with noise, then rounded."""

    ratings: int
    qualities: tuple[float, ...]
    raters: int
    sentences: int
    bias_sd: float = 0.5
    taste_sd: float = 0.2
    """Of a rater's liking for one system."""
    sentence_sd: float = 0.3
    """Of how well a sentence suits one system."""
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
        heard += generator.normal(0, self.taste_sd, (self.raters + 1, size))[rater, system]
        heard += generator.normal(0, self.sentence_sd, (self.sentences + 1, size))[sentence, system]
        names = tuple(f"S{index:03}" for index in range(size))
        return Ratings(names, system, on_five_points(heard), rater, sentence), bias

    def true_means(self) -> Floats:
        """Over all raters and sentences; the ends of the scale pull them toward its middle."""
        from scipy.special import ndtr

        spread = np.linalg.norm([self.bias_sd, self.taste_sd, self.sentence_sd, self.noise_sd])
        means: Floats = 1 + ndtr((np.array(self.qualities)[:, None] - np.arange(1.5, 5)) / spread).sum(axis=1)
        return means


def on_five_points(heard: Floats) -> Floats:
    return heard.round().clip(1, 5)
