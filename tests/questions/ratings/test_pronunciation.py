"""Pronunciation: the score, the coverage gate and the most-failed spans."""

import polars as pl
import pytest
from statsmodels.stats.proportion import proportion_confint

from voicerank import NoData, VoicerankError


def reviewed(system, *verdicts):
    """A span for each string, with a letter for each reviewer's verdict: y, n or u."""
    words = {"y": "yes", "n": "no", "u": "unclear"}
    rows = [
        (system, f"span {span}", f"s{span}", f"r{rater}", words[letter], "odd" if span % 2 else "even")
        for span, letters in enumerate(verdicts)
        for rater, letter in enumerate(letters)
    ]
    return pl.DataFrame(rows, ["system", "span", "sentence", "rater", "verdict", "category"], orient="row")


def test_unclear_verdicts_are_not_scored(study):
    study.load(reviewed("A", "yyu", "ynn", "yyy", "uuu"), reviewed("Mumbler", "uuu"))
    answer = study.pronunciation()
    assert answer.table.select("system", "score", "coverage").rows() == [("A", 0.75, 1), ("Mumbler", None, 0.25)]
    assert "Mumbler" not in answer.headline
    by_category = study.pronunciation(by="category", where={"system": "A"})
    assert by_category.table["score"].to_list() == pytest.approx([1, 1 / 3])
    assert study.pronunciation(where={"verdict": "unclear"}).headline.endswith("every verdict is unclear.")


@pytest.mark.parametrize("reviewers", [3, 30])
def test_a_perfect_score_on_a_few_spans_has_the_interval_of_those_spans(study, reviewers):
    study.load(reviewed("A", *["y" * reviewers] * 5))
    found = study.pronunciation().table.select("low", "high").row(0)
    assert found == pytest.approx(proportion_confint(5, 5, method="wilson"))


def test_more_reviewers_who_agree_do_not_narrow_the_interval(study):
    study.load(reviewed("Few", *["yyy"] * 16, *["nnn"] * 4), reviewed("Many", *["y" * 30] * 16, *["n" * 30] * 4))
    few, many = study.pronunciation().table["low"]
    assert few == pytest.approx(many) and few < 0.6


def test_the_coverage_gate(study):
    study.load(
        reviewed("All", *["yyy"] * 20),
        reviewed("Enough", *["yyy"] * 19, "yy"),
        reviewed("Short", *["yyy"] * 18),
    )
    gate = ["coverage", "status"]
    assert study.pronunciation().table.select(gate).rows() == [(1, "ranked"), (0.95, "ranked"), (0.9, "provisional")]
    assert study.pronunciation(where={"system": "Short"}).table.select(gate).rows() == [(0.9, "provisional")]


def test_skipping_the_hard_spans_wins_nothing(study):
    easy = ["yyy"] * 27
    study.load(reviewed("Skipper", *easy, *["nnn"] * 3), reviewed("Whole", *easy, *["yyy"] * 3, *["nnn", "yyy"] * 15))
    table = study.pronunciation().table
    assert table["system"].to_list() == ["Whole", "Skipper"]
    assert table["score"][0] - table["score"][1] == pytest.approx(0.1)


def test_a_lenient_panel_wins_nothing(study):
    strict = reviewed("B", *["yyy", "yyn", "ynn"] * 40).with_columns(rater="other " + pl.col("rater"))
    study.load(reviewed("A", *["yyy", "yyy", "yyn"] * 40), strict)
    assert study.pronunciation().table["rank"].to_list() == [1, 1]


def test_a_lone_no_is_no_sure_failure(study):
    study.load(reviewed("A", "yyyyn"))
    assert study.failed_spans().headline == "The most doubted span is “span 0” from A: only 1 of 5 verdicts said no."


def test_one_reviewer_three_times_is_one_reviewer(study):
    study.load(reviewed("A", "yyy").with_columns(rater=pl.lit("r")).drop("sentence"))
    assert study.pronunciation().table["coverage"].item() == 0


def test_the_most_failed_spans(study):
    study.load(reviewed("A", "n", "nnnnn", "yyy", "ynyyy"), reviewed("B", "y", "nnyy"), reviewed("C", "y"))
    answer = study.failed_spans("a")
    assert answer.table.select("span", "failure_rate", "others_failure_rate").rows() == [
        ("span 1", 1, 0.5),
        ("span 0", 1, 0),
        ("span 3", 0.2, None),
    ]
    assert study.failed_spans(top=1).table["system"].to_list() == ["A", "B"]
    assert study.failed_spans("C").headline == "No reviewer found a fault with C."
    with pytest.raises(NoData):
        study.failed_spans("C", where={"category": "odd"})
    with pytest.raises(VoicerankError, match="public"):
        study.public().failed_spans()
