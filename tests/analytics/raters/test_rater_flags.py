"""Planted bad raters are flagged, and honest raters with tastes of their own are not."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from simulations.rater_flags import DESIGNS, KINDS, flags_of, kind_of, shares_flagged, with_bad_raters

from voicerank.analytics.pairwise.votes import A_WINS, B_WINS
from voicerank.analytics.raters.habits import habits
from voicerank.demo.designs import VoteDesign

PANEL = VoteDesign(7_500, (0.9, 0.4, 0.0, -0.3, -1.0), raters=50, sentences=200)


def swapped(votes, rows):
    """The same judgements with the sides of these rows exchanged."""
    turned = np.select([votes.outcome == A_WINS, votes.outcome == B_WINS], [B_WINS, A_WINS], votes.outcome)
    a, b = np.where(rows, votes.b, votes.a), np.where(rows, votes.a, votes.b)
    return replace(votes, a=a, b=b, outcome=np.where(rows, turned, votes.outcome))


def test_each_habit_gets_its_own_flag():
    generator = np.random.default_rng(0)
    table = flags_of(with_bad_raters(PANEL.draw(generator), generator))
    found = {KINDS[kind_of(code)]: flags for code, flags in table.select("rater_code", "flags").rows() if flags}
    assert found == {
        "one side": ["same side"],
        "backwards": ["backwards"],
        "random": ["at chance"],
        "favours one": ["favours a system"],
        "always ties": ["always ties"],
    }
    assert "S002 a win rate of 100%" in table.filter(rater_code=3)["evidence"].item().item()


@pytest.mark.parametrize("name", DESIGNS)
def test_false_alarms_stay_under_3_percent_and_the_worst_raters_are_found(name):
    shares = shares_flagged(DESIGNS[name], 1 if DESIGNS[name].votes > 10_000 else 4)
    assert max(shares["honest"], shares["clean"]) <= 0.03
    assert min(shares["one side"], shares["backwards"]) >= (0.4 if name == "15 votes each" else 0.95)


def test_listeners_of_a_language_with_the_opposite_ranking_are_not_backwards():
    votes = replace(PANEL, sentences=10**5).draw(np.random.default_rng(1))
    language = (votes.rater <= 8).astype(int)
    votes = replace(votes, outcome=swapped(votes, language == 1).outcome)
    order = np.ones(len(votes), dtype=int)
    assert habits(votes, order)["backwards"].sum() >= 7
    assert not habits(votes, order, language).select(pl.col("backwards") | pl.col("at_chance")).to_series().any()


def test_a_file_that_lists_the_winner_or_the_better_system_first_shows_no_side_habit():
    votes = PANEL.draw(np.random.default_rng(2))
    assert not flags_of(swapped(votes, votes.outcome == B_WINS))["side_habit"].any()
    duel = VoteDesign(6_000, (1.5, 0), raters=40, sentences=200).draw(np.random.default_rng(2))
    assert not flags_of(swapped(duel, duel.a == 1))["side_habit"].any()


def test_always_taking_the_first_clip_shows_when_either_side_may_play_first():
    generator = np.random.default_rng(3)
    votes, order = PANEL.draw(generator), generator.choice([1, -1], PANEL.votes)
    votes = replace(votes, outcome=np.where(votes.rater == 1, np.where(order > 0, A_WINS, B_WINS), votes.outcome))
    table = habits(votes, order)
    assert table.filter("first_habit")["rater_code"].to_list() == [1]
    assert not table["side_habit"].any()
