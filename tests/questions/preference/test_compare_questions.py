"""Comparing, sensitivity and agreement, through the study, the command line and the pages."""

import json

import numpy as np
import polars as pl
import pytest
from support import open_page, record, text_of, votes_of

from voicerank import NoData, VoicerankError


def test_compare_has_the_fixed_columns_and_is_the_anchored_board(small_demo):
    table = small_demo.compare("aurora", "Dune").table
    assert table.columns == ["gap", "low", "high", "preference", "verdict", "votes_needed", "wins", "losses", "ties"]
    anchored = small_demo.leaderboard(anchor="Dune").table.filter(system="Aurora").select("rating", "low", "high")
    assert np.array(table.row(0)[:3]) + 1000 == pytest.approx(anchored.row(0))
    back = small_demo.compare("Dune", "Aurora").table.row(0, named=True)
    assert (back["verdict"], back["losses"], -back["high"]) == ("worse", table["wins"][0], table["low"][0])


def test_what_cannot_be_compared_says_why_and_passes_no_gate(study):
    study.load(pl.concat([record("A", "B", 80, 20, language="Hindi"), record("B", "C", 9, 9, language="Tamil")]))
    study.load(record("X", "Y", 5, 5, language="Urdu"))
    with pytest.raises(NoData, match="no chain of votes"):
        study.compare("A", "X")
    with pytest.raises(NoData, match="In Tamil, A has no votes"):
        study.compare("A", "B", where={"language": "Tamil"})
    assert "never met" in " ".join(study.compare("A", "C").notes)
    each = study.compare("A", "B", by="language")
    assert each.table.select("language", "verdict").rows() == [("Hindi", "better"), ("Tamil", "undecided")]
    assert study.compare("A", "B").passes()
    assert not each.passes("no-worse")
    for b, options in (("a", {}), ("B", {"margin": -1}), ("B", {"gap": 0}), ("B", {"gap": float("nan")})):
        with pytest.raises(VoicerankError, match=r"two different|takes"):
            study.compare("A", b, **options)


def test_one_slice_in_many_must_be_worse_than_one_alone_to_regress(study):
    slices = [record("A", "B", 60, 40, domain=f"fine {number}") for number in range(18)]
    study.load(pl.concat([*slices, record("A", "B", 38, 62, domain="unlucky"), record("A", "B", 25, 75, domain="bad")]))
    assert study.compare("A", "B", where={"domain": "unlucky"}).table["verdict"].item() == "worse"
    found = study.compare_slices("A", "B")
    assert found.table.filter(verdict="worse")["value"].to_list() == ["bad"]
    assert "behind B in bad (domain)" in found.headline


def test_an_axis_is_compared_on_its_own_answers(study):
    study.load(record("A", "B", 80, 20, noise=["b"] * 60 + ["a"] * 10 + [None] * 30))
    assert study.compare_axes("A", "B").table.select("axis", "verdict", "wins", "losses").rows() == [
        ("noise", "worse", 10, 60)
    ]
    assert study.compare("A", "B", axis="noise").table["losses"].item() == 60


def test_the_gate_sets_the_exit_code(study, cli):
    parts = {"Hindi": (400, 100), "Tamil": (30, 70), "Urdu": (11, 9)}
    study.load(pl.concat(record("New", "Old", *counts, language=name) for name, counts in parts.items()))
    assert json.loads(cli("compare", "New", "Old", "--gate", "better", "--format", "json").stdout)[0]["wins"] == 441
    undecided = cli("compare", "New", "Old", "--gate", "no-worse", "--where", "language=Urdu", fails=True)
    assert (undecided.returncode, "more votes" in undecided.stderr) == (3, True)
    assert "behind Old in Tamil" in cli("compare", "New", "Old", "--gate", "better", "--slices", fails=True).stdout


def test_language_weights_can_overturn_a_ranking_and_sensitivity_says_so(study):
    study.load(pl.concat([record("A", "B", 1_300, 700, language="Hindi"), record("A", "B", 20, 180, language="Urdu")]))
    # The mean of 65% and 10%.
    assert study.leaderboard(weights="language").table["rating"][0] == pytest.approx(1000 + 200 * np.log10(62.5 / 37.5))
    found = study.sensitivity()
    assert found.table.filter(survives=False).select("variant", "first").rows() == [("Language weights", "B")]
    assert "B overtakes A" in found.headline


