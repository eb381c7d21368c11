"""A board with intervals, beside the peers. Run: uv run python benchmarks/speed.py"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from studies import header, row, run, scratch, seconds, votes_frame, write_csv

import voicerank
from voicerank.demo.study import DOMAINS

SIZES = {
    "120,000 votes, 7 systems": (120_000, 7, 1_915, 5_357),
    "2,000,000 votes, 100 systems": (2_000_000, 100, 20_000, 50_000),
}
PEERS = {
    "choix": ("choix 0.4.1 on counts, 500 warm-started refits", 5),
    "arena-rank": ("arena-rank 0.1.1, sandwich intervals, warm", 3),
    "arenakit": ("arenakit 0.1.1, 500 resamples", 1),
}
"""Each one's row, and its number of runs."""
PEER_SCRIPT = Path(__file__).with_name("peers.py")
VOICERANK = shutil.which("voicerank")
SCRIPT = "import sys, voicerank; s = voicerank.open(sys.argv[2]); s.load(sys.argv[1]); print(s.leaderboard())"


def in_memory(study, peers):
    fastest = min(found["seconds"] for found in peers.values())
    results = {PEERS[name][0]: f"{found['seconds']:.3g} s" for name, found in peers.items()}
    for interval, name in (("auto", "voicerank, default intervals"), ("vote", "voicerank, `--interval vote`")):
        # Each repeat leaves out another domain, so no slice is seen twice and each holds 15/16 of the votes.
        slices = [{"domain": DOMAINS[:n] + DOMAINS[n + 1 :]} for n in range(len(DOMAINS))]
        taken = seconds(lambda n, i=interval, s=slices: study.leaderboard(where=s[n], interval=i), len(slices))
        results[name] = f"{taken:.3g} s ({fastest / taken:.1f}×)"
    return results


def whole_processes(path, folder, peer_python):
    def commands(workspace):
        run(VOICERANK, "import", path, "--workspace", workspace)
        run(VOICERANK, "leaderboard", "--workspace", workspace)

    ways = {
        "From the CSV file: pandas and choix": lambda _: run(peer_python, PEER_SCRIPT, "choix", path, 1),
        "From the CSV file: `voicerank leaderboard FILE`": lambda _: run(VOICERANK, "leaderboard", path),
        "From the CSV file: a voicerank script": lambda workspace: run(sys.executable, "-c", SCRIPT, path, workspace),
        "From the CSV file: `import`, then `leaderboard`": commands,
    }
    # In turns, so that a slow minute of the machine falls on all alike.
    rounds = [
        [seconds(lambda _, w=way, f=folder / f"{turn}-{place}": w(f), 1) for place, way in enumerate(ways.values())]
        for turn in range(7)
    ]
    return {name: f"{taken:.3g} s" for name, taken in zip(ways, np.median(rounds, axis=0), strict=True)}


def measure(folder, *size):
    path, study = write_csv(votes_frame(*size), folder / "votes.csv"), voicerank.open(folder / "study")
    study.load(path)
    span, peers = np.ptp(study.leaderboard().table["rating"].to_numpy()), {}
    for name, (_, repeats) in PEERS.items():
        peers[name] = json.loads(
            run("uv", "run", "-q", "--compile-bytecode", "--script", PEER_SCRIPT, name, path, repeats)
        )
        assert abs(peers[name]["span"] - span) < 0.1, f"{name} gives other ratings"
    return in_memory(study, peers) | whole_processes(path, folder, peers["choix"]["python"])


if __name__ == "__main__":
    results = []
    for size in SIZES.values():
        with scratch() as folder:
            results.append(measure(Path(folder), *size))
    header("", *SIZES)
    for name in results[0]:
        row(name, *(result[name] for result in results))
