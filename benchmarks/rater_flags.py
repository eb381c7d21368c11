"""How many bad raters are flagged, and how many honest ones. Run: uv run python benchmarks/rater_flags.py"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.rater_flags import DESIGNS, KINDS, shares_flagged

if __name__ == "__main__":
    print(f"| Simulated panel: share flagged | {' | '.join(KINDS)} | honest, with no bad rater |")
    print("|---" * (len(KINDS) + 2) + "|")
    for name, design in DESIGNS.items():
        shares = shares_flagged(design, 40)
        print(f"| {name} | {' | '.join(f'{shares[kind]:.1%}' for kind in (*KINDS, 'clean'))} |", flush=True)
