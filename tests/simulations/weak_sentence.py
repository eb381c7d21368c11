"""How often a planted weak sentence comes first. Run: uv run python benchmarks/weak_sentence.py"""

from dataclasses import replace

import numpy as np

from voicerank.analytics.pairwise.losses import losses_of
from voicerank.analytics.pairwise.votes import A_WINS, B_WINS
from voicerank.analytics.pairwise.weak_spots import by_sentence
from voicerank.demo.designs import VoteDesign

DESIGN = VoteDesign(12_000, (0.5, 0.2, 0.0, -0.7), raters=200, sentences=200, sentence_sd=0.3)
WEAK = 7


def planted(design, spoiled, generator):
    """A study in which the first system loses this share of its votes on sentence `WEAK` outright."""
    votes = design.draw(generator)
    broken = (votes.sentence == WEAK) & (generator.random(len(votes)) < spoiled)
    outcome = np.select([broken & (votes.a == 0), broken & (votes.b == 0)], [B_WINS, A_WINS], votes.outcome)
    return replace(votes, outcome=outcome)


def comes_first(design, spoiled, studies, seed=0):
    generator = np.random.default_rng(seed)
    found = (losses_of(planted(design, spoiled, generator), "S000") for _ in range(studies))
    return float(np.mean([by_sentence(losses).shrunk.argmax() == WEAK for losses in found]))
