"""Seconds for each question on ratings and pronunciation. Run: uv run python benchmarks/scoring_speed.py"""

import tempfile
import time

import numpy as np
import polars as pl

import voicerank

SIZES = {
    "20,000 rows, 7 systems, 400 raters": (20_000, 7, 400),
    "1,000,000 rows, 300 systems, 200,000 raters": (1_000_000, 300, 200_000),
}
QUESTIONS = {
    "mos": lambda study: study.mos(),
    "mos --corrected": lambda study: study.mos(corrected=True),
    "mos-differences": lambda study: study.mos_differences(),
    "mos-raters": lambda study: study.mos_raters(),
    "segments": lambda study: study.segments(),
    "drift": lambda study: study.drift(),
    "pronunciation": lambda study: study.pronunciation(),
    "failed-spans": lambda study: study.failed_spans(),
}


def tables(rows, systems, raters):
    generator = np.random.default_rng(0)
    sizes = {"system": systems, "rater": raters, "sentence": rows // 20}
    shared = pl.DataFrame({name: generator.integers(0, size, rows) for name, size in sizes.items()})
    ratings = shared.with_columns(score=generator.integers(1, 6, rows))
    return {
        "ratings": ratings,
        "segments": ratings.with_columns(segment_start=30 * generator.integers(0, 20, rows), test=pl.lit("long")),
        "verdicts": shared.with_columns(span="sentence", verdict=generator.choice(["yes", "no"], rows, p=[0.8, 0.2])),
    }


def seconds(size):
    with tempfile.TemporaryDirectory() as folder:
        study = voicerank.open(folder)
        study.load(tables(*size))
        for question in QUESTIONS.values():
            started = time.perf_counter()
            question(study)
            yield time.perf_counter() - started


if __name__ == "__main__":
    columns = [list(seconds(size)) for size in SIZES.values()]
    print(f"| Question | {' | '.join(SIZES)} |\n|---|---|---|")
    for name, *taken in zip(QUESTIONS, *columns, strict=True):
        print(f"| `{name}` | {' | '.join(f'{value:.2f} s' for value in taken)} |")
