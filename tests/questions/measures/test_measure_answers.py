"""Machine scores by system, and beside the listeners."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.stats import norm, t
from statsmodels.stats.proportion import proportion_confint
from support import open_page, text_of, votes_of

from voicerank import NoData, VoicerankError
from voicerank.analytics.measures.agreement import rank_correlation, same_choice
from voicerank.demo.measures import CLIPS_ITS_AUDIO, LOSES_ITS_VOICE


@pytest.fixture
def clips():
    """Six systems, from the worst to the best, on 30 sentences."""
    generator = np.random.default_rng(0)
    system, sentence = np.indices((6, 30)).reshape(2, -1)
    quality = 2.5 + 0.3 * system + generator.normal(0, 0.3, 180)
    return pl.DataFrame(
        {
            "system": [f"S{n}" for n in system],
            "sentence": [f"t{n}" for n in sentence],
            "human": quality.clip(1, 5),
            "utmos": 3 + 0.2 * quality + generator.normal(0, 0.2, 180),
            "wer": 1 - 0.1 * quality + generator.normal(0, 0.1, 180),
        }
    )


def ratings_of(clips, **columns):
    return clips.select("system", "sentence", score="human", rater=pl.lit("r1"), **columns)


def test_a_systems_mean_has_students_interval(study, clips):
    study.load(clips.drop("human"))
    table = study.measures().table
    values = clips.filter(system="S2")["utmos"].to_numpy()
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert table.filter(system="S2", measure="utmos")["mean", "low", "high"].row(0) == pytest.approx(
        (values.mean(), *expected)
    )
    assert table.filter(measure="wer")["mean"].is_sorted()
    assert table.filter(measure="utmos")["mean"].is_sorted(descending=True)


def test_agreement_with_mos_equals_scipys_and_an_error_rate_is_turned_round(study, clips):
    study.load(clips.drop("human"), ratings_of(clips, test=pl.lit("spring")))
    table, means = study.measure_agreement().table, clips.drop("sentence").group_by("system").mean()
    for measure, sign in (("utmos", 1), ("wer", -1)):
        for level, frame in (("clip", clips), ("system", means)):
            found = table.filter(measure=measure, against="MOS", level=level).row(0, named=True)
            assert found["agreement"] == pytest.approx(sign * stats.spearmanr(frame[measure], frame["human"])[0])
            assert found["low"] < found["agreement"] <= found["high"]
            assert found["n"] == frame.height


def test_agreement_with_votes_counts_peoples_decisive_votes_on_measured_clips(study):
    scores = pl.DataFrame({"system": ["X", "Y"], "sentence": "s1", "utmos": [4.0, 3.0]})
    people = votes_of(("X", "Y", "a", 9), ("Y", "X", "b", 6), ("Y", "X", "a", 5), ("X", "Y", "tie", 7), sentence="s1")
    others = [
        votes_of(("X", "Y", "b", 30), sentence="s2"),
        votes_of(("X", "Y", "b", 30), sentence="s1", judge_kind="llm"),
    ]
    study.load(scores, people, *others)
    assert study.measure_agreement().table["level", "statistic", "agreement", "n"].rows() == [
        ("clip", "same choice", 0.75, 20)
    ]


def test_votes_between_equal_scores_count_as_half(study):
    sentences = {"won": (4.0, 211), "lost": (2.0, 46), "equal": (3.0, 343)}
    rows = [(f"{name}{n}", score) for name, (score, count) in sentences.items() for n in range(count)]
    scores = pl.DataFrame(rows, ["sentence", "utmos"], orient="row").with_columns(system=pl.lit("X"))
    study.load(scores, scores.with_columns(system=pl.lit("Y"), utmos=3.0))
    study.load(votes_of(("X", "Y", "a", 600), sentence=scores["sentence"].to_list()))
    answer = study.measure_agreement()
    assert answer.table["agreement", "n", "equal_scores"].rows() == [((211 + 343 / 2) / 600, 600, 343)]
    assert "211 of 600 decisive votes, the other clip in 46 and neither in 343" in answer.headline


def measured(values, **columns):
    rows = [(system, f"s{n}", value) for system, own in values.items() for n, value in enumerate(own)]
    frame = pl.DataFrame(rows, ["system", "sentence", "value"], orient="row")
    return frame.with_columns(**{name: pl.lit(cell) for name, cell in ({"measure": "utmos"} | columns).items()})


def test_a_ruined_clip_does_not_lift_a_system_to_the_top(study):
    study.load(measured({"Best": [4, 4.1, 3.9, 4], "Next": [3.5, 3.5, 3.4, 3.6], "Worst": [3.4, 3.5, 3.4, 1]}))
    study.load(measured({"Best": [0.0] * 4, "Next": [0.0] * 4, "Worst": [0, 0, 0, 0.3]}, measure="clipping"))
    assert study.measures("utmos").headline.endswith(
        "Best has the top score, 4.00. Further behind, but too uncertain to place: Worst (2.83)."
    )
    assert study.measures("clipping").headline.endswith("faulty clips come from Worst (1 of 4).")


def test_an_easier_language_wins_no_measure_and_an_unshared_one_is_apart(study):
    study.load(measured({"X": [4, 4.1] * 5, "Y": [4.4, 4.3] * 5}, language="English", test="1"))
    study.load(measured({"Y": [2, 2.1] * 5}, language="Tamil", test="2"))
    assert "Y does best" in study.measures().headline
    study.load(measured({"Z": [5, 4.9]}, language="Odia", test="3"))
    assert study.measures().table["system", "group", "rank"].rows() == [("Y", 1, 1), ("X", 1, 2), ("Z", 2, 1)]


def test_the_system_that_served_as_the_reference_is_no_contestant(study):
    study.load(measured({"Base": [1.0] * 4, "A": [0.7, 0.71] * 2, "B": [0.3, 0.32] * 2}, measure="pitch_correlation"))
    assert "A does best" in study.measures().headline


def test_another_tools_speaker_similarity_is_no_change_of_voice(study):
    study.load(measured({"A": [0.7, 0.71] * 2, "B": [0.5, 0.52] * 2}, measure="speaker_similarity"))
    answer = study.measures()
    assert "A does best" in answer.headline and answer.table["faulty"].count() == 0


def test_no_all_clear_is_given_where_nothing_could_collapse(study):
    study.load(measured({"A": [1.0, 1.1]}), votes_of(("A", "B", "a", 9), ("A", "B", "b", 3)))
    assert study.at_risk().headline.startswith("No system that listeners like has been measured enough")


def test_unlike_ratings_are_held_against_a_measure_apart(study, clips):
    backwards = ratings_of(clips, axis=pl.lit("noise")).with_columns(score=6 - pl.col("score"))
    study.load(clips.drop("human"), ratings_of(clips, axis=pl.lit("naturalness")), backwards)
    found = dict(study.measure_agreement().table.filter(measure="utmos", level="clip")["against", "agreement"].rows())
    assert found["MOS (naturalness)"] == pytest.approx(-found["MOS (noise)"])


def test_intervals_of_agreement_hold_the_truth_when_sentences_matter():
    generator, sentence = np.random.default_rng(1), np.arange(320) % 40 + 1
    held = np.zeros(2)
    for _ in range(200):
        x, noise = (generator.normal(size=41)[sentence] + generator.normal(size=320) for _ in range(2))
        rho = rank_correlation(x, 0.5 * x + np.sqrt(0.75) * noise, sentence)
        share = same_choice(x + np.sqrt(2) * stats.norm.ppf(0.7), np.zeros_like(sentence), sentence)
        held += [rho.low <= 6 / np.pi * np.arcsin(0.25) <= rho.high, share.low <= 0.7 <= share.high]
    assert held / 200 == pytest.approx(0.95, abs=0.045)


def test_only_a_liked_system_with_a_collapsed_measure_is_at_risk(study, clips):
    study.load(clips.drop("human"), ratings_of(clips))
    assert study.at_risk().table.is_empty()
    collapsed = pl.col("utmos") - pl.col("system").is_in(["S0", "S5"])
    study.load(clips.select("system", "sentence", utmos=collapsed))
    answer = study.at_risk()
    assert answer.table["system", "measure"].rows() == [("S5", "utmos")]
    assert answer.headline.startswith("S5 is at risk")
    assert study.at_risk(where={"system": "S5"}).table.equals(answer.table)


def test_without_listeners_there_is_no_agreement_but_the_page_shows_the_scores(study, clips):
    study.load(clips.drop("human").head(1))
    with pytest.raises(NoData, match="No listeners"):
        study.measure_agreement()
    assert "S0 averages" in text_of(open_page(study, "measures"))


def test_the_demos_planted_faults_are_found_and_no_others(small_demo):
    assert small_demo.at_risk().table["system", "measure"].rows() == [
        (LOSES_ITS_VOICE, "speaker_similarity"),
        (CLIPS_ITS_AUDIO, "clipping"),
    ]
    assert "change in 2 of 28 long recordings: Birch/reading-1" in small_demo.measure_segments().headline


def test_filters_reach_the_listeners_too(small_demo):
    by_language = small_demo.measure_agreement(by="language")
    tamil = small_demo.measure_agreement(where={"language": "ta"}).table
    assert by_language.table.filter(language="Tamil").drop("language")["measure", "n"].equals(tamil["measure", "n"])
    board = small_demo.leaderboard(where={"language": "Tamil"}).table
    both = board.join(small_demo.measures("utmos", where={"language": "Tamil"}).table, "system")
    assert tamil.filter(measure="utmos", against="votes", level="system")["agreement"].item() == pytest.approx(
        stats.spearmanr(both["rating"], both["mean"])[0]
    )
    for answer in (by_language, small_demo.measures(by="language")):
        assert "Tamil · " in answer.chart().to_json(ensure_ascii=False)


def test_the_public_sees_no_machine_scores(small_demo):
    for question in ("measures", "measure_segments", "measure_agreement", "at_risk"):
        with pytest.raises(VoicerankError, match="boards only"):
            getattr(small_demo.public(), question)()


@pytest.mark.parametrize(
    ("view", "said"),
    [
        ("By system", "On predicted MOS, a machine score"),
        ("Agreement with listeners", "UTMOS has the best evidence"),
        ("Along long recordings", "hears the voice change"),
    ],
)
def test_the_page_answers_in_each_view(small_demo, view, said):
    text = text_of(open_page(small_demo, "measures", view=view))
    assert "2 systems are at risk" in text
    assert said in text


def test_same_choice_has_the_interval_of_any_other_share():
    unnamed = np.zeros(10, dtype=np.intp)
    found = same_choice(np.array([1.0] * 9 + [-1]), unnamed, np.arange(1, 11))
    # Nine independent votes would be as precise as these ten, whose variance is estimated.
    wilson = proportion_confint(0.9 * 9, 9, alpha=2 * norm.sf(t.ppf(0.975, 9)), method="wilson")
    assert (found.agreement, found.low, found.high) == pytest.approx((0.9, *wilson))
