"""Importing twice changes nothing; undo and aliases take back exactly what they should."""

import polars as pl
import pytest
from support import stored, votes_of

from voicerank import VoicerankError

NUMBERED = pl.int_range(pl.len())
BASE = votes_of(("X", "Y", "a", 10), ("Y", "Z", "b", 10), ("X", "Z", "tie", 20))
MARKS = {
    "vote id": {"vote_id": NUMBERED},
    "rater": {"rater": NUMBERED // 5},
    "time": {"date": pl.format("2026-03-{}", 10 + NUMBERED // 5)},
    "nothing": {},
}


def count(study):
    return stored(study, "select count(*) from votes")[0][0]


@pytest.mark.parametrize("marks", MARKS.values(), ids=MARKS)
def test_a_longer_export_adds_its_new_rows_and_a_vote_stays_while_an_import_holds_it(study, marks):
    votes = BASE.with_columns(**marks)
    summaries = [study.load(frame) for frame in (votes.head(23), votes.head(23), votes.with_columns(batch=1))]
    assert [(summary.added, summary.already_there) for summary in summaries] == [(23, 0), (0, 23), (17, 23)]
    assert stored(study, "select count(batch) from votes") == [(40,)]
    assert [study.undo(1), study.undo(3), count(study)] == [0, 17, 23]
    assert "batch" not in study.fields()
    assert [study.undo(2), count(study), study.system_names()] == [23, 0, []]


def test_a_newest_first_export_with_row_numbers_adds_only_new_rows(study):
    votes = BASE.with_columns(**MARKS["rater"])
    study.load(votes.head(25).reverse().with_row_index())
    assert study.load(votes.reverse().with_row_index()).added == 15


def test_anonymous_rows_that_merely_resemble_an_earlier_file_are_new(study):
    study.load(BASE.head(19))
    assert study.load(BASE).added == 40


def test_another_session_with_other_columns_is_no_repeat(study):
    study.load(votes_of(("X", "Y", "a", 2), ("X", "Y", "b", 1), rater="r1"))
    assert study.load(votes_of(("X", "Y", "a", 1), ("X", "Y", "tie", 1), rater="r1", sentence="s1")).added == 2


def test_a_pair_s_id_proves_nothing(study):
    study.load(votes_of(("X", "Y", "a", 1), id=1, rater="r1"))
    assert study.load(votes_of(("X", "Y", "a", 1), id=1, rater="r2")).added == 1


@pytest.mark.parametrize(
    "difference", [{"language": "Tamil"}, {"test": "second"}, {"round": "2"}, {"judge_kind": "model"}]
)
def test_equal_rows_of_another_slice_are_other_votes(study, difference):
    votes = votes_of(("X", "Y", "a", 2), rater="r1")
    study.load(votes, set={"language": "Hindi"})
    assert study.load(votes, set={"language": "Hindi"} | difference).added == 2


def test_a_column_can_come_back_after_an_undo_even_as_an_axis(study):
    study.load(BASE)
    for warmth in ("high", ["a", "b", "tie"], "low"):
        number = study.load(votes_of(("X", "Y", "a", 3), warmth=warmth, rater="r1")).table["import_id"].item()
        assert stored(study, "select count(warmth) from votes") == [(3,)]
        study.undo(number)


def test_keep_duplicates(study):
    study.load(BASE)
    assert study.load(BASE, keep_duplicates=True).added == 40


@pytest.mark.parametrize("together", [True, False])
def test_a_vote_id_reused_for_another_vote_stops_the_import(study, together):
    first, second = (votes_of(("X", "Y", outcome, 1), vote_id="v1") for outcome in "ab")
    study.load(first)
    with pytest.raises(VoicerankError, match='"v1" names a different vote'):
        study.load(pl.concat([first, second]) if together else second)
    assert count(study) == 1


def test_the_same_file_read_another_way_is_not_counted_twice(study, tmp_path):
    (path := tmp_path / "votes.csv").write_text("left,right,winner\nX,Y,0\nY,Z,1\nX,Z,?\n")
    study.load(path, value={0: "a", 1: "b", "?": "tie"})
    with pytest.raises(VoicerankError, match=r"as import 1[\s\S]*replace=\[1\]"):
        study.load(path, value={0: "b", 1: "a", "?": "tie"})
    assert study.load(path, value={0: "a", 1: "b", "?": "tie"}, set={"language": "ta"}).already_there == 3
    assert study.values("language") == ["Tamil"]


@pytest.mark.parametrize("marks", MARKS.values(), ids=MARKS)
def test_rejects_that_are_explained_later_add_only_themselves(study, tmp_path, marks):
    votes = BASE.with_columns(**marks, outcome=pl.when(NUMBERED == 3).then(pl.lit("?")).otherwise("outcome"))
    votes.write_csv(path := tmp_path / "votes.csv")
    study.load(path, skip_invalid=True)
    assert (study.load(path, value={"?": "tie"}).added, count(study)) == (1, 40)


def test_a_later_export_can_withdraw_a_vote_until_it_is_undone(study):
    study.load(votes_of(("X", "Y", "a", 2), vote_id=["1", "2"], flagged=False))
    study.load(votes_of(("X", "Y", "a", 2), vote_id=["1", "2"], flagged=[False, True]))
    assert count(study) == 1
    study.undo(2)
    assert count(study) == 2


def test_an_alias_merges_reversibly(study):
    study.load(BASE)
    before = study.leaderboard().table
    study.alias("z", "Y")
    study.load(votes_of(("Z", "X", "a", 5)))
    assert study.leaderboard().table["system", "votes"].sort("system").rows() == [("X", 35), ("Y", 35)]
    assert stored(study, "select reason, count(*) from excluded_votes group by 1") == [("a system against itself", 10)]
    with pytest.raises(VoicerankError, match="circle"):
        study.alias("Y", "Z")
    study.undo(2)
    study.unalias("Z")
    assert study.leaderboard().table.equals(before)


def test_aliases_from_a_systems_file(study):
    study.load(pl.DataFrame({"system": ["Yew"], "aliases": ["y; Y-old"], "provider": ["Acme"]}))
    study.load(BASE)
    assert stored(study, "select system, provider from systems order by 1") == [
        ("X", None),
        ("Yew", "Acme"),
        ("Z", None),
    ]
    assert "Yew" in study.leaderboard(anchor="Y").table["system"]
    study.undo(1)
    assert sorted(study.system_names()) == ["X", "Y", "Z"]


def test_excluding_a_rater_is_recorded_covers_later_votes_and_can_be_undone(study):
    study.load(BASE.with_columns(**MARKS["rater"]))
    study.exclude_raters("0", note="spam")
    assert study.load(votes_of(("Z", "X", "a", 2), rater="0")).excluded == 2
    assert count(study) == 35
    study.restore_raters("0")
    assert count(study) == 42
    assert stored(study, "select rater, note, restored_at is not null from rater_exclusions") == [("0", "spam", True)]
