"""Limits, the frontier and the recommendation."""

import numpy as np
import polars as pl
import pytest
from support import votes_of

import voicerank
from voicerank import NoData, VoicerankError
from voicerank.charts.labelling import place_labels

SYSTEMS = pl.DataFrame(
    [
        ("Best", "Acme", False, 100),
        ("Good", "Acme", False, 30),
        ("Near", "Bolt", True, 10),
        ("Poor", "Bolt", False, 10),
        ("Free", "Lab", True, None),
    ],
    schema=["system", "provider", "open_weights", "price_per_million"],
    orient="row",
)
SCORES = {"Best": 750, "Near": 490, "Poor": 200, "Free": 100}
"""Wins in 1,000 votes against Good."""


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    study = voicerank.open(tmp_path_factory.mktemp("market"))
    tallies = [(name, "Good", *result) for name, won in SCORES.items() for result in (("a", won), ("b", 1000 - won))]
    speed = {"system": ["Best", "Good", "Poor"], "measured_at": "2026-03-01", "characters": 600, "seconds": [6, 12, 2]}
    study.load({"votes": votes_of(*tallies), "systems": SYSTEMS, "speed": pl.DataFrame(speed)})
    return study


def test_a_budget_hides_rows_and_changes_no_rating(market):
    board, short = market.leaderboard().table, market.shortlist(max_price=30).table
    assert short["system"].to_list() == ["Good", "Near", "Poor"]
    assert short.select(board.columns).equals(board.filter(pl.col("system").is_in(["Good", "Near", "Poor"])))


def test_the_frontiers(market):
    table = market.shortlist().table
    assert table.filter("on_frontier")["system"].to_list() == ["Best", "Good", "Near"]
    assert table.filter("on_speed_frontier")["system"].to_list() == ["Best", "Poor"]


@pytest.mark.parametrize(
    ("limits", "kept"),
    [
        ({"min_speed": 100}, ["Best", "Poor"]),
        ({"open_weights": True}, ["Near", "Free"]),
        ({"provider": ["bolt", "LAB"]}, ["Near", "Poor", "Free"]),
        ({"provider": "Acme", "max_price": 50}, ["Good"]),
    ],
)
def test_other_limits(market, limits, kept):
    assert market.shortlist(**limits).table["system"].to_list() == kept


def test_the_sentence_admits_a_tie_and_says_what_the_budget_gives_up(market):
    said = market.shortlist(max_price=30).headline
    assert "Good and Near are too close to call: Good rates highest ($30), and Near costs least ($10)." in said
    # Best won three votes in four against Good, which is 400·log10(3) points.
    assert "The budget gives up Best ($100), which rates 191 points above Good (" in said
    assert said.endswith("would be preferred 75% of the time.")


def test_a_loss_that_the_votes_do_not_show_is_not_claimed(market):
    said = market.shortlist(provider="Bolt", max_price=200).headline
    assert "choose Near ($10)" in said
    assert "The limits give up Best (another provider)" in said
    assert "gives up nothing" in market.shortlist(max_price=100).headline


def test_when_nothing_qualifies_the_nearest_is_named(market):
    answer = market.shortlist(max_price=5)
    assert answer.table.is_empty()
    assert "no system qualifies. The cheapest is Near, at $10." in answer.headline


def test_a_dearer_system_that_is_not_clearly_better(study):
    study.load({"votes": votes_of(("Best", "Good", "a", 52), ("Best", "Good", "b", 48)), "systems": SYSTEMS})
    answer = study.shortlist(max_price=30)
    assert "Best ($100), which may be no better than Good" in answer.headline
    assert "Priced, but with no votes here: Near and Poor." in answer.notes


def test_a_lucky_newcomer_is_not_put_forward(study):
    votes = votes_of(("Good", "Poor", "a", 300), ("Good", "Poor", "b", 100), ("Near", "Good", "a", 2))
    study.load({"votes": votes, "systems": SYSTEMS})
    [offering] = study.shortlist().parts
    assert (offering.pick, offering.tied) == ("Good", ("Near", "Good"))


def test_arenas_have_separate_boards(study):
    for arena, (won, lost) in {"controlled": (90, 10), "provider": (10, 90)}.items():
        study.load(votes_of(("Best", "Good", "a", won), ("Best", "Good", "b", lost), arena=arena))
    study.load(SYSTEMS)
    answer = study.shortlist()
    assert {offering.name: offering.pick for offering in answer.parts} == {"controlled": "Best", "provider": "Good"}
    assert answer.table.filter("on_frontier").select("arena", "system").rows() == [
        ("controlled", "Best"),
        ("controlled", "Good"),
        ("provider", "Good"),
    ]


