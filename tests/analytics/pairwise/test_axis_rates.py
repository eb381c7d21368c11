import numpy as np
import pytest
import statsmodels.api as sm
from support import votes_of

from voicerank.analytics.arrays import sigmoid
from voicerank.analytics.pairwise.axes import GOOD, WON, adjusted_rates, observed_rates
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import votes_from_frame
from voicerank.demo.designs import VoteDesign


def test_the_adjusted_rate_does_not_depend_on_the_opponents_met():
    # Lucky and Unlucky are level, but one mostly meets Weak and the other Strong.
    frame = votes_of(
        *[("Lucky", "Weak", "a", 300), ("Lucky", "Weak", "b", 100), ("Lucky", "Unlucky", "tie", 10)],
        *[("Unlucky", "Strong", "a", 100), ("Unlucky", "Strong", "b", 300)],
    )
    board = rank(votes_from_frame(frame))
    raw, adjusted = (dict(zip(board.systems, r, strict=True)) for r in (board.win_rate, adjusted_rates(board).rate))
    assert raw["Lucky"] - raw["Unlucky"] > 0.45
    assert [adjusted["Lucky"], adjusted["Unlucky"], adjusted["Strong"]] == pytest.approx([0.5, 0.5, 0.8])


def test_intervals_of_adjusted_rates_hold_the_truth_in_clustered_studies():
    design, generator = VoteDesign(1_500, (0.8, 0.1, -0.9), raters=25, sentences=40), np.random.default_rng(0)
    truth = design.true_ratings() / POINTS_PER_LOG_ODDS
    truth = (sigmoid(truth[:, None] - truth).sum(axis=1) - 0.5) / 2
    found = [adjusted_rates(rank(design.draw(generator))) for _ in range(250)]
    assert 0.925 < np.mean([(rates.low <= truth) & (truth <= rates.high) for rates in found]) < 0.98


def test_a_raw_rate_has_the_clustered_error_of_statsmodels():
    votes = VoteDesign(6_000, (0.5, 0.0), raters=300, sentences=1, rater_sd=0.8).draw(np.random.default_rng(1))
    won = np.where(votes.a == 0, WON[0, votes.outcome], WON[1, votes.outcome])
    theirs = sm.OLS(won, np.ones(len(won))).fit(cov_type="cluster", cov_kwds={"groups": votes.rater})
    ours = observed_rates(votes, WON)
    assert [ours.low[0], ours.high[0]] == pytest.approx(theirs.conf_int()[0], abs=5e-4)


def test_the_good_rate_skips_plain_ties_and_a_sweep_keeps_a_wide_interval():
    frame = votes_of(("A", "B", "a", 3), ("B", "A", "both_good", 2), ("A", "B", "tie", 9), ("B", "C", "tie", 4))
    good = observed_rates(votes_from_frame(frame), GOOD)
    assert good.rate == pytest.approx([1, 0.4, np.nan], nan_ok=True)
    assert good.low[0] < 0.6
