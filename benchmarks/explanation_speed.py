"""Warm times of the questions on why and how surely, on the demo. Run: uv run python benchmarks/explanation_speed.py"""

from statistics import median
from timeit import repeat

import voicerank

if __name__ == "__main__":
    study = voicerank.demo()
    questions = {
        "Axes": (study.axes, 0.2),
        "Drivers, with intervals and accuracy on each held-out language": (lambda: study.drivers().accuracy, 0.5),
        "Both reliability curves": (lambda: [study.reliability(unit) for unit in ("rater", "sentence")], 2),
        "Plan": (study.plan, 1),
        "Weak slices and sentences": (lambda: (study.weak_slices("Dune"), study.weaknesses("Dune")), 1),
    }
    print("| Question | Seconds | Aim |\n|---|---|---|")
    for name, (question, aim) in questions.items():
        print(f"| {name} | {median(repeat(question, number=1, repeat=6)[1:]):.2f} | {aim} |", flush=True)
