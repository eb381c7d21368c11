"""How often a headline reports a pattern that is not there, and finds one that is."""

from dataclasses import replace
from functools import partial

import numpy as np

from voicerank.analytics.pairwise.changes import changes
from voicerank.analytics.pairwise.head_to_head import matchups
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.demo.designs import VoteDesign, joined

FIVE = (0.8, 0.3, 0, -0.3, -0.8)


def has_moved(weeks, generator):
    """Of a design for each week, whose raters and sentences keep their tastes throughout."""
    taste = generator.integers(2**32)
    drawn = [design.draw(generator, np.random.default_rng(taste)) for design in weeks]
    return bool(changes(*joined(drawn)).spans)


def has_surprise(design, generator):
    return matchups(rank(design.draw(generator)))["surprising"].any()


WEEK = VoteDesign(28, (0, 0), 12, 40)
STUDIES = {
    "Over time: 2 steady systems, 8 weeks of 28 votes": partial(has_moved, [WEEK] * 8),
    "Over time: 2 steady systems far apart, 16 weeks of 8 votes": partial(
        has_moved, [VoteDesign(8, (3, 0), 12, 40)] * 16
    ),
    "Over time: 5 steady systems, 8 weeks of 500 votes": partial(has_moved, [VoteDesign(500, FIVE, 60, 200)] * 8),
    "Over time: the gap falls by 450 points over 8 weeks of 28 votes": partial(
        has_moved, [replace(WEEK, strengths=(lead, 0)) for lead in np.linspace(1.5, -1.5, 8)]
    ),
    "Over time: the same, with 6 raters": partial(
        has_moved, [replace(WEEK, strengths=(lead, 0), raters=6) for lead in np.linspace(1.5, -1.5, 8)]
    ),
    "Over time: 2 steady systems, 2 weeks of 200 votes": partial(has_moved, [replace(WEEK, votes=200, raters=60)] * 2),
    "Head to head: 3 systems, 27 votes, no circle": partial(has_surprise, VoteDesign(27, (0, 0, 0), 99, 99, 0, 0, 0)),
    "Head to head: 5 systems far apart, 150 votes": partial(
        has_surprise, VoteDesign(150, (3, 2, 1, 0, -1), 99, 99, 0, 0)
    ),
    "Head to head: 5 systems, 3,000 independent votes": partial(has_surprise, VoteDesign(3_000, FIVE, 999, 999, 0, 0)),
    "Head to head: 5 systems, 2,000 votes by 30 raters": partial(has_surprise, VoteDesign(2_000, FIVE, 30, 40)),
}


def share_reported(name, studies, seed=0):
    generator = np.random.default_rng(seed)
    return np.mean([STUDIES[name](generator) for _ in range(studies)])
