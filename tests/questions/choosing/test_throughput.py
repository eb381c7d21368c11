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


def timed(system, lengths, rate, **columns):
    """An engine that takes half a second to start, and then speaks `rate` characters a second, give or take."""
    seconds = (0.5 + np.array(lengths) / rate) * np.linspace(0.98, 1.02, len(lengths))
    return pl.DataFrame({"system": system, "measured_at": NEWEST, "characters": lengths, "seconds": seconds, **columns})


def test_each_system_keeps_its_own_last_three_days(study):
    study.load(timings(("A", 0, 100), ("A", 30, 10), ("A", 71, 60), ("A", 72, 1), ("B", 96, 400), ("B", 160, 200)))
    answer = study.throughput()
    assert answer.table.select("system", "chars_per_second", "timings").rows() == [("B", 300, 2), ("A", 60, 3)]
    assert answer.headline.endswith(
        "too close to call; the top speed is 300 characters a second. Timed earlier: B (6 Mar 2026)."
    )


def test_only_like_lengths_are_compared(study):
    study.load(timed("Quick", [30] * 8, 1_000), timed("Slow", [500] * 8, 200))
    apart = study.throughput()
    assert "fastest" not in apart.headline and apart.table["rank_worst"].to_list() == [1, 1]
    assert apart.table["text_length"].to_list() == ["500 characters", "30 characters"]
    study.load(timed("Quick", [480] * 5, 1_000))
    assert study.throughput().headline.startswith("On 480 to 500 characters, Quick is the fastest, with 490")
    assert "Quick is the fastest" in study.report().html


def test_one_mix_of_lengths_for_all_is_one_board(study):
    study.load(timed("Quick", [30, 200, 900] * 9, 1_000), timed("Slow", [30, 200, 900] * 9, 100))
    assert study.throughput().table.select("system", "timings", "rank").rows() == [("Quick", 27, 1), ("Slow", 27, 2)]


def test_a_slightly_longer_text_wins_nothing(study):
    study.load(timed("Short", [30] * 20, 300), timed("Long", [42] * 20, 300))
    assert study.throughput().table["rank"].to_list() == [1, 1]


def test_a_slow_language_does_not_count_against_the_system_that_speaks_it(study):
    study.load(timed("Quick", [500] * 5, 500, language="English"), timed("Slow", [500] * 5, 250, language="English"))
    study.load(timed("Quick", [500] * 20, 50, language="Chinese"))
    quick, slow = study.throughput().table["chars_per_second"]
    assert quick / slow == pytest.approx(2.5 / 1.5, rel=0.02)
    assert study.throughput().headline.startswith("Quick is the fastest")


def test_each_day_of_the_history_is_the_median_of_its_own_window(study):
    generator = np.random.default_rng(1)
    rows = [
        (str(generator.choice(["A", "B"])), int(generator.integers(400)), generator.uniform(5, 90)) for _ in range(40)
    ]
    frame = timings(*rows)
    study.load(frame)
    expected = {}
    for system, day in {(system, moment.date()) for system, moment, *_ in frame.iter_rows()}:
        own = frame.filter(system=system)
        end = max(moment for moment in own["measured_at"] if moment.date() == day)
        for _, moment, characters, seconds in own.iter_rows():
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
