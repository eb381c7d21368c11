"""How often a headline reports a pattern that is not there, and finds one that is.

Run: uv run python benchmarks/false_alarms.py
"""

import sys
from pathlib import Path

from studies import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.false_alarms import STUDIES, share_reported

if __name__ == "__main__":
    header("Simulated study", "Reported")
    for name in STUDIES:
        row(name, f"{share_reported(name, 1_000):.1%}")
