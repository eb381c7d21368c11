"""Mean scores and long recordings, from stored ratings to sentences."""

import numpy as np
import polars as pl
import pytest
from support import stored, votes_of

from voicerank import NoData, VoicerankError
from voicerank.demo.scores import DRIFT


def panel(means, raters=16, **columns):
    """Each rater scores each system once; every other rater is half a point more generous."""
    rows = [(system, f"r{n}", mean + (n % 2 - 0.5) / 2) for system, mean in means.items() for n in range(raters)]
    frame = pl.DataFrame(rows, ["system", "rater", "score"], orient="row")
    return frame.with_columns(**{name: pl.lit(value) for name, value in columns.items()})


def test_vcc2020_equals_the_results_from_r(study, reference_data):
    study.load(reference_data / "vcc2020" / "ratings.csv")
    expected = pl.read_csv(reference_data / "vcc2020" / "expected.csv").sort("system")
    found = study.mos(interval="t").table.sort("system")
    assert found.select("system", "ratings").equals(expected.select("system", "ratings"))
    for ours, theirs in (("mos", "mos"), ("low", "t_low"), ("high", "t_high")):
        assert found[ours].to_numpy() == pytest.approx(expected[theirs].to_numpy(), abs=6e-5)
    default = study.mos().table.sort("system")
    assert (default["mos"] - default["low"] > 1.96 * expected["se_by_rater"]).all()


def test_the_textbook_example(study):
    study.load(pl.DataFrame({"system": "A", "score": [int(digit) for digit in "454354453454435445"]}))
    row = study.mos(interval="t").table.row(0, named=True)
    assert [round(row[name], 2) for name in ("mos", "low", "high")] == [4.17, 3.82, 4.52]
    assert row["status"] == "provisional"


def test_thin_data_has_honest_intervals(study):
    study.load(pl.DataFrame({"system": ["Once", *["Perfect"] * 4], "score": [3, 5, 5, 5, 5]}))
    (_, low, high), (_, once_low, once_high) = study.mos().table.select("system", "low", "high").rows()
    assert low < 4.5 and high == 5 and once_high - once_low > 3
    assert study.mos(interval="t").table["low"].to_list() == [5, None]
    for answer in (study.mos(interval="t"), study.mos_differences(interval="t"), study.mos_distribution()):
        assert answer.chart().to_dict()
    with pytest.raises(NoData, match="two named raters"):
        study.mos(corrected=True)


def test_fifteen_raters_make_a_system_ranked(study):
    study.load(pl.concat([panel({"A": 4}, 15), panel({"B": 3}, 14)]))
    assert study.mos().table.select("raters", "status").rows() == [(15, "ranked"), (14, "provisional")]


def test_scales_and_axes_are_never_pooled(study):
    study.load(panel({"A": 4}, axis="naturalness"), panel({"A": 2}, axis="similarity"))
    study.load(panel({"A": 80}, axis="naturalness"), scale="0-100")
    assert sorted(study.mos().table.select("scale", "axis", "mos").rows()) == [
        ("0-100", "naturalness", 80),
        ("1-5", "naturalness", 4),
        ("1-5", "similarity", 2),
    ]
    bands = study.mos_distribution(where={"scale": "0-100"}).table.filter(pl.col("ratings") > 0)
    assert bands.select("score", "share").rows() == [("60 to 80", 0.5), ("80 to 100", 0.5)]


def test_differences_and_ranks_admit_ties(study):
    study.load(panel({"eSpeak": 4.1, "B": 4.05, "C": 3}))
    assert study.mos().headline.startswith("eSpeak and B are too close to call for first place")
    of_b = study.mos_differences("b")
    assert of_b.table.select("opponent", pl.col("gap").round(2), "verdict").rows() == [
        ("eSpeak", -0.05, "undecided"),
        ("C", 1.05, "better"),
    ]
    assert study.mos_differences().table.height == 3


def test_pools_stand_side_by_side(study):
    lab = panel({"A": 4, "B": 3, "C": 2}, pool="lab", test="1")
    study.load(lab, panel({"A": 4.5, "B": 3.5, "C": 2.5}, pool="crowd", test="2"))
    answer = study.mos(by="pool")
    assert "average 3.50 (crowd) and 3.00 (lab). Their orders have a rank correlation of 1.00." in answer.notes[-1]
    assert "yOffset" in answer.chart().to_json()


@pytest.mark.parametrize("field", ["language", "test", "domain"])
@pytest.mark.parametrize("corrected", [False, True])
def test_an_easier_mix_wins_nothing(study, field, corrected):
    study.load(panel({"X": 4, "Y": 4.5}, **{field: "Easy"}), panel({"Y": 2.5}, **{field: "Hard"}))
    answer = study.mos(corrected=corrected)
    assert answer.headline.startswith("Y scores highest")
    assert answer.table["mos"].to_list() == pytest.approx([4.5 - 2 / 3, 4 - 2 / 3], abs=1e-3)
    textbook = study.mos(interval="t")
    assert textbook.table["mos"].to_list() == [4, 3.5] and "do not compare" in textbook.headline


