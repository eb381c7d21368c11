"""How often 95% intervals hold the simulated truth. Run: uv run python benchmarks/interval_coverage.py"""

from dataclasses import replace

import numpy as np

from voicerank.analytics.pairwise.leaderboard import Settings, rank
from voicerank.demo.designs import VoteDesign

STRENGTHS = (0.74, 0.32, 0.29, 0.13, -0.04, -0.33, -1.11)
CROWD = VoteDesign(120_000, STRENGTHS, raters=800, sentences=5_357)
DESIGNS = {
    "Crowd study: 120,000 votes, 800 raters, 5,357 sentences": CROWD,
    "Lab: 3,000 votes, 16 raters, 100 sentences": VoteDesign(3_000, STRENGTHS, raters=16, sentences=100),
    "Few texts: 3,000 votes, 100 raters, 8 sentences": VoteDesign(3_000, STRENGTHS, raters=100, sentences=8),
    "Thin slice: 300 votes, 80 raters, 30 sentences": VoteDesign(300, STRENGTHS, raters=80, sentences=30),
    "Independent: 12,000 votes, no tastes": replace(CROWD, votes=12_000, rater_sd=0, sentence_sd=0),
}


def coverage(design, interval, studies, seed=0):
    """The share of intervals that hold the truth, and their mean half-width."""
    generator, truth, held, widths = np.random.default_rng(seed), design.true_ratings(), [], []
    for _ in range(studies):
        low, high = rank(design.draw(generator), Settings(interval=interval)).interval
        held.append((low <= truth) & (truth <= high))
        widths.append((high - low) / 2)
    return float(np.mean(held)), float(np.mean(widths))
