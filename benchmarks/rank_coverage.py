"""How often rank ranges hold the simulated truth. Run: uv run python benchmarks/rank_coverage.py"""

import sys
from pathlib import Path

from studies import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.rank_coverage import DESIGNS, by_gaps, by_overlap, outcomes

if __name__ == "__main__":
    header("Simulated study", "Range holds", "Sole leader among equals", "Equals ranked apart", "Real gaps found")
    for name, design in DESIGNS.items():
        ours, overlap = outcomes(design, 10_000 if len(design.strengths) < 60 else 1_000, (by_gaps, by_overlap))
        row(name, *(f"{one:.1%} ({other:.1%})" for one, other in zip(ours, overlap, strict=True)))