def test_systems_that_share_no_test_go_on_separate_boards(study):
    study.load(panel({"X": 4, "W": 3}, test="march"), panel({"Y": 4.5}, test="april"))
    answer = study.mos()
    assert answer.table.select("connected_group", "system", "rank").rows() == [
        ("march", "X", 1),
        ("march", "W", 2),
        ("april", "Y", 1),
    ]
    assert "cannot be compared" in answer.headline and not answer.is_side_by_side
    assert "march" not in repr(study.public().mos())
    assert study.mos_differences().table.select("system", "opponent").rows() == [("X", "W")]


def test_references_and_anchors_are_shown_but_not_ranked(study):
    study.load(panel({"HiddenRef": 98, "A": 70, "B": 60, "anchor35": 20}), scale="0-100")
    answer = study.mos()
    assert answer.headline == "A scores highest, with 70.0 out of 100."
    assert answer.table.select("status", "rank", "rank_worst").rows() == [
        ("reference", None, None),
        ("ranked", 1, 1),
        ("ranked", 2, 2),
        ("anchor", None, None),
    ]


def test_thin_data_is_not_called_agreement_or_good_conduct(study):
    study.load(panel({"A": 4, "B": 3}, raters=2), votes_of(("A", "B", "b", 2), ("A", "B", "a", 1)))
    assert "too early to say" in study.mos_agreement().headline
    assert "too few for most checks" in study.mos_raters().headline


def test_a_contradiction_with_the_votes_is_named(study):
    study.load(panel({"A": 4, "B": 3, "C": 2, "Unvoted": 3}, axis="naturalness"))
    pairs = [("B", "A"), ("A", "C"), ("B", "C")]
    study.load(votes_of(*((*pair, outcome, times) for pair in pairs for outcome, times in (("a", 400), ("b", 100)))))
    answer = study.mos_agreement(where={"axis": "naturalness"})
    assert answer.table["contradicts"].to_list() == [["B"], ["A"], []]
    assert answer.table["rho"][0] == pytest.approx(0.5)
    assert "A above B" in answer.headline and "Unvoted" in answer.notes[0]


def test_the_hidden_reference_screens_raters(study):
    ratings = panel({"reference": 95, "A": 60}, raters=4)
    missed = (pl.col("rater") == "r2") & (pl.col("system") == "reference")
    study.load(ratings.with_columns(score=pl.when(missed).then(70).otherwise("score")), scale="0-100")
    assert study.mos_raters().table.select("rater", "flags").rows()[:2] == [
        ("r2", ["misses the hidden reference"]),
        ("r0", []),
    ]
    with pytest.raises(VoicerankError, match="public"):
        study.public().mos_raters()


def test_options_that_do_not_apply(small_demo):
    for options in ({"interval": "vote"}, {"interval": "t", "corrected": True}, {"min_raters": -1}):
        with pytest.raises(VoicerankError):
            small_demo.mos(**options)


def test_segments_and_whole_clips_stay_apart(small_demo):
    for answer, length in ((small_demo.mos(), "is null"), (small_demo.drift(), "is not null")):
        [(count,)] = stored(small_demo, f"select count(*) from ratings where segment_start {length}")
        assert answer.table["ratings"].sum() == count == len(stored(small_demo, answer.sql))


def test_what_the_demo_plants_is_found(study):
    from voicerank.demo.files import simulated_tables

    tables = simulated_tables()
    study.load(tables["ratings"], tables["segments"])
    assert set(study.drift().table.filter(pl.col("verdict") != "no drift found")["system"]) == set(DRIFT)
    flagged = study.mos_raters().table.filter(pl.col("flags").list.len() > 0)
    assert set(flagged["rater"]) == {"R0001", "R0002"}


def test_a_long_recording_by_segment_and_speaker(study):
    rater, minute = np.indices((10, 8)).reshape(2, -1)
    speaker = np.where(minute % 2, "Guest", "Host")
    columns = {"system": "A", "rater": rater, "segment_start": 60 * minute, "speaker": speaker}
    answers = {"score": 4.5 - 0.25 * minute, "artefact": minute == 7, "speaker_heard": "host"}
    study.load(pl.DataFrame({**columns, **answers}))
    row = study.drift().table.row(0, named=True)
    assert (row["verdict"], row["per_minute"]) == ("falls", -0.25)
    assert (row["artefact_share"], row["speaker_share"]) == (0.125, 0.5)
    assert study.segments(by="speaker").table.filter(speaker="Guest")["mos"].to_list() == [4.25, 3.75, 3.25, 2.75]
    assert study.drift(where={"segment_start": [0, 60]}).table["verdict"].item() == "too few segments"
    assert study.mos().table["ratings"].item() == 80


def test_two_segments_show_no_course(study):
    study.load(pl.DataFrame({"system": ["A", "A", "B", "B"], "segment_start": [0, 60] * 2, "score": [5, 2, 3, 3]}))
    assert study.segments().headline == "No system has the three segments that a test of drift needs."


def test_drift_needs_segments(study):
    study.load(panel({"A": 4}))
    with pytest.raises(NoData, match="segment_start"):
        study.drift()
