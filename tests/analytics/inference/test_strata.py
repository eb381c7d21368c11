"""Means across unlike strata against statsmodels, and the ranks of every board of scores against simulated truth."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import stats
from simulations.score_ranks import BOARDS, STUDIES, outcomes

from voicerank.analytics.inference.strata import groups_of, is_uneven
from voicerank.analytics.ratings.controls import roles
from voicerank.analytics.ratings.mos import mean_scores
from voicerank.analytics.ratings.scores import Ratings


def scored(system, stratum, rater, generator, sentence=None):
    score = 3 + 0.2 * system - 0.5 * stratum + generator.normal(0, 0.3, rater.max() + 1)[rater]
    score += generator.normal(0, 0.5, len(system))
    names = tuple(map(str, range(system.max() + 1)))
    return Ratings(names, system, score, rater, 0 * rater if sentence is None else sentence, stratum=stratum)


def test_the_means_and_a_gaps_variance_are_those_of_statsmodels():
    generator = np.random.default_rng(0)
    system, rater = generator.integers(0, 3, 900), generator.integers(1, 61, 900)
    stratum = generator.integers(0, 1 + system)
    ratings = scored(system, stratum, rater, generator)
    fit = sm.OLS(ratings.score, np.column_stack([np.eye(3)[system], np.eye(3)[stratum, 1:]])).fit()
    mix = np.bincount(stratum)[1:] / 900
    means = mean_scores(ratings)
    assert means.mos == pytest.approx(fit.params[:3] + mix @ fit.params[3:])
    gap = np.array([1, 0, -1, 0, 0])
    expected = fit.get_robustcov_results("cluster", groups=rater, use_correction=False).cov_params()
    assert gap[:3] @ means.uncertainty.by_unit["rater"] @ gap[:3] == pytest.approx(gap @ expected @ gap)


def test_a_balanced_study_keeps_its_plain_means_and_intervals():
    system, rater, _ = np.indices((3, 30, 8)).reshape(3, -1)
    ratings = scored(system, rater % 2, rater + 1, np.random.default_rng(0))
    adjusted, plain = mean_scores(ratings), mean_scores(ratings.take(np.arange(len(ratings))))
    assert adjusted.mos == pytest.approx(plain.mos)
    assert np.array(adjusted.interval) == pytest.approx(np.array(plain.interval), abs=0.003)


@pytest.mark.parametrize("link", [1, 4])
def test_a_thin_link_between_strata_widens_only_the_gaps_that_hang_on_it(link):
    generator, held = np.random.default_rng(0), []
    system, stratum = np.repeat([0, 1, 1, 2], [200, link, 200, 200]), np.repeat([0, 1], [200 + link, 400])
    for _ in range(150):
        _, low, high = mean_scores(scored(system, stratum, generator.integers(1, 41, len(system)), generator)).gaps
        held.append(low[1, 0] <= 0.2 <= high[1, 0])
        assert high[2, 1] - low[2, 1] < 0.4
    assert np.mean(held) >= 0.95


def test_sentences_are_strata_only_where_a_systems_own_are_unusual():
    generator = np.random.default_rng(0)
    system, sentence = np.repeat([0, 1], [20, 40]), np.r_[1:21, 1:41]
    noise = generator.normal(0, 0.2, 60)
    assert groups_of(system, sentence, noise, pl.DataFrame())[0].stratum is None
    assert groups_of(system, sentence, noise - (sentence > 20), pl.DataFrame())[0].fields == ("sentence",)


def test_mixes_are_uneven_where_scipys_chi_squared_says_so():
    generator, found = np.random.default_rng(0), []
    for lean in np.linspace(0, 0.3, 40):
        system = generator.integers(0, 4, 400)
        code = np.where(generator.random(400) < lean, system, generator.integers(0, 5, 400))
        p_value = stats.chi2_contingency(stats.contingency.crosstab(system, code).count).pvalue
        found.append(is_uneven(system, code))
        assert found[-1] == (p_value < 0.001) or 0.0007 < p_value < 0.0013
    assert 0 < sum(found) < 40


@pytest.mark.parametrize("board", BOARDS)
def test_equal_systems_that_miss_a_hard_language_are_not_ranked_apart(board):
    held, sole = outcomes(STUDIES["10 equal systems, 5 without the hard language"], BOARDS[board], 40)
    assert held >= 0.95 and sole <= 0.05


def test_references_and_anchors_are_known_by_their_usual_names():
    references = ["reference", "HiddenRef", "hidden_reference", "Ref.", "Ground truth", "GT", "Human speech"]
    anchors = ["anchor35", "anchor70", "Anchor", "low anchor", "mid-range anchor", "LP 3.5 kHz", "lp70", "Anchor 7kHz"]
    systems = ["Refiner", "AnchorVoice", "NaturalSpeech", "gTTS", "Original", "LPCNet", "Model 35"]
    assert roles([*references, *anchors, *systems]).to_list() == ["reference"] * 7 + ["anchor"] * 8 + [None] * 7
    assert roles(["Original"], (0, 100)).to_list() == ["reference"]
