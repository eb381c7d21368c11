"""A board with intervals, beside the fastest peer. Run: uv run python benchmarks/speed.py"""

import shutil
from pathlib import Path

from studies import header, row, run, scratch, seconds, votes_frame, write_csv

import voicerank
from voicerank.analytics.demo import DOMAINS

SIZES = {
    "120,000 votes, 7 systems": (120_000, 7, 1_915, 5_357),
    "2,000,000 votes, 100 systems": (2_000_000, 100, 20_000, 50_000),
}
PEER = Path(__file__).with_name("peers.py")
VOICERANK = shutil.which("voicerank")


def measure(folder, *size):
    path = write_csv(votes_frame(*size), folder / "votes.csv")
    peer, peer_s_best, peer_python = run(
        "uv", "run", "--quiet", "--compile-bytecode", "--script", PEER, path, 3
    ).split()
    study = voicerank.open(folder / "study")
    study.load(path)
    assert abs(study.leaderboard().table["rating"].max() - float(peer_s_best)) < 0.01

    def board(interval):
        # Each repeat leaves out another domain, so no slice is seen twice and each holds 15/16 of the votes.
        return seconds(
            lambda n: study.leaderboard(where={"domain": DOMAINS[:n] + DOMAINS[n + 1 :]}, interval=interval), 9
        )

    def whole(repeat):
        run(VOICERANK, "import", path, "--workspace", folder / str(repeat))
        run(VOICERANK, "leaderboard", "--workspace", folder / str(repeat))

    peer_whole = seconds(lambda _: run(peer_python, PEER, path, 1), 3)
    times = {"auto": board("auto"), "vote": board("vote")}
    return {
        "choix, 500 warm-started refits on counts": f"{float(peer):.3g} s",
        "voicerank, default intervals": f"{times['auto']:.3g} s ({float(peer) / times['auto']:.1f}×)",
        "voicerank, `--interval vote`": f"{times['vote']:.3g} s ({float(peer) / times['vote']:.1f}×)",
        "Whole process: pandas and choix, from the CSV file": f"{peer_whole:.3g} s",
        "Whole processes: `import`, then `leaderboard`": f"{seconds(whole, 3):.3g} s",
    }


if __name__ == "__main__":
    results = []
    for size in SIZES.values():
        with scratch() as folder:
            results.append(measure(Path(folder), *size))
    header("", *SIZES)
    for name in results[0]:
        row(name, *(result[name] for result in results))
