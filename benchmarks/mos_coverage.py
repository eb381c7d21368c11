"""How often 95% MOS intervals hold the simulated truth. Run: uv run python benchmarks/mos_coverage.py"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.mos_coverage import DESIGNS, coverage

if __name__ == "__main__":
    print("| Simulated study | Default | Its differences | Corrected | Its differences | Student's t |")
    print("|---|---|---|---|---|---|")
    for name, design in DESIGNS.items():
        shares = [
            *coverage(design, 500),
            *coverage(design, 500, corrected=True),
            coverage(design, 500, interval="t")[0],
        ]
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
