"""Drawing pairs, outcomes and scores."""

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, sigmoid
from voicerank.analytics.pairwise.votes import A_WINS, B_WINS, TIE


def draw_pairs(systems: int, votes: int, generator: np.random.Generator) -> tuple[Ints, Ints]:
    a = generator.integers(0, systems, votes)
    return a, (a + generator.integers(1, systems, votes)) % systems


def draw_outcomes(lead: Floats, tie_share: float, generator: np.random.Generator) -> Ints:
    """Outcomes in which A's expected score is sigmoid(`lead`), with most ties between close systems."""
    chance = sigmoid(lead)
    tie = 4 * tie_share * chance * (1 - chance)
    uniform = generator.random(len(lead))
    return np.select([uniform < chance - tie / 2, uniform < chance + tie / 2], [A_WINS, TIE], B_WINS)


def on_five_points(heard: Floats) -> Floats:
    return heard.round().clip(1, 5)
