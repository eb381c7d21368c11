"""Whether comparisons keep their promises, and how fast they are. Run: uv run python benchmarks/comparisons.py"""

from dataclasses import replace

import numpy as np

from voicerank.analytics.pairwise.comparison import Gap
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.planning.power import further_votes
from voicerank.demo.designs import VoteDesign

FIELD = (0.5, -0.2, -0.8)
PILOTS = {
    "Independent, no ties: 100 votes": VoteDesign(100, (0.2, 0), 10**4, 10**4, 0, 0, tie_share=0),
    "Lab: 400 votes, 20 raters, 40 sentences": VoteDesign(400, (0.25, 0), 20, 40),
    "Few texts: 600 votes, 200 raters, 12 sentences": VoteDesign(600, (0.3, 0), 200, 12),
    "Five systems: 1,500 votes, 50 raters, 100 sentences": VoteDesign(1_500, (0.2, 0, *FIELD), 50, 100),
}
"""In each, the first two systems are compared."""


def power_of_the_plan(pilot, studies, seed=0):
    """Run the pilot, then the votes, raters and sentences that it asks for. The share that find the true gap."""
    generator, truth, found, asked = np.random.default_rng(seed), pilot.true_ratings(), [], []
    for _ in range(studies):
        votes = pilot.draw(generator)
        need = further_votes(Gap(rank(votes), 0, 1), votes, truth[0] - truth[1])
        if need.votes:
            # As many newcomers as votes means one each, which drawing from that many would not give.
            pool = {unit: count if count < 0.9 * need.votes else 10**4 for unit, count in need.newcomers.items()}
            plan = replace(pilot, votes=need.votes, strengths=pilot.strengths[:2])
            more = replace(plan, raters=pool["rater"], sentences=pool["sentence"]).draw(generator)
            more = replace(more, rater=more.rater + pilot.raters, sentence=more.sentence + pilot.sentences)
            fields = ("a", "b", "outcome", "rater", "sentence")
            votes = Votes(votes.systems, *(np.append(getattr(votes, name), getattr(more, name)) for name in fields))
        found.append(Gap(rank(votes), 0, 1).verdict(margin=0) == "better")
        asked.append(need.votes)
    return float(np.mean(found)), int(np.median(asked))


def equals_called_different(pilot, studies, seed=0, clustered=True):
    generator, design = np.random.default_rng(seed), replace(pilot, strengths=(0, 0, *pilot.strengths[2:]))
    draws = (design.draw(generator) for _ in range(studies))
    draws = (votes if clustered else replace(votes, rater=0 * votes.a, sentence=0 * votes.a) for votes in draws)
    return float(np.mean([Gap(rank(votes), 0, 1).verdict(margin=0) != "undecided" for votes in draws]))
