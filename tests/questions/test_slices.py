"""Filters, parts, and the sentences that boards are given in."""

import json
from datetime import date

import polars as pl
import pytest
from support import stored, votes_of

import voicerank
from voicerank import NoData, VoicerankError

CLEAR = [("A", "B", "a", 150), ("A", "B", "b", 50)]
SLICES = [
    {"where": {"language": ["Tamil", "hi"], "input_type": "CODE-MIXED"}},
    {"where": {"rater_age": "18-25", "Voice Gender": "male"}, "since": "2026-02-01", "until": date(2026, 3, 1)},
    {"where": {"system_a": "aurora"}},
]


@pytest.mark.parametrize("filters", SLICES)
def test_a_slice_is_the_fit_to_the_rows_of_its_sql(small_demo, filters):
    board = small_demo.leaderboard(**filters)
    again = small_demo.leaderboard(query=board.sql)
    assert 0 < board.table["votes"].sum() < 12_000
    assert again.table["rating", "low"].to_numpy() == pytest.approx(board.table["rating", "low"].to_numpy())


def test_by_gives_each_value_its_own_fit(small_demo):
    table = small_demo.leaderboard(by="language").table
    assert table.columns[:2] == ["language", "system"]
    assert table.filter(language="Urdu").drop("language").equals(small_demo.leaderboard(where={"language": "ur"}).table)


def test_the_demo_has_its_shape_and_something_to_find():
    demo = voicerank.demo()
    assert demo.counts().table["votes"].item() + demo.exclusions().table["votes"].sum() == 120_000
    assert [len(demo.values(field)) for field in ("system_a", "language", "domain")] == [7, 10, 16]
    assert len(demo.axis_names()) == 6
    assert demo.leaderboard().headline.startswith("Aurora leads")
    assert demo.leaderboard(where={"language": "Tamil"}).headline.startswith("In Tamil, Cedar leads")
    mixed, plain = (demo.leaderboard(where={"input_type": kind}).table["system"] for kind in ("code-mixed", "symbolic"))
    assert not mixed.equals(plain)


def test_simulated_data_is_labelled_in_every_export(small_demo, study):
    board = small_demo.leaderboard()
    assert "simulated" in board.caption and "Simulated" in board.chart().to_json()
    assert all(row["simulated"] for row in json.loads(board.export("json")))
    study.load(votes_of(*CLEAR))
    assert b"simulated" not in study.leaderboard().export("csv")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"where": {"langauge": "Tamil"}}, "Did you mean language"),
        ({"where": {"language": "Tamill"}}, "Did you mean Tamil"),
        ({"where": {"language": "x' or 1=1 --"}}, "Unknown language"),
        ({"by": "domian"}, "Did you mean domain"),
        ({"since": "03/04/2026"}, "2026-03-31"),
        ({"since": "2030-01-01"}, "No votes match since 2030-01-01"),
        ({"anchor": "Aurra"}, "Did you mean Aurora"),
        ({"anchor": "Ember", "where": {"language": "Urdu"}}, "no votes in this slice"),
        ({"resamples": 100}, 'interval="vote"'),
        ({"axis": "nois"}, "Did you mean noise"),
    ],
)
def test_a_mistake_names_its_cause(small_demo, options, said):
    with pytest.raises(VoicerankError, match=said):
        small_demo.leaderboard(**options)


def test_until_includes_its_whole_day(study):
    study.load(votes_of(("A", "B", "tie", 3), voted_at=["2026-03-01 00:00", "2026-03-02 23:59:59", "2026-03-03 00:00"]))
    assert study.counts(since="2026-03-01", until="2026-03-02").table["votes"].item() == 2


def test_unlike_things_are_never_pooled(study):
    study.load(votes_of(*CLEAR), votes_of(("A", "B", "b", 90), ("A", "B", "a", 10), judge_kind="model"))
    assert study.leaderboard().table.filter(rank=1)["judge_kind", "system"].rows() == [("human", "A"), ("model", "B")]
    assert "judge_kind" not in study.leaderboard(where={"judge_kind": "model"}).table.columns
    assert stored(study, "select count(*) from results_by_language") == [(4,)]


def test_own_columns_and_empty_values_are_slices(study):
    study.load(votes_of(*CLEAR, Group=["x", None] * 100))
    assert study.leaderboard(by="group").table["by_group"].unique(maintain_order=True).to_list() == ["x", "(none)"]
    assert study.counts(where={"group": None}).table["votes"].item() == 100


