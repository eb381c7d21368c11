"""What a report holds, and what it must never hold."""

import re
from html.parser import HTMLParser

import polars as pl
import pytest
from support import votes_of

import voicerank
from voicerank import NoData, VoicerankError
from voicerank.report import svg

HOSTILE = ['<script>alert(1)</script><img src="x">', '"><a href="x" onclick="x">{{ 7 * 7 }}', "தமிழ் & عربي"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.drawn = [], [], "", ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data
        self.drawn += data if self.lasttag == "text" else ""


def assert_inert(html):
    page = Page(html)
    assert not {"script", "img", "image", "link", "iframe", "object", "foreignobject"} & set(page.tags)
    assert not [name for name, _ in page.attributes if name.startswith("on") or name == "src"]
    assert all(value.startswith("#") for name, value in page.attributes if name.endswith("href"))
    assert not re.search(r"https?:|@import|url\((?!#)", html)


@pytest.fixture(scope="module")
def sensitive(tmp_path_factory):
    study = voicerank.open(tmp_path_factory.mktemp("sensitive"))
    first, second, third = HOSTILE
    pairs = [(a, b, outcome, 10) for a, b in ((first, second), (second, third)) for outcome in "aab"]
    columns = {
        "rater": [f"secret-rater-{index % 6}" for index in range(60)],
        "text": [f"secret text {index % 5}" for index in range(60)],
        "team": ["secret-north", "secret-south"] * 30,
        "language": [first] * 45 + ["Tamil"] * 15,
        **{axis: ["a", "b", "both_good", "both_bad"] * 15 for axis in ("noise", "liveliness", "expressiveness")},
    }
    prices = {"system": HOSTILE, "price_per_million": [0, 2, 3], "provider": "secret-maker", "plan": "secret-deal"}
    study.load({"votes": votes_of(*pairs, **columns), "systems": pl.DataFrame(prices)})
    return study


def test_the_demos_report(small_demo, tmp_path):
    report = small_demo.report(tmp_path / "new" / "report.html", max_price=30, since="2026-01-01")
    html = (tmp_path / "new" / "report.html").read_text("utf-8")
    page = Page(html)
    assert_inert(html)
    assert [section.title for section in report.sections][:4] == ["Shortlist", "Overall board", "By language", "Axes"]
    assert report.headline == small_demo.shortlist(max_price=30, since="2026-01-01").headline
    for said in (report.headline, "since 2026-01-01", str(report.made_on.year), "Bradley-Terry", "Simulated data"):
        assert said in page.text
    for row in small_demo.leaderboard().table.iter_rows(named=True):
        assert f"{row['low']:.0f} to {row['high']:.0f}" in page.text
        assert row["system"] in page.drawn
    assert not re.search(r"\bR\d{4}\b", html)


def test_users_text_stays_text_and_private_fields_stay_out(sensitive):
    html = sensitive.report(title=HOSTILE[0], max_price=2).html
    assert_inert(html)
    assert all(name in Page(html).drawn for name in HOSTILE)
    assert "secret" not in html


def test_any_name_can_be_drawn(study):
    names = ["a\x01b", "a\x02b", "nul\0", "end\uffff", "constructor", "__proto__", "x" * 50_000, "x" * 50_001]
    duels = [(name, "plain", outcome, 6) for name in names for outcome in "ab"]
    study.load(votes_of(*duels, language=["odd\x0c\x07one", "Tamil"] * 48))
    drawn = Page(study.report(title="\ud800").html).drawn
    assert all(name in drawn for name in ("a␁b", "a␂b", "constructor", "__proto__"))


def test_a_chart_that_ends_its_renderer_is_an_error_and_the_old_report_stays(study, tmp_path, monkeypatch):
    study.load(votes_of(("a\x01b", "plain", "a", 6), ("a\x01b", "plain", "b", 6)))
    (out := tmp_path / "report.html").write_text("the old report")
    monkeypatch.setattr(svg, "_STAND_INS", {})
    with pytest.raises(VoicerankError, match="could not be drawn"):
        study.report(out)
    assert out.read_text() == "the old report"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"where": {"team": "secret-north"}}, "public_fields=team"),
        ({"grid": "Team"}, "public_fields=team"),
        ({"where": {"Rater": "secret-rater-1"}}, "never holds rater ids"),
        ({"grid": "rater", "public_fields": ["rater"]}, "never holds rater ids"),
        ({"public_fields": ["taem"]}, "Did you mean team"),
        ({"where": {"language": "Hindi"}}, "Unknown language"),
    ],
)
def test_a_private_or_mistaken_filter_is_refused(sensitive, tmp_path, options, said):
    with pytest.raises(VoicerankError, match=said):
        sensitive.report(tmp_path / "report.html", **options)
    assert not (tmp_path / "report.html").exists()


def test_only_the_owner_may_allow_a_field(sensitive):
    report = sensitive.report(where={"team": "SECRET-NORTH"}, public_fields=["team"])
    assert str(report.filters) == "team: secret-north"
    with pytest.raises(VoicerankError, match="public view"):
        sensitive.public().report(public_fields=["team"])
    with pytest.raises(VoicerankError, match="Unknown field"):
        sensitive.public().report(where={"team": "secret-north"})


def test_sections_without_data_are_left_out_and_arenas_stay_apart(study):
    with pytest.raises(NoData):
        study.report()
    study.load(votes_of(("A", "B", "a", 40), ("A", "B", "b", 5), arena="controlled"))
    assert [section.title for section in study.report().sections] == ["Overall board"]
    study.load(votes_of(("A", "B", "a", 5), ("A", "B", "b", 40), arena="provider"))
    report = study.report()
    assert [section.answer.parts[0].leaders for section in report.sections] == [["A"], ["B"]]
    assert report.sections[1].title == "Overall board (arena: provider)"


def test_a_study_of_ratings_alone_has_a_report(study):
    scores = [4, 5, 4, 3, 5, 4, 4, 5, 3, 4, 5, 4, 4, 3, 5, 4, 4, 5]
    study.load(pl.DataFrame({"system": "A", "score": scores, "rater": [f"secret-{index}" for index in range(18)]}))
    report = study.report()
    assert [section.title for section in report.sections] == ["Mean opinion scores"]
    assert "3.82 to 4.52" in report.html
    assert "secret" not in report.html
    assert "Bradley-Terry" not in report.html


def test_a_report_does_not_replace_a_data_file(sensitive, tmp_path):
    (tmp_path / "votes.csv").write_text("kept")
    with pytest.raises(VoicerankError, match=r"ends in \.html"):
        sensitive.report(tmp_path / "votes.csv")
    assert (tmp_path / "votes.csv").read_text() == "kept"
