"""The simulated studies that the benchmarks share, and how they are timed."""

import subprocess
import tempfile
import time

import numpy as np
import polars as pl

from voicerank.analytics.pairwise.votes import OUTCOMES
from voicerank.demo.designs import VoteDesign
from voicerank.demo.study import DOMAINS, LANGUAGES


def votes_frame(votes, systems, raters, sentences, seed=0):
    """Votes with a rater, a sentence, a language, a domain and a time."""
    generator = np.random.default_rng(seed)
    drawn = VoteDesign(votes, tuple(generator.normal(0, 0.6, systems)), raters, sentences).draw(generator)
    names = pl.Series(drawn.systems)
    return pl.DataFrame(
        {
            "system_a": names.gather(drawn.a),
            "system_b": names.gather(drawn.b),
            "outcome": pl.Series(OUTCOMES).gather(drawn.outcome),
            "rater": "r" + pl.Series(drawn.rater).cast(pl.String),
            "sentence": "s" + pl.Series(drawn.sentence).cast(pl.String),
            "language": pl.Series(LANGUAGES).gather(drawn.sentence % len(LANGUAGES)),
            "domain": pl.Series(DOMAINS).gather(drawn.sentence % len(DOMAINS)),
            "voted_at": np.datetime64("2026-01-01", "ms") + 1000 * np.sort(generator.integers(0, 10**7, votes)),
        }
    )


def write_csv(frame, path, header=True):
    with path.open("ab") as file:
        frame.write_csv(file, include_header=header, datetime_format="%Y-%m-%d %H:%M:%S")
    return path


def scratch():
    return tempfile.TemporaryDirectory(prefix="voicerank-benchmark-")


def seconds(work, repeats=5):
    """The median time of `work(repeat)`."""
    times = []
    for repeat in range(repeats):
        start = time.perf_counter()
        work(repeat)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*titles):
    row(*titles)
    print("|---" * len(titles) + "|")
