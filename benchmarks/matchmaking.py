"""How soon a newcomer to an arena is rated, against uniform pairing. Run: uv run python benchmarks/matchmaking.py"""

import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.matchmaking import simulate

if __name__ == "__main__":
    print("| Earlier votes | Pairing | Arenas | Votes until ±25 | Coverage: newcomer | Coverage: all | Top opponent |")
    print("|---|---|---|---|---|---|---|")
    for earlier in (20_000, 8_000):
        for name, matched, arenas in (("Matchmaking", True, 400), ("Uniform", False, 60)):
            runs = simulate(matched, arenas, earlier)
            held, votes = np.array([run.held for run in runs]), np.mean([run.votes for run in runs])
            shares = f"{held[:, -1].mean():.1%} | {held.mean():.1%} | {max(r.top_opponent_share for r in runs):.0%}"
            print(f"| {earlier:,} | {name} | {arenas} | {votes:,.0f} | {shares} |", flush=True)
