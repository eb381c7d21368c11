"""How often listening tests are shown apart. Run: uv run python benchmarks/pooling.py"""

from dataclasses import replace

import numpy as np

from voicerank.analytics.pairwise.disagreement import agreeing_tests
from voicerank.demo.designs import VoteDesign, joined

PAIR, FIELD = VoteDesign(400, (0.3, 0), 20, 40), VoteDesign(2_000, (0.7, 0.3, 0.3, 0.1, 0, -0.3, -1.1), 30, 100)
STUDIES = {
    "2 tests of 2 systems, 400 votes each": [PAIR] * 2,
    "2 tests of 2 systems, 4 raters each": [replace(PAIR, raters=4)] * 2,
    "2 tests of 2 systems, 400 independent votes each": [VoteDesign(400, (0.3, 0), 10**4, 10**4, 0, 0)] * 2,
    "3 tests of 7 systems, 2,000 votes each": [FIELD] * 3,
    "30 tests of 20 votes beside one of 4,000, far apart": [VoteDesign(20, (3, 0), 20, 20)] * 30
    + [VoteDesign(4_000, (3, 0), 200, 400)],
    "2 tests of 2 systems, the gap of 50 points reversed": [PAIR, replace(PAIR, strengths=(0, 0.3))],
    "3 tests of 7 systems, the best 100 points lower in one": [FIELD] * 2
    + [replace(FIELD, strengths=(0.1, *FIELD.strengths[1:]))],
}


def in_tests(designs, generator):
    """A test of each design, with raters and sentences of its own: the votes, and each vote's test."""
    (votes, test), tests = joined([design.draw(generator) for design in designs]), len(designs)
    return replace(votes, rater=votes.rater * tests + test, sentence=votes.sentence * tests + test), test


def share_apart(designs, studies, seed=0):
    generator = np.random.default_rng(seed)
    return np.mean([len(agreeing_tests([in_tests(designs, generator)], len(designs))) > 1 for _ in range(studies)])
