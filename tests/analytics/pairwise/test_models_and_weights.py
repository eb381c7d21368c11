"""Davidson, Thurstone and weighted boards, against independent fits and on thin data."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from simulations.model_agreement import davidson_by_poisson_regression, thurstone_by_probit_regression
from support import votes_of

from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Settings, rank
from voicerank.analytics.pairwise.models import MODELS
from voicerank.analytics.pairwise.votes import OUTCOMES, SCORE_OF_A, votes_from_frame
from voicerank.demo.designs import VoteDesign

DESIGN = VoteDesign(1_500, (1.2, 0.4, 0.0, -0.3, -1.3), raters=300, sentences=400)
VOTES = DESIGN.draw(np.random.default_rng(3))


def gaps_and_errors(board):
    """Of each system but the first, to the first, clustered by rater."""
    spread = board.uncertainty.of_gaps(np.arange(1, len(board.systems)), np.array(0))
    return board.rating[1:] - board.rating[0], np.sqrt(spread.by_unit["rater"])


@pytest.mark.parametrize(
    ("model", "reference"),
    [("davidson", davidson_by_poisson_regression), ("thurstone", thurstone_by_probit_regression)],
)
def test_ratings_and_errors_agree_with_statsmodels(model, reference):
    gaps, errors = gaps_and_errors(rank(VOTES, Settings(model=model)))
    expected_gaps, expected_errors = reference(VOTES)
    assert gaps == pytest.approx(expected_gaps, abs=1e-3)
    assert errors == pytest.approx(expected_errors, rel=0.01)


@pytest.mark.parametrize("weights", ["pair", "language"])
def test_weighted_boards_agree_with_weighted_logistic_regression(weights):
    # The last system keeps under 50 votes on each pair, so that the floor of the pair weights counts.
    votes = VOTES.take(((VOTES.a < 4) & (VOTES.b < 4)) | (np.arange(len(VOTES)) % 4 == 0))
    language = (votes.sentence % 4 == 0).astype(int)
    kind = language if weights == "language" else 5 * np.minimum(votes.a, votes.b) + np.maximum(votes.a, votes.b)
    weight = 1 / np.maximum(np.bincount(kind)[kind], 50)
    sides = (np.eye(5)[votes.a] - np.eye(5)[votes.b])[:, 1:]
    model = sm.GLM(SCORE_OF_A[votes.outcome], sides, sm.families.Binomial(), var_weights=weight)
    fitted = model.fit(tol=1e-12)
    scores = np.zeros((votes.rater.max() + 1, 4))
    np.add.at(scores, votes.rater, model.score_obs(fitted.params))
    covariance = fitted.cov_params() @ scores.T @ scores @ fitted.cov_params()
    gaps, errors = gaps_and_errors(rank(votes, Settings(weights=weights), language))
    assert gaps == pytest.approx(POINTS_PER_LOG_ODDS * fitted.params, abs=1e-3)
    assert errors == pytest.approx(POINTS_PER_LOG_ODDS * np.sqrt(np.diag(covariance)), rel=0.02)
    assert np.abs(gaps - gaps_and_errors(rank(votes))[0]).max() > 3


def test_davidson_on_two_systems_is_the_odds_among_decisive_votes():
    votes = votes_from_frame(votes_of(("A", "B", "a", 30), ("A", "B", "b", 10), ("A", "B", "both_good", 60)))
    assert rank(votes, Settings(model="davidson")).gaps_to(1)[0][0] == pytest.approx(400 * np.log10(3))


def test_davidson_has_its_maximum_where_only_a_cycle_with_a_tie_bounds_it():
    votes = votes_from_frame(votes_of(("A", "B", "a", 4), ("B", "C", "a", 3), ("C", "A", "tie", 2)))
    board = rank(votes, Settings(model="davidson"))
    assert board.rating[1:] - board.rating[0] == pytest.approx(davidson_by_poisson_regression(votes)[0], abs=1e-3)


@pytest.mark.parametrize(
    "options", [{"model": "davidson"}, {"model": "thurstone", "weights": "language"}, {"weights": "language"}]
)
def test_the_bootstrap_and_the_sandwich_agree_on_independent_votes(options):
    votes = VoteDesign(3_000, (0.8, 0, -0.5), 3_000, 3_000, 0, 0).draw(np.random.default_rng(1))
    language = (np.arange(len(votes)) % 10 == 0).astype(int)
    resampled, sandwich = (
        np.ptp(rank(votes, Settings(**options, **more), language).interval, axis=0)
        for more in ({"interval": "vote", "resamples": 300}, {})
    )
    assert resampled == pytest.approx(sandwich, rel=0.2)


def test_a_language_of_a_dozen_votes_widens_the_intervals_enough():
    design, generator = VoteDesign(1_000, (0.5, 0, -0.5), 1_000, 1_000, 0, 0), np.random.default_rng(2)
    language, truth = (np.arange(design.votes) < 12).astype(int), design.true_ratings()
    intervals = [rank(design.draw(generator), Settings(weights="language"), language).interval for _ in range(150)]
    assert np.mean([(low <= truth) & (truth <= high) for low, high in intervals]) > 0.92


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("interval", ["auto", "vote"])
def test_a_sweep_is_wide_and_moves_no_other_system_whatever_its_weight(model, interval):
    rest = [("A", "B", "a", 900), ("A", "B", "b", 600), ("A", "B", "tie", 500)]
    options = Settings(interval, 30 if interval == "vote" else None, model=model, weights="pair")
    board, before = (rank(votes_from_frame(votes_of(*rest, *new)), options) for new in ([("N", "A", "a", 5)], []))
    assert board.rating[:2] == pytest.approx(before.rating)
    assert board.provisional[2]
    assert board.rating[2] < 1_700
    assert np.ptp(board.interval, axis=0)[2] > 400


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.tuples(st.permutations("ABCD"), st.sampled_from(OUTCOMES), st.sampled_from([1, 2, 7, 200])),
        min_size=1,
        max_size=7,
    ),
    st.sampled_from(MODELS),
    st.sampled_from(["none", "pair", "language"]),
)
def test_any_thin_data_gives_finite_ratings_and_gaps_of_some_width(tallies, model, weights):
    votes = votes_from_frame(votes_of(*((names[0], names[1], outcome, times) for names, outcome, times in tallies)))
    board = rank(votes, Settings(model=model, weights=weights), np.minimum(np.arange(len(votes)), 1))
    _, low, high = board.gaps_to(0)
    assert np.isfinite([low, high, *board.interval]).all()
    assert (high - low > 0.01)[1:][board.group[1:] == board.group[0]].all()