def test_a_system_for_two_languages_is_tested_and_judged_in_each(study):
    results = {
        "Hindi": [("Best", "Good", 90), ("Good", "Near", 70), ("Poor", "Near", 90)],
        "Odia": [("Near", "Good", 80)],
    }
    for language, pairs in results.items():
        tallies = [(a, b, *result) for a, b, won in pairs for result in (("a", won), ("b", 100 - won))]
        study.load(votes_of(*tallies, language=language))
    study.load(SYSTEMS)
    both = {"language": ["Hindi", "Odia"]}
    answer = study.shortlist(where=both)
    assert answer.table["language", "system"].rows() == [
        ("Hindi", "Good"),
        ("Hindi", "Near"),
        ("Odia", "Near"),
        ("Odia", "Good"),
    ]
    # Near lost 70 of 100 in Hindi, which is 400·log10(7/3) points.
    assert "Good leads in Hindi; Near leads in Odia. Near ($10 per million characters) falls" in answer.headline
    assert "by about 147 points in Hindi. Clearly better, but ruled out: Best in Hindi (no votes in Odia)" in (
        answer.headline
    )
    study.load(pl.DataFrame({"system": "Near", "language": ["Odia"], "price_per_million": 50}))
    assert set(study.shortlist(where=both, max_price=30).table["system"]) == {"Good"}
    assert "Odia" in study.report(where=both, max_price=30).headline
    assert study.shortlist().headline.endswith("Poor has no votes in Odia.")


def test_tests_that_disagree_in_one_language_are_each_a_need(study):
    for language, test, won in (("Hindi", "march", 90), ("Hindi", "april", 20), ("Odia", "march", 90)):
        study.load(votes_of(("Best", "Good", "a", won), ("Best", "Good", "b", 100 - won), language=language, test=test))
    study.load(SYSTEMS)
    assert "Good leads in Hindi (test april)" in study.shortlist(where={"language": ["Hindi", "Odia"]}).headline


def test_another_languages_timings_give_no_speed(study):
    study.load(votes_of(("Best", "Good", "a", 4), language=["English", "Chinese"] * 2))
    timing = {"system": "Best", "measured_at": "2026-03-01", "characters": 600, "seconds": 1, "language": "English"}
    study.load(pl.DataFrame(timing))
    assert study.shortlist(where={"language": "English"}, min_speed=100).table["system"].to_list() == ["Best"]
    assert study.shortlist(where={"language": "Chinese"}, min_speed=100).table.is_empty()


def test_nothing_compares_across_groups(study):
    pairs = [("Best", "Good", "a", 60), ("Best", "Good", "b", 50), ("Near", "Free", "a", 60), ("Near", "Free", "b", 20)]
    study.load({"votes": votes_of(*pairs), "systems": SYSTEMS})
    assert study.shortlist().table.filter("on_frontier")["system"].to_list() == ["Best", "Good", "Near"]
    said = study.shortlist(max_price=10).headline
    assert "within group 2" in said
    assert "Best" not in said


def test_timings_from_other_dates_are_used_with_a_note(small_demo):
    answer = small_demo.shortlist(until="2026-02-01")
    assert answer.table["chars_per_second"].null_count() == 0
    assert any(note.startswith("No timings match") for note in answer.notes)


def test_mistaken_limits(market, study):
    with pytest.raises(VoicerankError, match="Did you mean Acme"):
        market.shortlist(provider="Acne")
    for budget in (-1, float("nan")):
        with pytest.raises(VoicerankError, match="`max_price` takes"):
            market.shortlist(max_price=budget)
    study.load({"votes": votes_of(("Best", "Good", "a", 5)), "systems": SYSTEMS})
    with pytest.raises(NoData, match="`min_speed` cannot apply"):
        study.shortlist(min_speed=10)


def test_crowded_names_take_different_sides_and_the_last_go_unnamed():
    sides = place_labels(["Name"] * 9, np.full((9, 2), 0.5), (300, 300), dict.fromkeys(range(9), "right"))
    named = [side for side in sides if side]
    assert sides[0] == "right"
    assert 2 <= len(named) == len(set(named)) < 9
