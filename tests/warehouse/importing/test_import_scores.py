"""Ratings as people bring them: long, wide, or from webMUSHRA."""

import pytest
from support import stored

from voicerank import VoicerankError


@pytest.fixture
def load(study, tmp_path):
    def run(text, name="file.csv", **options):
        (tmp_path / name).write_text(text.replace(" | ", "\n") + "\n", encoding="utf-8")
        return study.load(tmp_path / name, **options)

    return run


def test_a_score_outside_the_scale_is_refused_by_line(study, load):
    with pytest.raises(VoicerankError, match=r'line 3, column "score", value "55"[\s\S]*scale=.0-100'):
        load("system,score | A,5 | A,55")
    assert not study.has("ratings")
    assert load("system,score | A,5 | A,55", skip_invalid=True).rejected == 1


@pytest.mark.parametrize(
    ("written", "scale"),
    [("0-100", "0-100"), ("0 to 100", "0-100"), ("MUSHRA", "0-100"), ("1.0–7.0", "1-7"), ("-3..+3", "-3-3")],
)
def test_a_scale_has_one_spelling(study, load, written, scale):
    load("system,score | A,3", scale=written)
    assert stored(study, "select scale from ratings") == [(scale,)]


@pytest.mark.parametrize("scale", ["5-1", "five", "3-3"])
def test_a_scale_needs_two_ends(load, scale):
    with pytest.raises(VoicerankError, match="lowest and highest"):
        load("system,score | A,3", scale=scale)


def test_a_scale_does_not_apply_to_votes(load):
    with pytest.raises(VoicerankError, match="applies to ratings"):
        load("system_a,system_b,outcome | A,B,a", scale="1-5")


def test_worded_scores_clock_times_and_flags(study, load):
    load("system,score,segment_start,artifact | A,4 - Good,1:30,yes | A,2 (Poor),1:00:05,no | A,3,7.5,")
    found = stored(study, "select score, segment_start, artefact from ratings order by 2")
    assert found == [(3, 7.5, None), (4, 90, True), (2, 3605, False)]


def test_a_wide_sheet(study, load):
    sheet = "listener,sentence,age,aurora,birch,comment | L1,s1,31,4,2, | L1,s2,31,5,,hm | L2,s1,44,3,1,"
    summary = load(sheet)
    assert (summary.added, summary.excluded) == (5, 1)
    assert stored(study, "select system, sum(score), max(age) from ratings group by 1 order by 1") == [
        ("aurora", 12, "44"),
        ("birch", 3, "44"),
    ]
    assert load(sheet).added == 0


def test_a_wide_sheet_keeps_the_spelling_of_its_systems_and_says_how_it_was_read(study, load):
    summary = load("Listener;Sentence;FastSpeech 2;VITS (v1.1) | L1;s1;4,5;2 | L1;s2;5;3")
    assert "column for each system (FastSpeech 2, VITS (v1.1))" in " ".join(summary.notes)
    assert study.mos().table.select("system", "mos").rows() == [("FastSpeech 2", 4.75), ("VITS (v1.1)", 2.5)]


def test_a_row_of_averages_under_a_wide_sheet_does_not_count(load):
    summary = load("listener,sentence,aurora,birch | L1,s1,4,2 | L1,s2,5,3 | Average,,4.5,2.5")
    assert (summary.added, summary.excluded) == (4, 2)


def test_a_slip_in_a_wide_sheet_is_refused_by_line(load):
    with pytest.raises(VoicerankError, match=r'line 3.*"44"'):
        load("listener,sentence,aurora,birch | L1,s1,4,2 | L1,s2,44,3")


@pytest.mark.parametrize(("unit", "kind"), [("rater", "raters"), ("sentence", "sentences")])
def test_a_sheet_that_may_be_attributes_is_not_guessed(study, load, unit, kind):
    sheet = f"{unit},alto,brio | x,4,2 | y,5,3"
    with pytest.raises(VoicerankError, match=f"(?s)kind='ratings'.*kind='{kind}'"):
        load(sheet)
    assert load(sheet, kind="ratings").added == 4
    assert load(sheet, kind=kind).table["kind"].item() == kind


@pytest.mark.parametrize(
    ("sheet", "kind"),
    [
        ("rater,age,years_abroad,native | x,24,2,1 | y,35,3,0", "raters"),
        ("sentence,text,n_words,difficulty | x,Hello,1,2 | y,Go on,2,3", "sentences"),
        ("rater,System A,System B | x,4,2 | y,5,3", "ratings"),
        ("system,price_per_million,quality | A,3,4 | B,2,5", "systems"),
    ],
)
def test_headers_that_settle_it(load, sheet, kind):
    assert load(sheet).table["kind"].item() == kind


def test_votes_under_unknown_headers_are_no_wide_sheet(load):
    with pytest.raises(VoicerankError, match="'system_a': 'foo', 'system_b': 'bar', 'outcome': 'pick'"):
        load("rater,sentence,foo,bar,pick,sure | x,s,A,B,1,4 | x,t,B,A,2,5")


def test_a_column_for_each_axis(study, load):
    load("system,rater,Naturalness,similarity_mos | A,x,4,2 | A,y,5,3")
    found = stored(study, "select axis, sum(score) from ratings group by 1 order by 1")
    assert found == [("naturalness", 9), ("similarity", 5)]


@pytest.mark.parametrize(("column", "options"), [("session_uuid", {}), ("email", {"scale": "0-100"})])
def test_webmushra(study, load, column, options):
    header = f"session_test_id,age,{column},trial_id,rating_stimulus,rating_score,rating_time,rating_comment"
    load(f"{header} | t,30,u1,trial1,reference,100,5120, | t,30,u1,trial1,C1,0,5120,dull", **options)
    assert stored(study, "select system, score, scale, rater, sentence, test from ratings order by 2") == [
        ("C1", 0, "0-100", "u1", "trial1", "t"),
        ("reference", 100, "0-100", "u1", "trial1", "t"),
    ]


def test_verdicts_in_other_words(study, load):
    load("model,word,reviewer,judgment | A,lead,x,Correct | A,lead,y,not sure | A,lead,z,WRONG | A,lead,w,")
    assert stored(study, "select verdict from pronunciation order by 1") == [("no",), ("unclear",), ("yes",)]
