"""Listening tests that disagree are answered apart, and those that agree together."""

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect
from simulations.pooling import STUDIES, share_apart
from support import open_page, record, text_of

import voicerank
from voicerank.analytics.pairwise.disagreement import agreeing_tests
from voicerank.analytics.pairwise.votes import votes_from_frame
from voicerank.questions.parts import TESTS_APART


def month(test, wins, losses, date):
    """Both orders of play, two languages and an axis, among ten raters and twenty sentences."""
    votes = pl.concat([record("new", "prod", wins, losses), record("prod", "new", losses, wins)])
    place = pl.int_range(pl.len())
    return votes.with_columns(
        rater=pl.format("r{}", place % 10),
        sentence=pl.format("s{}", place // 3 % 20),
        language=(place // 3 % 2).replace_strict([0, 1], ["Hindi", "Tamil"]),
        noise=pl.when(place % 7 > 0).then("outcome").otherwise(pl.lit("both_good")),
        test=pl.lit(test),
        voted_at=pl.lit(date),
    )


@pytest.fixture(scope="module")
def reversal(tmp_path_factory):
    """`new` wins in March and May, and loses in April."""
    study = voicerank.open(tmp_path_factory.mktemp("reversal"))
    months = ("march", 150, 50, "2026-03-02"), ("april", 35, 65, "2026-04-06"), ("may", 72, 28, "2026-05-04")
    study.load(pl.concat(month(*one) for one in months))
    return study


@pytest.mark.parametrize("name", list(STUDIES)[:2])
def test_tests_that_agree_are_seldom_parted(name):
    assert share_apart(STUDIES[name], studies=300) <= 0.07


@pytest.mark.parametrize(
    ("wins", "groups"),
    [
        ([60] * 150 + [15], [list(range(150)), [150]]),
        ([80, 20] * 3, [[0, 2, 4], [1, 3, 5]]),
        ([90, 50, 10, 88], [[0, 3], [1], [2]]),
        ([55, 60, 52], [[0, 1, 2]]),
    ],
)
def test_only_the_tests_that_disagree_are_parted(wins, groups):
    votes = votes_from_frame(pl.concat(record("A", "B", won, 100 - won) for won in wins))
    assert agreeing_tests([(votes, np.arange(len(votes)) // 100)], len(wins)) == groups


def test_each_group_of_tests_has_its_own_verdict_and_board(reversal):
    compared = reversal.compare("new", "prod")
    assert compared.table.select("test", "verdict", "wins").rows() == [
        ("april", "worse", 70),
        ("march and may", "better", 444),
    ]
    assert reversal.leaderboard().headline == (
        "In test april, prod leads, ahead of new. In tests march and may, new leads, ahead of prod."
    )
    assert reversal.leaderboard(query="from votes").table.equals(reversal.leaderboard().table)
    assert reversal.leaderboard(pool_tests=True).table["votes"].to_list() == [800, 800]
    assert "test" not in reversal.compare("new", "prod", where={"test": ["march", "may"]}).table


@pytest.mark.parametrize(
    "ask",
    [
        lambda study: study.leaderboard(by="language", axis="noise"),
        lambda study: study.compare_slices("new", "prod"),
        lambda study: study.compare_axes("new", "prod"),
        lambda study: study.head_to_head(),
        lambda study: study.timeline(period="year"),
        lambda study: study.timeline(cumulative=True),
        lambda study: study.sensitivity(),
        lambda study: study.agreement("language"),
        lambda study: study.first_played(),
        lambda study: study.raters(),
        lambda study: study.exclusion_preview([("r1", "march"), ("r1", "april")]),
        lambda study: study.reliability(draws=10),
        lambda study: study.plan(),
        lambda study: study.axes(),
        lambda study: study.drivers(),
        lambda study: study.weaknesses("new"),
        lambda study: study.weak_slices("new"),
    ],
)
def test_every_question_keeps_them_apart(reversal, ask):
    answer = ask(reversal)
    assert TESTS_APART in answer.notes
    assert "april" in answer.table["test"]


def test_one_slice_in_many_needs_more_to_part_its_tests(study):
    wins = {"one": [50] * 9 + [58], "two": [50] * 9 + [42]}
    study.load(
        pl.concat(
            record("A", "B", won, 100 - won, test=t, domain=f"d{n}") for t in wins for n, won in enumerate(wins[t])
        )
    )
    assert len(study.leaderboard(where={"domain": "d9"}).parts) == 2
    assert len(study.leaderboard(by="domain").parts) == 10


def test_a_rater_is_not_blamed_for_their_test_s_result(reversal):
    assert reversal.raters().flagged.is_empty()


def test_tests_that_take_turns_stay_on_one_timeline(reversal):
    found = reversal.timeline(period="month")
    assert found.table.filter(system="new")["votes"].to_list() == [400, 200, 200]
    assert "in the month of 1 Apr 2026 than at other times. The periods hold different" in found.headline


def test_tests_that_disagree_on_an_axis_alone_are_apart_on_that_axis(study):
    for test, quiet in (("one", "a"), ("two", "b")):
        study.load(record("A", "B", 60, 40, test=test, noise=[quiet] * 80 + ["both_good"] * 10 + [None] * 10))
    assert len(study.leaderboard().parts) == 1
    assert study.axes().headline == "In test one, A leads on noise. In test two, B leads on noise."
    assert [section.title for section in study.report().sections] == ["Overall board", "Axes", "Axes"]


def test_the_public_gets_the_boards_apart_without_the_tests_names(reversal):
    assert reversal.public().leaderboard().table["test"].unique(maintain_order=True).to_list() == ["#1", "#2 and #3"]
    report = reversal.report()
    assert report.headline.startswith("In test #1, prod leads")
    assert "april" not in report.html
    assert "In test april, prod leads" in reversal.report(public_fields="test").headline


@pytest.mark.parametrize("page", ["leaderboard", "languages", "compare", "axes", "weak_spots"])
def test_pages_show_both(reversal, page):
    said = text_of(open_page(reversal, page))
    assert "test april" in said and "tests march and may" in said


def test_each_group_s_chart_fits_its_column(reversal, serve, page):
    page.goto(f"{serve('serve', '--workspace', reversal.folder)}/reliability")
    charts = page.get_by_test_id("stVegaLiteChart")
    expect(charts.locator(".marks")).to_have_count(4)
    overflows = "chart => chart.querySelector('.marks').getBoundingClientRect().width > chart.clientWidth + 1"
    assert not any(chart.evaluate(overflows) for chart in charts.all())