def test_language_weights_follow_the_votes_of_an_axis_and_need_languages(study):
    study.load(record("A", "B", 6, 4))
    with pytest.raises(VoicerankError, match="name no language"):
        study.leaderboard(weights="language")
    noise = ["a"] * 80 + ["b"] * 20 + ["a"] * 4 + ["b"] * 6
    study.load(record("A", "B", 55, 55, language=["Hindi"] * 100 + ["Urdu"] * 10, noise=noise))
    rating = study.leaderboard(weights="language", axis="noise").table["rating"][0]
    assert rating == pytest.approx(1000 + 200 * np.log10(0.6 / 0.4))


def test_people_against_an_automatic_judge(study, cli):
    def judged(kind, *wins):
        pairs = zip(("AB", "BC", "AC"), wins, strict=True)
        sentences = [f"s{number}" for number in range(100)]
        return pl.concat(record(*pair, won, 100 - won, sentence=sentences, judge_kind=kind) for pair, won in pairs)

    study.load(judged("human", 70, 70, 85), judged("model", 70, 20, 40).with_columns(rater=pl.lit("judge")))
    study.load(record("A", "D", 5, 5))
    found = study.agreement("judge_kind")
    assert found.table.select("system", "place_first", "place_second").rows() == [("A", 1, 2), ("B", 2, 3), ("C", 3, 1)]
    assert found.table.select("spearman", "same_order", "same_answer").row(0) == pytest.approx((-0.5, 1 / 3, 205 / 300))
    assert found.table.filter(system="C")["low"].item() > 100
    assert "the rest: D." in found.notes[-1]
    sets = ("--first", "judge_kind=human", "--second", "judge_kind=model")
    assert cli("agreement", *sets).stdout.startswith(found.headline)
    assert study.compare("A", "B").table["judge_kind"].to_list() == ["human", "model"]


def test_the_timeline_takes_its_periods_from_the_dates(study):
    study.load(record("A", "B", 5, 5))
    with pytest.raises(NoData, match="no dates"):
        study.timeline()
    study.load(pl.concat([record("A", "B", 80, 20, date="2026-01-09"), record("A", "B", 20, 80, date="2026-03-02")]))
    monthly, running = (study.timeline(period="month", cumulative=flag).table.filter(system="A") for flag in (0, 1))
    assert [str(day) for day in monthly["period"]] == ["2026-01-01", "2026-03-01"]
    assert monthly["rating"].to_list() == pytest.approx([1120.41, 879.59], abs=0.01)
    assert (running["votes"].to_list(), running["rating"][-1]) == ([100, 200], pytest.approx(1000))


@pytest.mark.parametrize(
    "tallies", [[("A", "B", "a", 1)], [("A", "B", "tie", 9)], [("A", "B", "a", 4), ("C", "D", "b", 2)]]
)
def test_every_question_copes_with_the_thinnest_data(study, tallies):
    study.load(votes_of(*tallies, rater="only", date="2026-01-01"))
    answers = [study.compare("A", "B"), study.head_to_head(), study.timeline(), study.sensitivity(), study.raters()]
    assert all(answer.headline and answer.table.height and answer.chart().to_dict(validate=False) for answer in answers)
    assert answers[0].table["verdict"].item() == "undecided"
    assert "no vote is left" in study.exclusion_preview("only").headline


@pytest.mark.parametrize(
    ("page", "query", "says"),
    [
        ("compare", {"a": "Dune", "b": "Aurora"}, "Dune is worse than Aurora"),
        ("compare", {"view": "Axes"}, "6 axes"),
        ("head_to_head", {"show": "Observed minus predicted"}, "21 pairs that met"),
        ("timeline", {}, "weeks"),
        ("sensitivity", {}, "The ranking survives all 5 checks"),
        ("sensitivity", {"view": "Other votes"}, "two sets"),
    ],
)
def test_pages(small_demo, page, query, says):
    assert says in text_of(open_page(small_demo, page, **query))


def test_the_leaderboard_page_takes_a_model_and_weights(small_demo):
    app = open_page(small_demo, "leaderboard")
    app.selectbox(key="model").select("davidson")
    said = text_of(app.selectbox(key="weights").select("language").run())
    assert "Davidson's model" in said
    assert "Each language has the same total weight" in said
