"""Plans from simulated pilots, checked by running them. Run: uv run python benchmarks/plan_check.py"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.plan_check import PLANS, reached_margin, verdicts

if __name__ == "__main__":
    print("| The plan adds | Reach a verdict (aim: 80%) | Margin reached (aim: ±16) |\n|---|---|---|")
    for name, (design, units) in PLANS.items():
        print(f"| {name} | {verdicts(design, units, 1_000):.1%} | ±{reached_margin(design, units, 16, 300):.1f} |")
