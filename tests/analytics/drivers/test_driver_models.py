import numpy as np
import pytest
import statsmodels.api as sm
import xgboost
from simulations.driver_recovery import LANGUAGES, WEIGHTS, coverage, outcome_of, planted

from voicerank.analytics.arrays import sigmoid
from voicerank.analytics.drivers.explanation import Explanation
from voicerank.analytics.drivers.held_out import held_out
from voicerank.analytics.drivers.models import ROUNDS, TREES, boosted_chance, logistic, shap_values
from voicerank.analytics.drivers.patterns import collapse
from voicerank.analytics.pairwise.axes import GOOD
from voicerank.analytics.pairwise.votes import TIE, Votes


@pytest.fixture(scope="module")
def large():
    return planted(40_000, np.random.default_rng(0))


def one_row_a_side(votes, verdicts):
    return np.column_stack([GOOD[:, verdict].ravel() for verdict in verdicts.values()]), GOOD[:, votes.outcome].ravel()


def test_shap_and_effects_recover_the_planted_weights(large):
    found = Explanation(collapse(*large[:2]))
    # TreeSHAP weighs branches by their curvature, not their size, which takes about 3% off the exact values.
    assert found.importance.value == pytest.approx(WEIGHTS / 2, abs=0.05)
    answers = found.patterns.answers
    others = ((answers - 0.5) @ WEIGHTS + 0.3)[:, None] - answers * WEIGHTS
    assert found.effect.value == pytest.approx((sigmoid(others + WEIGHTS) - sigmoid(others)).mean(axis=0), abs=0.01)


def test_held_out_accuracy_is_within_a_point_and_a_half_of_the_best_possible(large):
    votes, verdicts, best = large
    hits = held_out(collapse(votes, verdicts), votes.sentence % LANGUAGES, np.arange(LANGUAGES))
    assert hits.trees.sum() / hits.sides.sum() == pytest.approx(best, abs=0.015)
    assert hits.majority.sum() == GOOD[:, votes.outcome].sum()


def test_a_held_out_group_is_not_trained_on():
    good, group = np.random.default_rng(0).random((2, 1_000)) < 0.5, np.arange(1_000) // 900
    none = np.zeros(1_000, dtype=int)
    # Trained on the small group alone, the model gets all of the large one wrong.
    votes = Votes(("A", "B"), none, none + 1, outcome_of(good ^ (group == 1)), none, none)
    assert held_out(collapse(votes, {"noise": outcome_of(good)}), group, np.arange(2)).trees.tolist() == [0, 0]


def test_weighted_patterns_give_the_model_that_rows_do():
    generator = np.random.default_rng(2)
    votes, verdicts, _ = planted(3_000, generator)
    verdicts["liveliness"] = np.where(generator.random(3_000) < 0.3, TIE, verdicts["liveliness"])
    answers, liked = one_row_a_side(votes, verdicts)
    on_rows = xgboost.train(TREES, xgboost.DMatrix(answers, liked), ROUNDS)
    ours = Explanation(collapse(votes, verdicts))
    assert len(ours.patterns.answers) == 3 * 2**5
    assert boosted_chance(ours.model, answers) == pytest.approx(boosted_chance(on_rows, answers), abs=1e-3)
    sizes = np.where(np.isnan(answers), np.nan, np.abs(shap_values(on_rows, answers)))
    assert ours.importance.value == pytest.approx(np.nanmean(sizes, axis=0), abs=1e-3)


def test_the_logistic_model_agrees_with_statsmodels(large):
    patterns, (answers, liked) = collapse(*large[:2]), one_row_a_side(*large[:2])
    theirs = sm.Logit(liked, sm.add_constant(answers)).fit(disp=False).params[1:]
    assert logistic(patterns.answers, patterns.counts()).weights[:6] == pytest.approx(theirs, abs=2e-3)


def test_intervals_hold_the_truth_when_raters_and_sentences_differ():
    assert 0.9 < coverage(2_000, studies=50).mean() < 0.985


def test_forty_axes_collapse_without_mixing_patterns():
    generator = np.random.default_rng(3)
    votes, _, _ = planted(300, generator)
    verdicts = {f"axis_{index}": generator.integers(0, 5, 300) for index in range(40)}
    patterns = collapse(votes, verdicts)
    np.testing.assert_array_equal(patterns.answers[patterns.cell.ravel() // 2], one_row_a_side(votes, verdicts)[0])
