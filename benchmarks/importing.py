"""Importing large files, as whole processes. Run: uv run python benchmarks/importing.py"""

import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from studies import header, row, scratch, votes_frame, write_csv


def watched(*arguments):
    """The seconds and the peak gigabytes of a command."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [shutil.which("voicerank"), *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e9


def measure(path, folder):
    commands = (["import", path], ["leaderboard"], ["import", path])
    return [figure for command in commands for figure in watched(*command, "--workspace", folder)]


if __name__ == "__main__":
    header("Votes", "Import (s)", "Peak (GB)", "Leaderboard (s)", "Peak (GB)", "Import again (s)", "Peak (GB)")
    for millions, repeats in ((1, 5), (20, 1)):
        with scratch() as name:
            path = Path(name) / "votes.csv"
            for part in range(millions):
                votes = votes_frame(1_000_000, 100, 20_000, 50_000, seed=part)
                write_csv(votes.with_columns(pl.col("voted_at") + pl.duration(days=120 * part)), path, header=not part)
            figures = [measure(path, Path(name) / str(repeat)) for repeat in range(repeats)]
            row(f"{millions * 10**6:,}", *np.median(figures, axis=0))
