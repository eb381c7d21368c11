"""What headlines say of thin, lopsided and partly overlapping votes."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from simulations.false_alarms import STUDIES, share_reported
from support import record, votes_of

from voicerank import NoData


def in_weeks(*records):
    monday = date(2026, 3, 2)
    return pl.concat(record("A", "B", *one, date=str(monday + timedelta(weeks=n))) for n, one in enumerate(records))


@pytest.mark.parametrize("name", STUDIES)
def test_a_pattern_is_reported_when_it_is_there_and_seldom_otherwise(name):
    if "450" in name or "the same" in name:
        assert share_reported(name, studies=20) >= 0.9
    else:
        assert share_reported(name, studies=60) <= 0.1


def test_a_fall_shows_although_every_week_is_provisional(study):
    study.load(in_weeks((22, 6), (22, 6), (6, 22), (6, 22)))
    found = study.timeline()
    assert set(found.table["status"]) == {"provisional"}
    assert found.headline == "A moves most over 4 days: it rates 226 points lower from 16 Mar 2026 on than before."
    assert found.table.filter(system="A")["changed"].to_list()[2:] == [True, True]


@pytest.mark.parametrize(
    ("records", "says"),
    [
        ([(3, 0), (0, 3)], "no system has enough votes at two times"),
        ([(6, 3), (3, 6)], "cannot tell even A's swing of 120 points from luck"),
    ],
)
def test_over_time_says_what_it_could_not_test(study, records, says):
    study.load(in_weeks(*records))
    assert says in study.timeline().headline


@pytest.mark.parametrize(
    ("wins", "pairs", "says"),
    [
        (9, ("AB", "BC", "CA"), "The ratings do not account for 3 of the 3 pairs"),
        (2, ("AB", "BC", "CA"), "The ratings cannot be checked"),
        (90, ("AB", "BA", "BC", "CB"), "The ratings cannot be checked"),
    ],
)
def test_head_to_head_tests_a_short_circle_and_admits_what_it_cannot_test(study, wins, pairs, says):
    study.load(pl.concat(record(*pair, wins, 0) for pair in pairs))
    assert study.head_to_head().headline.startswith(says)


@pytest.mark.parametrize("votes", [20, 40])
def test_a_newcomer_hides_nothing_that_is_known_of_the_rest(study, votes):
    def judged(*frames):
        shuffled = pl.concat(frames).sample(fraction=1, shuffle=True, seed=1)
        return shuffled.with_columns(noise="outcome", rater=pl.format("r{}", pl.int_range(pl.len()) % 40))

    study.load(judged(*(record(*pair, 650, 350) for pair in ("AB", "BC", "AC"))))
    budget, rates = study.reliability(draws=30).budget, study.axes().table
    study.load(judged(record("New", "A", votes // 2 - 1, votes // 2 + 1)))
    settled, axes = study.reliability(draws=30), study.axes()
    assert settled.budget == budget is not None
    assert "That is without New." in settled.headline
    assert axes.headline == "A leads on noise. Where votes are few, New could still be first."
    columns = ["adjusted_win_rate", "low", "high"]
    assert axes.table.filter(pl.col("system") != "New")[columns].to_numpy() == pytest.approx(rates[columns].to_numpy())
    assert study.leaderboard().headline.startswith("A leads the systems with enough votes, ahead of B. With few votes")
    assert "leaving out New" in study.plan().headline


def test_a_newcomer_that_is_shown_to_be_best_leads(study):
    study.load(pl.concat([record("A", "B", 650, 350), record("New", "A", 19, 1)]))
    assert study.leaderboard().headline == "New leads, ahead of A. This is provisional."


def test_systems_that_never_met_are_not_too_close_to_call(study):
    study.load(record("A", "B", 80, 20, language="Hindi"), record("A", "B", 80, 20, language="Urdu", noise="a"))
    study.load(record("X", "Y", 80, 20, language="Urdu", noise="a"))
    assert study.leaderboard(by="language").headline == (
        "A leads in Hindi; the votes do not connect all the systems in Urdu."
    )
    assert study.axes().headline == "The votes do not connect all the systems on noise."


def test_ties_are_not_called_losses(study):
    study.load(votes_of(("A", "B", "b", 19), ("A", "B", "tie", 42), ("A", "B", "a", 35), sentence="hard"))
    study.load(record("A", "B", 300, 50, sentence="easy"))
    weak = study.weaknesses("A")
    assert "it lost 19 and tied 42 of 96 votes. With ties as halves that makes 40, where 19.4" in weak.headline
    assert weak.table.select("losses", "ties", "clear").row(0) == (19, 42, True)


def test_the_worst_of_many_level_sentences_is_called_luck(study):
    study.load(record("A", "B", 500, 500, sentence=[f"s{n}" for n in np.random.default_rng(0).integers(0, 50, 1_000)]))
    assert study.weaknesses("A").headline.endswith("Among 50 sentences, that could be luck.")


def test_a_summary_of_slices_allows_for_their_number(study):
    study.load(pl.concat(record("A", "B", won, 100 - won, domain=f"d{won}") for won in (38, 48, 49, 50, 51, 52, 53)))
    found = study.compare("A", "B", by="domain")
    assert found.table["verdict"][0] == "worse"
    assert found.headline.endswith("A is undecided in 7 of 7 slices.")


def test_a_handful_of_votes_supports_no_reassurance(study):
    raters = [f"r{n % 4}" for n in range(12)]
    study.load(record("A", "B", 8, 4, rater=raters, noise=["a"] * 8 + ["b"] * 4, language=["Hindi", "Urdu"] * 6))
    assert study.sensitivity().headline == "No two systems are yet clearly apart, so there is no ranking to check."
    assert study.raters().headline.endswith("4 raters could not be checked against the others.")
    assert study.drivers().headline.startswith("12 votes are too few to tell")
    assert "has not settled" in study.reliability(draws=10).headline
    assert "though one could by up to" in study.agreement("language").headline


def test_axes_that_are_answered_alike_share_the_credit(study):
    answers = ["a"] * 55 + ["b"] * 15 + ["a"] * 10 + ["b"] * 20
    study.load(record("A", "B", 70, 30, noise=answers, liveliness=answers))
    assert "the votes do not say which matters more" in study.drivers().headline


def test_a_file_that_lists_the_winner_first_says_nothing_of_the_order_of_play(study):
    study.load(votes_of(("X", "Y", "a", 60), ("Y", "X", "a", 40)))
    with pytest.raises(NoData, match="lists the winner first"):
        study.first_played()
    study.load(pl.concat([record("X", "Y", 30, 20, domain="News"), record("Y", "X", 20, 30, domain="News")]))
    assert study.first_played().table.select("advantage", "votes").row(0) == (pytest.approx(0, abs=1e-6), 100)
