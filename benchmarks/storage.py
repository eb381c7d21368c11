"""What a workspace takes on disk, and what a live vote costs. Run: uv run python benchmarks/storage.py"""

import secrets
import threading
import time
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from studies import header, row, scratch, votes_frame

import voicerank
from voicerank.warehouse.storage import folding, journal
from voicerank.warehouse.storage.workspace import Workspace


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


def cast(folder, votes):
    with journal.transaction(folder) as connection:
        for vote in votes.iter_rows(named=True):
            journal.append(connection, "live", "votes", vote | {"test": "live"})


def live_votes(count):
    return votes_frame(count, 7, 500, 300, seed=99).with_columns(
        vote_id=pl.Series([secrets.token_hex(12) for _ in range(count)])
    )


def growth(folder, title, votes, lot, add):
    voicerank.open(folder / "once").load(votes)
    sizes = []
    for part in votes.iter_slices(lot):
        add(folder / "stream", part)
        sizes.append(megabytes(folder / "stream"))
    row(title, megabytes(folder / "once"), sizes[-1], max(sizes))


def cast_and_fold(folder, votes):
    cast(folder, votes)
    folding.fold(Workspace(folder))


def live_cost(folder, per_second, count):
    """A server folds while votes arrive, and a reader waits for each lot to show."""
    reader, stop = voicerank.open(folder), threading.Event()

    def serve():
        workspace = Workspace(folder)
        while not stop.wait(0.5):
            folding.fold_if_behind(workspace)

    folding.prepare()
    first, arrived, delays = reader._snapshot().mark, [], []
    before = psutil.Process().io_counters().write_chars
    (server := threading.Thread(target=serve, daemon=True)).start()
    lots, due = list(live_votes(max(count, 100)).head(count).iter_slices(max(1, int(per_second)))), 0.0
    while lots or len(delays) < count:
        if lots and time.monotonic() >= due:
            cast(folder, lot := lots.pop(0))
            arrived += [time.monotonic()] * lot.height
            due = time.monotonic() + lot.height / per_second
        shown = reader._snapshot().mark - first
        delays += [time.monotonic() - moment for moment in arrived[len(delays) : shown]]
        time.sleep(0.05)
    stop.set()
    server.join()
    written = (psutil.Process().io_counters().write_chars - before) / count / 1e6
    row(per_second, f"{count:,}", written, float(np.median(delays)), max(delays))


if __name__ == "__main__":
    header("Votes", "Imported at once (MB)", "At the end (MB)", "Largest on the way (MB)")
    with scratch() as name:
        daily = votes_frame(60_000, 7, 500, 300)
        growth(Path(name), "200 files of 300", daily, 300, lambda folder, part: voicerank.open(folder).load(part))
    with scratch() as name:
        growth(Path(name), "50,000 live, 250 to a fold", live_votes(50_000), 250, cast_and_fold)
    print()
    header("Live votes a second", "Live votes", "Written for each (MB)", "Shown after, median (s)", "At most (s)")
    with scratch() as name:
        parts = [votes_frame(1_000_000, 100, 20_000, 50_000, seed=part) for part in range(10)]
        voicerank.open(name).load(pl.concat(parts))
        for per_second, count in ((0.5, 20), (50, 4_500)):
            live_cost(Path(name), per_second, count)
