import pytest
from support import votes_of

from voicerank.errors import NoData, VoicerankError


def test_the_curve_ends_at_the_leaderboard_and_repeats_with_its_seed(small_demo):
    first, again, other = (small_demo.reliability("sentence", draws=10, seed=seed).table for seed in (1, 1, 2))
    board = small_demo.leaderboard().table
    assert first.equals(again) and not first.equals(other)
    assert first["size"].gather([0, -1]).to_list() == [5, small_demo.counts().table["sentences"].item()]
    assert first["interval_width"][-1] == pytest.approx((board["high"] - board["low"]).mean())


def test_votes_without_raters_can_be_drawn_one_by_one(study):
    study.load(votes_of(("A", "B", "a", 40), ("A", "B", "b", 10), ("B", "C", "a", 30), ("X", "Y", "a", 5)))
    with pytest.raises(NoData, match='unit="vote"'):
        study.reliability()
    answer = study.reliability("vote", draws=10)
    assert answer.table["size"][-1] == 80
    assert any("X and Y" in note for note in answer.notes)


def test_a_plan_prices_each_way_and_names_the_cheapest(small_demo):
    plan = small_demo.plan(margin=22, cost_per_vote=0.1, cost_per_sentence=50)
    raters, sentences, both = plan.table.rows(named=True)
    assert (raters["sentences"], sentences["raters"]) == (0, 0)
    assert both["votes"] < min(raters["votes"], sentences["votes"])
    assert sentences["cost"] == pytest.approx(0.1 * sentences["votes"] + 50 * sentences["sentences"])
    assert f"add {raters['raters']:,} raters, with" in plan.headline


def test_a_plan_says_when_nothing_is_needed_and_when_one_way_cannot_work(small_demo):
    assert "already large enough" in small_demo.plan(margin=100).headline
    tight = small_demo.plan(margin=2)
    assert tight.table["votes"].is_null().to_list() == [True, True, False]
    assert "More raters or sentences alone will not get there." in tight.headline


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        ("reliability", {"unit": "raters"}, "Did you mean rater"),
        ("reliability", {"systems": 8}, "2 to 7"),
        ("reliability", {"draws": 0}, "`draws` takes"),
        ("reliability", {"where": {"rater": "R0001"}}, "only one rater"),
        ("plan", {"margin": 5, "gap": 5}, "not both"),
        ("plan", {"margin": 0}, "above 0"),
        ("plan", {"cost_per_vote": -1}, "0 or more"),
        ("plan", {"gap": 5, "systems": ["Birch"]}, "name a second"),
        ("plan", {"systems": ["Ember"], "where": {"language": "Urdu"}}, "no votes that compare Ember"),
    ],
)
def test_mistakes_are_named(small_demo, question, options, message):
    with pytest.raises(VoicerankError, match=message):
        getattr(small_demo, question)(**options)


def test_raters_who_agree_on_two_sentences_do_not_settle_the_board(study):
    raters = [f"r{number}" for number in range(8)]
    study.load(votes_of(("X", "Y", "a", 24), ("X", "Y", "b", 8), rater=raters * 4, sentence=["s1"] * 24 + ["s2"] * 8))
    assert study.reliability("rater").headline.startswith("The order of the 2 systems has not settled: no gap")
