"""Whether the drivers find planted axis weights. Run: uv run python benchmarks/driver_recovery.py"""

import sys
from pathlib import Path

import numpy as np

from voicerank.analytics.drivers.explanation import Explanation
from voicerank.analytics.drivers.held_out import held_out
from voicerank.analytics.drivers.patterns import collapse
from voicerank.analytics.pairwise.votes import AXES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.driver_recovery import LANGUAGES, WEIGHTS, coverage, planted

if __name__ == "__main__":
    votes, verdicts, best = planted(120_000, np.random.default_rng(0))
    patterns = collapse(votes, verdicts)
    print("| Axis | Planted mean absolute SHAP | Found | SHAP interval holds | Effect interval holds |")
    print("|---|---|---|---|---|")
    # An axis that is good half the time moves every prediction by half its weight.
    for row in zip(AXES, WEIGHTS / 2, Explanation(patterns).importance.value, *coverage(5_000, 400), strict=True):
        print("| {} | {:.2f} | {:.2f} | {:.1%} | {:.1%} |".format(*row))
    hits = held_out(patterns, votes.sentence % LANGUAGES, np.arange(LANGUAGES))
    print("\n| Accuracy on held-out languages | Best possible | XGBoost | Logistic | Majority |\n|---|---|---|---|---|")
    shares = (f"{right.sum() / hits.sides.sum():.1%}" for right in (hits.trees, hits.logistic, hits.majority))
    print(f"| 120,000 simulated votes | {best:.1%} | {' | '.join(shares)} |")
