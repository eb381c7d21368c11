"""How often 95% intervals hold the simulated truth. Run: uv run python benchmarks/interval_coverage.py"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.interval_coverage import DESIGNS, coverage

if __name__ == "__main__":
    print("| Simulated study | voicerank | By vote | Half-width, voicerank | Half-width, by vote |")
    print("|---|---|---|---|---|")
    for name, design in DESIGNS.items():
        (ours, our_width), (usual, usual_width) = (coverage(design, kind, 1_000) for kind in ("auto", "vote"))
        print(f"| {name} | {ours:.1%} | {usual:.1%} | {our_width:.1f} | {usual_width:.1f} |", flush=True)
