# /// script
# requires-python = ">=3.11"
# dependencies = ["choix==0.4.1", "arena-rank==0.1.1", "arenakit==0.1.1", "pandas", "pyarrow"]
# ///
"""The peers' side of speed.py, which runs this in an environment of its own.

Given a peer and a CSV file, it prints the seconds from votes in memory to ratings with 95% intervals. Each
function below puts the votes in the form that its peer takes, which is not timed, and returns what is.
"""

import json
import sys
import time

import numpy as np
import pandas as pd

RESAMPLES = 500
POINTS = 400 / np.log(10)


def with_choix(votes):
    """At its fastest: count first, resample the counts, and start each refit from the full fit."""
    import choix

    def board():
        codes, names = pd.factorize(pd.concat([votes["system_a"], votes["system_b"]]))
        size, (a, b) = len(names), codes.reshape(2, -1)
        outcome = np.select([votes["outcome"] == "a", votes["outcome"] == "b"], [0, 1], 2)
        counts = np.bincount((a * size + b) * 3 + outcome, minlength=size * size * 3)

        def fit(cells, start=None):
            wins, losses, ties = cells.reshape(size, size, 3).transpose(2, 0, 1)
            return choix.ilsr_pairwise_dense(wins + losses.T + (ties + ties.T) / 2, initial_params=start)

        full, generator = fit(counts), np.random.default_rng(1)
        refits = [fit(generator.multinomial(len(votes), counts / len(votes)), full) for _ in range(RESAMPLES)]
        return POINTS * full, np.quantile(refits, [0.025, 0.975], axis=0)

    return board


def with_arena_rank(votes):
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    votes = votes.assign(winner=votes["outcome"].replace({"a": "model_a", "b": "model_b"}))

    def board():
        dataset = PairDataset.from_pandas(votes, competitor_cols=["system_a", "system_b"])
        found = BradleyTerry(n_competitors=len(dataset.competitors)).compute_ratings_and_cis(dataset)
        return np.asarray(found["ratings"]), np.asarray([found["rating_lower"], found["rating_upper"]])

    board()  # JAX compiles on the first call.
    return board


def with_arenakit(votes):
    from arenakit.boot import bootstrap
    from arenakit.schema import Arena, Battle

    rows = votes[["system_a", "system_b", "outcome"]].itertuples(index=False)
    battles = [Battle(model_a=a, model_b=b, winner=outcome) for a, b, outcome in rows]

    def board():
        found = bootstrap(Arena(battles), n_resamples=RESAMPLES)
        return POINTS * found.point, found.score_ci()

    return board


if __name__ == "__main__":
    peer, path, repeats = sys.argv[1:]
    timed = {"choix": with_choix, "arena-rank": with_arena_rank, "arenakit": with_arenakit}[peer](pd.read_csv(path))
    times = []
    for _ in range(int(repeats)):
        start = time.perf_counter()
        ratings, _ = timed()
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": np.median(times), "span": np.ptp(ratings), "python": sys.executable}))
