"""Davidson and Thurstone boards against statsmodels. Run: uv run python benchmarks/model_agreement.py"""

import sys
from pathlib import Path

import numpy as np

from voicerank.analytics.pairwise.leaderboard import Settings, rank
from voicerank.demo.designs import VoteDesign

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.interval_coverage import STRENGTHS
from simulations.model_agreement import davidson_by_poisson_regression, thurstone_by_probit_regression

if __name__ == "__main__":
    votes = VoteDesign(120_000, STRENGTHS, raters=800, sentences=5_357).draw(np.random.default_rng(0))
    print("| Model, on 120,000 simulated votes | Largest difference in a gap (points) | In a standard error |")
    print("|---|---|---|")
    for name, reference in (
        ("davidson", davidson_by_poisson_regression),
        ("thurstone", thurstone_by_probit_regression),
    ):
        board, (gaps, errors) = rank(votes, Settings(model=name)), reference(votes)
        ours = np.sqrt(board.uncertainty.of_gaps(np.arange(1, len(STRENGTHS)), np.array(0)).by_unit["rater"])
        difference = np.abs(board.gaps_to(0)[0][1:] - gaps).max()
        print(f"| {name.title()} | {difference:.1e} | {np.abs(ours / errors - 1).max():.2%} |")