def test_attributes_become_filters_and_the_latest_import_wins(study):
    study.load(
        votes_of(("A", "B", "a", 3), rater=["r1", "r2", "r1"], sentence=["s1", "s2", "s2"], domain=["News", None, None])
    )
    study.load(pl.DataFrame({"sentence": ["s1", "s2"], "domain": ["Legal", "Legal"], "text": ["one", "two"]}))
    study.load(pl.DataFrame({"rater": ["r1", "r2"], "Age": ["20", "30"]}))
    study.load(pl.DataFrame({"rater": ["r2"], "age": ["31"]}))
    expected = [("Legal", "two", "20"), ("Legal", "two", "31"), ("News", "one", "20")]
    assert sorted(stored(study, "select domain, text, rater_age from votes")) == expected
    assert study.counts(where={"domain": "legal", "rater_age": 20}).table["votes"].item() == 1
    study.undo(4)
    assert stored(study, "select rater, age from raters order by 1") == [("r1", "20"), ("r2", "30")]


def test_ids_hold_within_their_test(study):
    for test in ("one", "two"):
        study.load(votes_of(("A", "B", "a", 1), rater="r1", vote_id="1", sentence="s1"), set={"test": test})
    assert study.counts().table["votes", "raters", "sentences"].row(0) == (2, 2, 2)


def test_voices_of_one_system_can_be_ranked(study):
    study.load(
        votes_of(("A", "A", "a", 70), ("A", "A", "b", 30), ("A", "B", "tie", 40), voice_a="Asha", voice_b="Ravi")
    )
    table = study.leaderboard(voices=True).table
    assert sorted(table["system", "votes"].rows()) == [("A · Asha", 140), ("A · Ravi", 100), ("B · Ravi", 40)]


@pytest.mark.parametrize(
    ("tallies", "headline"),
    [
        (CLEAR, "A leads, ahead of B."),
        ([("A", "B", "a", 52), ("A", "B", "b", 48)], "A and B are too close to call."),
        ([("A", "B", "a", 5)], "A and B are too close to call. This is provisional."),
        ([*CLEAR, ("B", "C", "a", 101), ("B", "C", "b", 99)], "A leads; B and C are too close to call for second."),
        (
            [*CLEAR, ("Y", "Z", "tie", 50)],
            "The votes form 2 groups that cannot be compared. In the largest, A leads, ahead of B.",
        ),
    ],
)
def test_the_headline_claims_no_more_than_the_ranks(study, tallies, headline):
    study.load(votes_of(*tallies))
    assert study.leaderboard().headline == headline


def test_the_notes_say_what_the_intervals_allow_for(study):
    study.load(votes_of(*CLEAR, rater="me", text=[f"text {number % 20}" for number in range(200)]))
    [note] = study.leaderboard().notes
    assert note == "The 95% intervals allow for differences between sentences; the data names only one rater."


def test_a_field_s_name_is_put_in_the_plural(study):
    countries = [name for name in "VWXYZ" for _ in range(200)]
    study.load(votes_of(*CLEAR * 4, ("A", "B", "tie", 200), country=countries))
    assert study.leaderboard(by="country").headline.startswith("A leads in 4 of 5 countries")


def test_views_agree_with_the_board(small_demo):
    for field in ("language", "domain", "accent", "input_type"):
        assert stored(small_demo, f"from results_by_{field} where wins + losses + ties != votes") == []
    viewed = stored(small_demo, "select system, votes, win_rate from results_by_language where language = 'Odia'")
    board = small_demo.leaderboard(where={"language": "Odia"}).table["system", "votes", "win_rate"]
    assert sorted(viewed) == [pytest.approx(row) for row in sorted(board.rows())]


def test_the_overview_adds_up(small_demo):
    votes = small_demo.counts().table["votes"].item()
    assert small_demo.counts(by="domain").table["votes"].sum() == small_demo.pairs().table["votes"].sum() == votes
    assert small_demo.demographics().table.filter(attribute="age")["votes"].sum() == votes


def test_the_public_sees_boards_and_listed_fields_only(small_demo):
    public = small_demo.public(["voice gender"])
    assert public.slicing_fields() == ["language", "domain", "accent", "input_type", "voice_gender"]
    assert public.leaderboard(by="voice_gender").table.height == 14
    for options in ({"by": "rater"}, {"where": {"rater_age": "18-25"}}, {"where": {"text": "x"}}):
        with pytest.raises(VoicerankError, match="Unknown field"):
            public.leaderboard(**options)
    for forbidden in (
        lambda: public.sql("from votes"),
        lambda: public.undo(1),
        lambda: public.leaderboard(query="from votes"),
    ):
        with pytest.raises(VoicerankError, match="boards only"):
            forbidden()


def test_an_empty_workspace_says_what_to_do_and_is_not_created(study):
    with pytest.raises(NoData, match="voicerank import"):
        study.leaderboard()
    assert not study.folder.exists()


def test_comments_ids_and_the_sides_of_a_vote_are_filters_but_not_slices(study):
    names = ["id", "comment", "rater_notes", "model_x", "model_y", "left_seed", "right_seed", "phase_1", "site"]
    study.load(votes_of(("X", "Y", "a", 2), **{name: ["p", "q"] for name in names}))
    assert study.slicing_fields() == ["phase_1", "site"]
    assert study.counts(where={"model_x": "p", "comment": "p"}).table["votes"].item() == 1
