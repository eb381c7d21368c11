"""Mean scores, the correction for raters, shares and drift, against other implementations and simulated truth."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from simulations.drift_detection import alarm_rate, recordings
from simulations.mos_coverage import DESIGNS, LAB, coverage
from statsmodels.stats.proportion import proportion_confint

from voicerank.analytics.raters.bias import fit_raters
from voicerank.analytics.raters.screening import ASTRAY, ONE_SCORE, rater_table
from voicerank.analytics.ratings.drift import MOST_STEPS, along, slopes
from voicerank.analytics.ratings.mos import mean_scores
from voicerank.analytics.ratings.scores import Ratings
from voicerank.analytics.ratings.shares import shares


def drawn(design=LAB, seed=0):
    return design.draw(np.random.default_rng(seed))


def answers(score, item):
    none = np.zeros(len(score), dtype=int)
    return Ratings(("A",), none, np.asarray(score, dtype=float), none, np.asarray(item), (0, 1))


@pytest.mark.parametrize("name", list(DESIGNS)[:4])
def test_the_default_interval_holds_the_truth_when_raters_differ(name):
    of_means, of_gaps = coverage(DESIGNS[name], 300)
    assert 0.93 <= of_means <= 0.98
    assert 0.93 <= of_gaps <= 0.98


def test_the_textbook_interval_does_not():
    assert coverage(LAB, 60, interval="t")[0] < 0.7


@pytest.mark.parametrize("own_panels", [False, True])
def test_the_corrected_interval_holds_the_truth(own_panels):
    assert 0.92 <= coverage(replace(LAB, raters=40, own_panels=own_panels), 150, corrected=True)[0] <= 0.98


def test_the_variance_by_rater_is_that_of_statsmodels():
    ratings = drawn()[0].take(np.flatnonzero(drawn()[0].system == 0))
    fit = sm.OLS(ratings.score, np.ones(len(ratings))).fit()
    expected = fit.get_robustcov_results("cluster", groups=ratings.rater, use_correction=False).bse[0]
    assert np.sqrt(mean_scores(ratings).uncertainty.by_unit["rater"][0, 0]) == pytest.approx(expected)


def test_planted_biases_are_recovered():
    ratings, planted = drawn(replace(LAB, qualities=(3.3, 3.1, 2.9, 2.7), bias_sd=0.4, rater_sd=0))
    found, planted = fit_raters(ratings).bias[1:], planted[1:] - planted[1:].mean()
    assert np.corrcoef(found, planted)[0, 1] > 0.95
    assert np.abs(found - planted).max() < 0.2


def test_a_system_that_met_generous_raters_loses_that_advantage():
    generator = np.random.default_rng(0)
    rater = np.repeat(np.arange(1, 41), 40)
    is_generous = rater > 20
    system = (generator.random(len(rater)) < np.where(is_generous, 0.9, 0.1)).astype(int)
    score = 3 - 0.3 * system + (is_generous - 0.5) + generator.normal(0, 0.4, len(rater))
    ratings = Ratings(("Better", "Worse"), system, score, rater, np.zeros_like(rater))
    assert mean_scores(ratings).gaps[0][0, 1] < -0.4
    assert mean_scores(ratings, corrected=True).gaps[0][0, 1] == pytest.approx(0.3, abs=0.07)


def test_with_equally_steady_raters_the_correction_is_a_mixed_model():
    ratings, _ = drawn(replace(LAB, qualities=(3.3, 3.0, 2.7), bias_sd=0.3))
    expected = sm.MixedLM(ratings.score, np.eye(3)[ratings.system], groups=ratings.rater).fit().fe_params
    assert fit_raters(ratings).mos == pytest.approx(expected, abs=0.015)


def test_bad_raters_are_flagged_and_weigh_less():
    ratings, _ = drawn()
    noise = np.random.default_rng(1).integers(1, 6, len(ratings))
    score = np.select([ratings.rater == n for n in (1, 2, 3)], [3, 6 - ratings.score, noise], ratings.score)
    spoiled = replace(ratings, score=score)
    flags = {rater: flags for rater, flags in rater_table(spoiled).select("rater", "flags").rows() if flags}
    assert flags == {1: [ONE_SCORE], 2: [ASTRAY], 3: [ASTRAY]}
    weight = fit_raters(spoiled).weight
    assert weight[ratings.rater <= 3].max() < weight[ratings.rater > 3].min()


def test_honest_panels_rarely_get_a_flag():
    crowd = replace(LAB, raters=100)
    assert sum(rater_table(drawn(crowd, seed)[0])["flags"].list.len().sum() > 0 for seed in range(20)) <= 3


def test_a_share_of_many_single_answers_has_wilsons_interval():
    _, low, high = shares(answers(np.arange(1_000) < 900, np.arange(1_000) + 1))
    assert (low[0], high[0]) == pytest.approx(proportion_confint(900, 1_000, method="wilson"), abs=1e-4)


def test_the_interval_of_a_share_holds_the_truth_when_reviewers_agree():
    generator, item, held = np.random.default_rng(0), np.repeat(np.arange(60), 4), []
    for _ in range(500):
        _, low, high = shares(answers(generator.random(240) < generator.beta(0.85, 0.15, 60)[item], item + 1))
        held.append(low[0] <= 0.85 <= high[0])
    assert 0.93 <= np.mean(held) <= 0.98


@pytest.mark.parametrize("shape", [(20, 10, 3), (3, 10, 10)])
def test_planted_drift_is_found_and_flat_recordings_raise_no_alarm(shape):
    assert alarm_rate(shape, -0.1, 40) >= 0.95
    assert alarm_rate(shape, 0, 200) <= 0.08  # 5%, and two standard errors of this simulation


def test_the_slope_is_that_of_a_regression_within_each_listening():
    segments = recordings((10, 8, 2), -0.1, np.random.default_rng(0))
    listenings = np.eye(20)[segments.ratings.rater - 1]
    expected = sm.OLS(segments.ratings.score, np.column_stack([segments.start / 60, listenings])).fit().params[0]
    assert slopes(segments, 1)["per_minute"].item() == pytest.approx(expected)


def test_harsh_raters_who_hear_the_later_half_are_no_drift():
    segments = recordings((20, 10, 3), 0, np.random.default_rng(0))
    late = segments.start >= 300
    ratings = replace(segments.ratings, rater=segments.ratings.rater + 20 * late, score=segments.ratings.score - late)
    assert slopes(replace(segments, ratings=ratings), 1)["verdict"].item() == "no drift found"


def test_uneven_starts_are_gathered_into_steps():
    generator = np.random.default_rng(0)
    segments = recordings((20, 10, 3), 0, generator)
    table = along(replace(segments, start=segments.start + generator.uniform(0, 60, len(segments.start))))
    assert table["segment_start"].to_list() == [30 * step for step in range(MOST_STEPS)]
    assert table["ratings"].sum() == 600
