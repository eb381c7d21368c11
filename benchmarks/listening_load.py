"""A hundred listeners vote while imports run and their server is killed at random moments.

Run: uv run python benchmarks/listening_load.py
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.listening_load import LISTENERS, audit, run


def main():
    with tempfile.TemporaryDirectory() as scratch:
        lives = np.random.default_rng(0).uniform(2, 9, 10)
        lines = run(Path(scratch), lives, pause=0.5, imported_votes=300_000)
        counts = audit(Path(scratch) / "workspace", lines)
    print(f"{LISTENERS} listeners, each making a call every 0.5 s, during imports of 300,000 votes; 10 kills.\n")
    print("| Votes acknowledged | Lost or changed | Doubled |\n|---|---|---|")
    print(f"| {' | '.join(f'{count:,}' for count in counts.values())} |\n")
    print("| Call | Calls | Median, ms | p99, ms |\n|---|---|---|---|")
    for call, name in (("step", "Next trial"), ("vote", "Vote"), ("axes", "Axes")):
        times = [line["ms"] for line in lines if line["call"] == call and (call == "step" or "vote" in line)]
        print(f"| {name} | {len(times):,} | {np.median(times):.1f} | {np.quantile(times, 0.99):.1f} |")


if __name__ == "__main__":
    main()
