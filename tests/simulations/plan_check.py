"""Plans from simulated pilots, checked by running them. Run: uv run python benchmarks/plan_check.py"""

from dataclasses import replace
from math import ceil

import numpy as np

from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.planning.forecast import detectable_gaps, margins
from voicerank.demo.designs import VoteDesign

PILOT = VoteDesign(3_000, (0.2, 0.0, -0.3), raters=60, sentences=150)
PLANS = {
    "raters": (replace(PILOT, raters=20, sentences=1_500), ("rater",)),
    "sentences": (replace(PILOT, raters=600, sentences=50), ("sentence",)),
    "raters and sentences": (PILOT, ("rater", "sentence")),
}


def grown(design, units, growth):
    sizes = {f"{unit}s": ceil(getattr(design, f"{unit}s") * growth) for unit in units}
    return replace(design, votes=ceil(design.votes * growth), **sizes)


def _planned_boards(design, units, forecast_of, target, studies, seed):
    """Each study has a pilot of its own, and then runs that pilot's plan."""
    generator = np.random.default_rng(seed)
    for _ in range(studies):
        growth = forecast_of(rank(design.draw(generator))).growth_for(units, target)
        yield rank(grown(design, units, growth).draw(generator))


def verdicts(design, units, studies, seed=0):
    """The share of planned studies that call the first system better than the second, as it truly is."""
    gap = -np.diff(design.true_ratings())[0]
    boards = _planned_boards(design, units, lambda board: detectable_gaps(board, np.arange(2)), gap, studies, seed)
    return float(np.mean([board.gaps_to(1)[1][0] > 0 for board in boards]))


def reached_margin(design, units, target, studies, seed=0):
    """The mean half-width that the first system gets in studies planned for `target`."""
    boards = _planned_boards(design, units, lambda board: margins(board, np.arange(1)), target, studies, seed)
    return float(np.mean([board.interval[1][0] - board.rating[0] for board in boards]))
