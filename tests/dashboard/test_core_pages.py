"""The pages without a browser: what they say, for every shape of study."""

import pytest
from support import open_page, text_of, votes_of

import voicerank
from voicerank.dashboard.menu import PAGES
from voicerank.dashboard.sharing import Sharing, is_loopback


@pytest.mark.parametrize("spec", [spec for spec in PAGES if spec.name != "listeners"], ids=lambda spec: spec.name)
def test_every_page_of_the_demo_opens_and_says_that_it_is_simulated(small_demo, spec):
    app = open_page(small_demo, spec.name)
    assert app.title[0].value == spec.title
    assert any("Simulated data" in element.value for element in app.markdown)
    assert 'role="alert"' not in "".join(element.proto.body for element in app.get("html"))


def test_every_listed_page_copes_with_a_bare_study(study):
    study.load(votes_of(("X", "Y", "a", 3), ("Y", "Z", "tie", 1), ("P", "Q", "b", 1)))
    listed = [spec for spec in PAGES if spec.has_data(study)]
    assert "languages" not in [spec.name for spec in listed]
    for spec in listed:
        assert open_page(study, spec.name).title[0].value == spec.title


def test_the_grid_marks_what_was_not_tested(small_demo):
    assert text_of(open_page(small_demo, "languages")).count("not tested") == 17


@pytest.mark.parametrize(("part", "said"), [("Pairs", "21 of 21 possible pairs"), ("Exclusions", "no answer")])
def test_the_study_page(small_demo, part, said):
    assert said in text_of(open_page(small_demo, "study", part=part))


@pytest.mark.parametrize("query", [{"language": "Tamill"}, {"where.site": "north"}, {"since": "spring"}])
def test_an_unknown_filter_in_the_address_never_widens_the_slice(small_demo, query):
    app = open_page(small_demo, "leaderboard", **query)
    assert not app.dataframe and any(word in text_of(app) for word in ("Unknown", "takes a date"))


def test_a_click_that_still_sends_the_earlier_address_loses_no_filter(small_demo):
    app = open_page(small_demo, "leaderboard", language="Tamil")
    app.sidebar.multiselect(key="filter_domain").select("News").run()
    del app.query_params["domain"]
    app.sidebar.multiselect(key="filter_accent").select("Urban").run()
    assert "Language: Tamil; domain: News; accent: Urban" in text_of(app)


def test_arenas_show_one_at_a_time(study):
    study.load(votes_of(("X", "Y", "a", 80), ("X", "Y", "b", 20), arena="own"))
    study.load(votes_of(("X", "Y", "a", 10), ("X", "Y", "b", 70), arena="cloned"))
    assert "For arena own, X leads" in text_of(open_page(study, "leaderboard"))
    assert "For arena cloned, Y leads" in text_of(open_page(study, "leaderboard", arena="cloned"))


def test_the_sql_page_shows_its_cap_and_ranks_rows(small_demo):
    assert "Showing the first 1,000 rows" in text_of(open_page(small_demo, "sql", q="from votes"))
    assert "Aurora leads" in text_of(open_page(small_demo, "sql", q="from votes", show="Rank these rows"))


def test_who_may_sign_in():
    sharing = Sharing(allowed=("@example.org", "Guest@example.com"))
    addresses = ["a@example.org", "guest@example.com", "a@example.com", "a@bad-example.org", "example.org", ""]
    assert [sharing.admits(address) for address in addresses] == [True, True, False, False, False, False]
    assert [is_loopback(host) for host in ("127.0.0.1", "::1", "0.0.0.0", None)] == [True, True, False, False]


def test_the_study_page_gives_ties_in_percent(study):
    study.load(votes_of(("X", "Y", "a", 3), ("X", "Y", "tie", 1), ("X", "Y", "b", 1), domain=[*"aaaab"]))
    assert open_page(study, "study").dataframe[0].value["tie_share"].tolist() == [25, 0]


def test_llmfao_lists_only_the_pages_that_it_has_data_for(study, reference_data):
    study.load(reference_data / "llmfao" / "votes.csv")
    listed = " ".join(spec.name for spec in PAGES if spec.has_data(study))
    assert (
        listed == "leaderboard compare head_to_head weak_spots reliability sensitivity raters report study imports sql"
    )
    app = open_page(study, "raters")
    assert not app.sidebar.multiselect and [tab.label for tab in app.tabs] == ["Flags", "Exclude", "Played first"]


def test_the_demo_takes_no_files(tmp_path):
    for folder, uploaders in ((tmp_path / "cache" / "voicerank" / "demo-1", 0), (tmp_path / "own", 1)):
        (study := voicerank.open(folder)).load(votes_of(("X", "Y", "a", 3), simulated=True))
        assert len(open_page(study, "imports").get("file_uploader")) == uploaders


def test_a_page_names_an_option_as_a_control(study):
    study.load(votes_of(("A", "B", "a", 20), ("A", "B", "b", 20)))
    shown = text_of(open_page(study, "compare"))
    assert "the smallest that matters with “Gap”" in shown and "`" not in shown
