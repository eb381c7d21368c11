"""How often 95% MOS intervals hold the simulated truth. Run: uv run python benchmarks/mos_coverage.py"""

from dataclasses import replace

import numpy as np

from voicerank.analytics.ratings.mos import mean_scores
from voicerank.demo.designs import RatingDesign

QUALITIES = (4.2, 3.8, 3.5, 3.1, 2.4)
LAB = RatingDesign(2_000, QUALITIES, raters=20, sentences=40)
DESIGNS = {
    "Lab: 2,000 ratings, 20 raters, 40 sentences": LAB,
    "Crowd: 6,000 ratings, 300 raters, 200 sentences": RatingDesign(6_000, QUALITIES, raters=300, sentences=200),
    "Few texts: 2,000 ratings, 60 raters, 8 sentences": replace(LAB, raters=60, sentences=8),
    "A panel for each system: 2,000 ratings, 100 raters": replace(LAB, raters=100, own_panels=True),
    "Independent: 2,000 ratings, no rater or sentence effects": replace(LAB, bias_sd=0, rater_sd=0, sentence_sd=0),
}


def coverage(design, studies, seed=0, **options):
    """The share of intervals that hold the truth, for the means and for their differences."""
    generator, truth, means, gaps = np.random.default_rng(seed), design.true_means(), [], []
    pairs = np.triu_indices(len(truth), 1)
    true_gaps = truth[:, None] - truth[None, :]
    for _ in range(studies):
        fitted = mean_scores(design.draw(generator)[0], **options)
        means.append((fitted.interval[0] <= truth) & (truth <= fitted.interval[1]))
        gaps.append(((fitted.gaps[1] <= true_gaps) & (true_gaps <= fitted.gaps[2]))[pairs])
    return float(np.mean(means)), float(np.mean(gaps))
