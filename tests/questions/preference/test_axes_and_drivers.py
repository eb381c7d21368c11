import numpy as np
import polars as pl
import pytest
import vl_convert
from support import votes_of

from voicerank.analytics.pairwise.votes import AXES
from voicerank.demo.files import simulated_tables
from voicerank.errors import NoData, VoicerankError


@pytest.fixture(scope="module")
def votes():
    return simulated_tables(votes=2_000)["votes"].drop_nulls("outcome")


def test_rates_are_those_of_a_count_by_hand(study):
    noise = ["a"] * 5 + ["b"] * 1 + ["both_good"] * 2 + ["both_bad"] * 2 + ["tie"] * 2 + [None] * 3
    study.load(votes_of(("A", "B", "b", 15), noise=noise))
    axes = study.axes()
    assert axes.table.select("system", "axis", "win_rate", "good_rate", "votes").rows() == [
        ("A", "noise", pytest.approx(8 / 12), 0.7, 12),
        ("B", "noise", pytest.approx(4 / 12), 0.3, 12),
    ]
    assert axes.headline == "First place is too close to call on noise."
    assert axes.rates("good")["rate"].to_list() == [0.7, 0.3]
    assert "Noise" in vl_convert.vegalite_to_svg(axes.chart().to_json())


def test_the_radar_renders_with_the_chosen_systems(small_demo):
    svg = vl_convert.vegalite_to_svg(small_demo.axes().chart(["Grove", "Birch"], "raw").to_json())
    assert all(word in svg for word in ("Grove", "Birch", "Voice quality", "Simulated data"))
    assert "Aurora" not in svg


def test_votes_without_axes_say_what_to_import(study):
    study.load(votes_of(("A", "B", "a", 30)))
    for question in (study.axes, study.drivers):
        with pytest.raises(NoData, match="not judged on any axis"):
            question()


def test_the_demo_is_driven_by_what_was_planted(small_demo):
    drivers = small_demo.drivers()
    assert drivers.table["axis"].gather([0, -2, -1]).to_list() == ["expressiveness", "hallucinations", "noise"]
    assert drivers.headline == "Expressiveness goes most with being preferred."
    assert drivers.accuracy["language"].to_list() == small_demo.values("language")
    assert (drivers.accuracy["accuracy"] > drivers.accuracy["baseline"] + 0.15).all()


def test_a_holdout_is_left_out_of_training(small_demo):
    held = small_demo.drivers(holdout={"language": ["ta", "Urdu"]})
    rest = [name for name in small_demo.values("language") if name not in ("Tamil", "Urdu")]
    assert held.accuracy["language"].to_list() == ["Tamil", "Urdu"]
    expected = small_demo.drivers(where={"language": rest}).table["mean_abs_shap"]
    assert held.table["mean_abs_shap"].to_list() == pytest.approx(expected.to_list(), abs=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holdout": {"language": "Tamil"}, "where": {"language": "Tamil"}}, "too little to train on"),
        ({"holdout": {"language": "Tamil"}, "where": {"language": "Hindi"}}, "nothing to test on"),
        ({"holdout": {"language": "Tamil", "domain": "News"}}, "one field"),
        ({"holdout": {"language": "Tamill"}}, "Did you mean Tamil"),
        ({"accuracy": True, "system": "Birch"}, "does not go with"),
        ({"system": "Ember", "where": {"language": "Urdu"}}, "too few votes"),
    ],
)
def test_options_that_cannot_apply_are_refused(small_demo, options, message):
    with pytest.raises(VoicerankError, match=message):
        small_demo.drivers(**options)


def test_one_language_is_tested_on_held_out_sentences(small_demo):
    tested = small_demo.drivers(accuracy=True, where={"language": "Tamil"})
    votes = small_demo.counts(where={"language": "Tamil"}).table["votes"].item()
    assert tested.table.select("language", "votes").rows() == [("Tamil", votes)]
    assert "on sentences that it was not trained on" in tested.headline


def test_missing_axes_and_plain_ties_are_coped_with(study, votes):
    half = pl.int_range(pl.len()) % 2 == 0
    votes = votes.select("system_a", "system_b", "outcome", "expressiveness", "liveliness", noise=pl.lit("both_good"))
    votes = votes.with_columns(pl.when(half).then("expressiveness"), pl.col("outcome").replace("both_bad", "tie"))
    study.load(votes)
    drivers = study.drivers()
    assert drivers.table["axis"].to_list() == ["expressiveness", "liveliness", "noise"]
    assert drivers.table["effect"].is_null().to_list() == [False, False, True]
    assert drivers.accuracy.select("language", "votes").row(0) == ("(all)", (votes["outcome"] != "tie").sum())


def test_a_system_gains_and_loses_where_it_was_made_to(study, votes):
    own, side = (pl.col("system_a") == "Birch") | (pl.col("system_b") == "Birch"), pl.col("system_a") == "Birch"
    forced = own & pl.Series(np.random.default_rng(0).random(votes.height) < 0.4)

    def won_by(axis, if_a, if_b):
        return pl.when(~forced).then(axis).when(side).then(pl.lit(if_a)).otherwise(pl.lit(if_b)).alias(axis)

    study.load(votes.with_columns(won_by("liveliness", "a", "b"), won_by("expressiveness", "b", "a")))
    table = study.drivers(system="birch").table
    assert sorted(table["axis"]) == sorted(AXES)
    assert (table["axis"][0], table["axis"][-1]) == ("liveliness", "expressiveness")
    assert table["high"][-1] < 0 < table["low"][0]


def test_arenas_are_answered_apart(study, votes):
    study.load(votes.with_columns(arena=pl.Series(["cloned", "own"] * votes.height)[: votes.height]))
    answers = [study.axes(), study.drivers(), study.reliability(draws=10), study.plan(), study.weaknesses("Dune")]
    for answer in [*answers, study.drivers(accuracy=True), study.drivers(system="Dune"), study.weak_slices("Dune")]:
        assert answer.table["arena"].unique(maintain_order=True).to_list() == ["cloned", "own"]
