# /// script
# requires-python = ">=3.11"
# dependencies = ["choix==0.4.1", "pandas", "pyarrow"]
# ///
"""The peer's side of speed.py, which runs this in an environment of its own.

Given a CSV file, it prints the seconds from votes in memory to ratings with 95% intervals.
"""

import sys
import time

import choix
import numpy as np
import pandas as pd

RESAMPLES = 500


def board(votes):
    """choix at its fastest: count first, resample the counts, and start each refit from the full fit."""
    codes, names = pd.factorize(pd.concat([votes["system_a"], votes["system_b"]]))
    size, (a, b) = len(names), codes.reshape(2, -1)
    outcome = np.select([votes["outcome"] == "a", votes["outcome"] == "b"], [0, 1], 2)
    counts = np.bincount((a * size + b) * 3 + outcome, minlength=size * size * 3)

    def fit(cells, start=None):
        wins, losses, ties = cells.reshape(size, size, 3).transpose(2, 0, 1)
        return choix.ilsr_pairwise_dense(wins + losses.T + (ties + ties.T) / 2, initial_params=start)

    full, generator = fit(counts), np.random.default_rng(1)
    refits = [fit(generator.multinomial(len(votes), counts / len(votes)), full) for _ in range(RESAMPLES)]
    return 1000 + 400 / np.log(10) * np.vstack([full, np.quantile(refits, [0.025, 0.975], axis=0)])


if __name__ == "__main__":
    path, repeats = sys.argv[1], int(sys.argv[2])
    frame, times = pd.read_csv(path), []
    for _ in range(repeats):
        start = time.perf_counter()
        ratings = board(frame)
        times.append(time.perf_counter() - start)
    print(np.median(times), ratings[0].max(), sys.executable)
