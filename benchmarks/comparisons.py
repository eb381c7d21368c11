"""Whether comparisons keep their promises, and how fast they are. Run: uv run python benchmarks/comparisons.py"""

import sys
import tempfile
from pathlib import Path
from statistics import median
from timeit import repeat

import voicerank
from voicerank.demo.files import simulated_tables

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.comparisons import PILOTS, equals_called_different, power_of_the_plan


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
