"""How often a planted weak sentence comes first. Run: uv run python benchmarks/weak_sentence.py"""

import sys
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.weak_sentence import DESIGN, comes_first

if __name__ == "__main__":
    print("| The system's votes on each of 200 sentences | First, if 90% are spoiled | First, if 60% are |")
    print("|---|---|---|")
    for each in (10, 30, 100):
        design = replace(DESIGN, votes=each * 2 * DESIGN.sentences)
        print(f"| {each} | {comes_first(design, 0.9, 300):.0%} | {comes_first(design, 0.6, 300):.0%} |")
