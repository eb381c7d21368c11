"""Flags, exclusion and its undoing, through the study, the command line and the page."""

import json

import polars as pl
import pytest
from support import open_page, text_of, votes_of

from voicerank import NoData, VoicerankError
from voicerank.demo.study import simulate_study


@pytest.fixture
def panel(study):
    """Ten raters who lean to Ash, and one who gives Elm so many votes that it leads."""
    mixed = ("Ash", "Elm", "a", 7), ("Elm", "Ash", "b", 7), ("Ash", "Elm", "b", 3), ("Elm", "Ash", "a", 3)
    honest = [votes_of(*mixed, rater=f"r{number}") for number in range(10)]
    study.load(pl.concat([*honest, votes_of(("Ash", "Elm", "b", 80), ("Elm", "Ash", "a", 80), rater="shill")]))
    return study


def test_the_demo_s_planted_raters_are_flagged(study):
    simulated = simulate_study(votes=40_000)
    study.load(simulated.votes)
    table = study.raters().table
    assert table.columns[:3] == ["rater", "votes", "flags"]
    flags = dict(table.select("rater", "flags").rows())
    expected = {"always first": "same side", "backwards": "backwards", "random": "too fast"}
    assert len(simulated.habit) == 6
    assert all(expected[habit] in flags[rater] for rater, habit in simulated.habit.items())
    assert sum(bool(found) for rater, found in flags.items() if rater not in simulated.habit) <= 0.03 * len(flags)


def test_chosen_and_rejected_show_no_side(study):
    study.load(pl.DataFrame({"chosen": ["A", "B"] * 40, "rejected": ["B", "A"] * 40, "rater": "only"}))
    assert study.raters().table.select("flags", "side_a_share").row(0) == ([], None)
    with pytest.raises(NoData, match="played first"):
        study.first_played()


def test_fast_answers_and_failed_checks_are_flagged_in_any_slice(study):
    def answers(rater, seconds, passed, failed):
        reasons = [None] * 4 + ["attention check passed"] * passed + ["attention check failed"] * failed
        tallies = ("A", "B", "a", 2), ("A", "B", "b", 2 + passed + failed)
        more = {"exclusion_reason": reasons, "language": ["Hindi"] * 4 + ["Urdu"] * (passed + failed)}
        return votes_of(*tallies, rater=rater, seconds_taken=seconds, audio_seconds=8.0, **more)

    study.load(pl.concat([answers("hasty", 2.0, 3, 0), answers("asleep", 9.0, 1, 2), answers("slipped", 9.0, 9, 1)]))
    assert study.raters(where={"language": "Hindi"}).table.select("rater", "flags", "evidence").rows() == [
        ("asleep", ["failed checks"], ["Failed 2 of 3 attention checks"]),
        ("hasty", ["too fast"], ["Answered before the audio could have ended in 4 of 4 timed votes"]),
        ("slipped", [], []),
    ]


def test_a_prolific_rater_is_flagged_and_not_those_whom_they_outvote(panel):
    assert panel.raters().flagged["rater"].to_list() == ["shill"]
    assert panel.sensitivity().table.filter(first="Ash")["variant"].to_list() == ["Without flagged raters"]


def test_exclusion_is_previewed_recorded_and_undone(panel, cli):
    before = panel.leaderboard().table
    preview = cli("exclude", "shill", "--format", "json")
    assert "Without 160 votes, Ash overtakes Elm" in preview.stderr
    assert panel.leaderboard().table.equals(before)
    cli("exclude", "--flagged", "--apply", "--note", "paid by Elm")
    after = dict(panel.leaderboard().table.select("system", "rating").rows())
    assert {row["system"]: row["rating_after"] for row in json.loads(preview.stdout)} == pytest.approx(after)
    with pytest.raises(VoicerankError, match="Not excluded: r1"):
        panel.restore_raters([("r1", None)])
    [entry] = json.loads(cli("restore", "shill", "--format", "json").stdout)
    assert (entry["rater"], entry["note"], bool(entry["restored_at"])) == ("shill", "paid by Elm", True)
    assert panel.leaderboard().table.equals(before)


def test_an_id_holds_within_its_test(study):
    for test, votes in (("one", 3), ("two", 5)):
        study.load(votes_of(("A", "B", "a", votes), ("A", "B", "b", 1), rater="r1", test=test))
    assert study.raters().table.select("rater", "test", "votes").rows() == [("r1", "one", 4), ("r1", "two", 6)]
    with pytest.raises(VoicerankError, match="`test`"):
        study.exclusion_preview("r1")
    with pytest.raises(VoicerankError, match="Did you mean r1"):
        study.exclude_raters([("r1", "one"), ("r11", None)])
    assert study.excluded_raters().active() == []
    assert study.exclusion_preview("r1", test="two").table["votes_removed"].to_list() == [6, 6]


def test_a_rater_with_no_test_is_not_their_namesake_in_a_test(study):
    study.load(votes_of(("A", "B", "a", 3), rater="r01"))
    study.load(votes_of(("A", "B", "b", 5), rater="r01", test="april"))
    assert study.exclusion_preview("r01").table["votes_removed"].to_list() == [3, 3]
    study.exclude_raters("r01")
    assert (study.excluded_raters().active(), study.counts().table["votes"].item()) == ([("r01", None)], 5)
    with pytest.raises(VoicerankError, match="Not excluded: r01 of the test april"):
        study.restore_raters("r01", test="april")
    study.exclude_raters("r01", test="april")
    study.restore_raters("r01")
    assert study.excluded_raters().active() == [("r01", "april")]
    with pytest.raises(VoicerankError, match=r"Not excluded: r01\."):
        study.restore_raters("r01")
    with pytest.raises(VoicerankError, match=r"These tests do: \(none\), april"):
        study.exclude_raters("r01", test="may")


def test_an_id_that_a_raters_file_describes_means_the_one_who_answered(study):
    study.load(pl.DataFrame({"rater": ["r01"], "native": ["yes"]}))
    study.load(votes_of(("A", "B", "b", 5), rater="r01", test="april"))
    study.exclude_raters("r01")
    assert study.excluded_raters().active() == [("r01", "april")]
    study.load(votes_of(("A", "B", "a", 3), rater="r01", test="may"))
    assert study.counts().table["votes"].item() == 3
    study.restore_raters("r01")
    assert study.counts().table["votes"].item() == 8


def test_the_public_sees_no_rater(panel):
    public = panel.public()
    for question in (public.raters, public.excluded_raters, lambda: public.exclusion_preview("r1")):
        with pytest.raises(VoicerankError, match="boards only"):
            question()
    with pytest.raises(VoicerankError, match="boards only"):
        public.exclude_raters([("r1", None)])


def test_the_page_excludes_after_a_preview_and_restores(panel):
    app = open_page(panel, "raters", view="Exclude", flagged="true")
    assert "Ash overtakes Elm" in text_of(app)
    next(button for button in app.button if button.label == "Exclude 1 rater").click().run()
    assert panel.excluded_raters().active() == [("shill", None)]
    app.multiselect(key="restore").select(("shill", None)).run()
    next(button for button in app.button if button.label == "Restore").click().run()
    assert "No rater is excluded" in text_of(app)


@pytest.mark.parametrize(
    ("view", "says"), [("Flags", "flagged"), ("Played first", "Being played first"), ("Listener groups", "native: yes")]
)
def test_the_page_s_views(small_demo, view, says):
    assert says in text_of(open_page(small_demo, "raters", view=view))
