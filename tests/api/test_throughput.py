"""The three-day median and its history."""

import statistics
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from voicerank import VoicerankError

NEWEST = datetime(2026, 3, 10, 12)


def timings(*rows):
    """From (system, hours before the newest, characters per second)."""
    return pl.DataFrame(
        [(system, NEWEST - timedelta(hours=hours), 600, 600 / speed) for system, hours, speed in rows],
        schema=["system", "measured_at", "characters", "seconds"],
        orient="row",
    )


def test_the_window_ends_at_the_newest_timing_of_any_system(study):
    rows = [("A", 0, 100), ("A", 30, 10), ("A", 71, 60), ("A", 72, 1), ("B", 60, 20), ("B", 80, 300), ("C", 99, 500)]
    study.load(timings(*rows))
    answer = study.throughput()
    assert answer.table.select("system", "chars_per_second", "timings").rows() == [
        ("A", 60, 3),
        ("B", 20, 1),
        ("C", None, 0),
    ]
    assert answer.headline == "A has the highest median, 60 characters a second; B can be as fast."
    assert "Not timed in those days, so without a figure: C." in answer.notes


def test_each_day_of_the_history_is_the_median_of_its_own_window(study):
    generator = np.random.default_rng(1)
    rows = [
        (str(generator.choice(["A", "B"])), int(generator.integers(400)), generator.uniform(5, 90)) for _ in range(40)
    ]
    frame = timings(*rows)
    study.load(frame)
    expected = {}
    for day in set(frame["measured_at"].dt.date()):
        end = max(moment for moment in frame["measured_at"] if moment.date() == day)
        for system, moment, characters, seconds in frame.iter_rows():
            if end - timedelta(days=3) < moment <= end:
                expected.setdefault((system, day), []).append(characters / seconds)
    history = study.throughput(history=True).table
    found = {(system, day): speed for system, day, speed, _ in history.iter_rows()}
    assert found == pytest.approx({key: statistics.median(speeds) for key, speeds in expected.items()})


def test_the_text_can_stand_for_its_length(study):
    study.load(pl.DataFrame({"model": "A", "timestamp": "2026-03-01 10:00", "text": "தமிழ்", "seconds": 0.5}))
    assert study.throughput().table["chars_per_second"].item() == 10


def test_a_timing_of_no_time_is_refused(study):
    with pytest.raises(VoicerankError, match=r'column "seconds".*above zero'):
        study.load(timings(("A", 0, 1)).with_columns(seconds=0))


def test_the_demos_planted_speed_up_shows_in_the_history(small_demo):
    dune = small_demo.throughput(history=True).table.filter(system="Dune")["chars_per_second"]
    assert dune[5] / dune[-1] == pytest.approx(0.6, abs=0.1)
