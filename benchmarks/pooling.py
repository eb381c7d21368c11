"""How often listening tests are shown apart. Run: uv run python benchmarks/pooling.py"""

import sys
from pathlib import Path

from studies import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.pooling import STUDIES, share_apart

if __name__ == "__main__":
    header("Simulated study", "Shown apart")
    for name, designs in STUDIES.items():
        row(name, f"{share_apart(designs, 1_000):.1%}")
