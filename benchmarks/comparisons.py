"""Whether comparisons keep their promises, and how fast they are. Run: uv run python benchmarks/comparisons.py"""

import tempfile
from dataclasses import replace
from statistics import median
from timeit import repeat

import numpy as np
from designs import Design

import voicerank
from voicerank.analytics.pairwise.comparison import Gap
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.planning.power import further_votes
from voicerank.demo.files import simulated_tables

FIELD = (0.5, -0.2, -0.8)
PILOTS = {
    "Independent, no ties: 100 votes": Design(100, (0.2, 0), 10**4, 10**4, 0, 0, tie_share=0),
    "Lab: 400 votes, 20 raters, 40 sentences": Design(400, (0.25, 0), 20, 40),
    "Few texts: 600 votes, 200 raters, 12 sentences": Design(600, (0.3, 0), 200, 12),
    "Five systems: 1,500 votes, 50 raters, 100 sentences": Design(1_500, (0.2, 0, *FIELD), 50, 100),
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


def print_timings(study):
    questions = {
        "compare": lambda: study.compare("Aurora", "Cedar"),
        "compare, in Tamil": lambda: study.compare("Aurora", "Cedar", where={"language": "Tamil"}),
        "compare --axes": lambda: study.compare_axes("Aurora", "Cedar"),
        "compare --slices": lambda: study.compare_slices("Aurora", "Cedar"),
        "head-to-head": study.head_to_head,
        "timeline": study.timeline,
        "raters": study.raters,
        "first-played": study.first_played,
        "sensitivity": study.sensitivity,
        "agreement rater_native": lambda: study.agreement("rater_native"),
    }
    print("| On the simulated demo study, warm | Seconds |\n|---|---|")
    for name, question in questions.items():
        print(f"| {name} | {median(repeat(question, number=1, repeat=6)[1:]):.3f} |", flush=True)


if __name__ == "__main__":
    print(
        "| Simulated pilot | Votes asked for | Power of that plan | Equals called different | If taken as independent |"
    )
    print("|---|---|---|---|---|")
    for name, pilot in PILOTS.items():
        power, asked = power_of_the_plan(pilot, 1_000)
        ours, naive = (equals_called_different(pilot, 2_000, clustered=clustered) for clustered in (True, False))
        print(f"| {name} | {asked:,} | {power:.1%} | {ours:.1%} | {naive:.1%} |", flush=True)
    print()
    with tempfile.TemporaryDirectory() as folder:
        demo = voicerank.open(folder)
        demo.load(simulated_tables())
        print_timings(demo)
