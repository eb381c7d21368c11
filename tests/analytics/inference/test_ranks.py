"""Rank ranges against simulated truth, and the p-values behind them against SciPy."""

import numpy as np
import pytest
from scipy import stats
from simulations.rank_coverage import DESIGNS, by_gaps, by_overlap, outcomes

from voicerank.analytics.inference.ranks import clearly_above, rank_range
from voicerank.analytics.inference.student import p_value
from voicerank.analytics.pairwise.comparison import Gap
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.demo.designs import VoteDesign


def test_p_values_agree_with_scipy():
    t, degrees = np.meshgrid([0, -0.5, 1.96, 3, 4.5, 12, 300], [1, 1.5, 2, 7, 30, 1_000, 500_000, np.inf])
    assert p_value(t, degrees) == pytest.approx(2 * stats.t.sf(np.abs(t), degrees), rel=5e-3, abs=1e-6)


@pytest.mark.parametrize(
    ("truth", "error"),
    [
        ([0] * 2, [1] * 2),
        ([0] * 3, [1] * 3),
        ([0] * 10, [1] * 10),
        ([0] * 10, [0.1] + [1] * 9),
        ([0] * 10, [10] + [1] * 9),
        ([0] * 5 + [-3, -4, -6, -9, -20], [1] * 10),
        ([0] * 40, np.linspace(0.2, 3, 40)),
    ],
)
def test_each_range_holds_the_true_rank_and_equals_seldom_get_a_leader(truth, error):
    truth, error, studies = np.array(truth), np.array(error), 1_500
    true, held, sole = rank_range(truth[:, None] > truth, len(truth)), 0, 0
    values = np.random.default_rng(0).normal(truth, error, (studies, len(truth)))
    p_values = 2 * stats.norm.sf(np.abs(values[:, :, None] - values[:, None]) / np.hypot(error[:, None], error))
    for value, p in zip(values, p_values, strict=True):
        found = rank_range(clearly_above(value, p), len(truth))
        held += (found["rank"] <= true["rank"]) & (found["rank_worst"] >= true["rank_worst"])
        sole += (found["rank"] == 1).sum() == 1
    chance = 2 * np.sqrt(0.05 * 0.95 / studies)
    assert held.min() / studies >= 0.95 - chance
    assert sole / studies <= 0.05 + chance


@pytest.mark.parametrize("name", [name for name in DESIGNS if name.startswith("10 equal")])
def test_ten_equal_systems_are_seldom_ranked_apart_by_their_votes(name):
    assert outcomes(DESIGNS[name], studies=100)[0, 2] <= 0.05


def test_testing_gaps_finds_more_real_ones_than_overlap_does():
    ours, overlap = outcomes(DESIGNS["10 systems, evenly spaced, 5,000 votes"], 30, (by_gaps, by_overlap))[:, 3]
    assert ours > overlap > 0.5


def test_two_systems_are_ranked_apart_exactly_when_compare_decides():
    generator = np.random.default_rng(0)
    boards = [rank(VoteDesign(60, (0.7, 0), 6, 12).draw(generator)) for _ in range(100)]
    decided = [Gap(board, 0, 1).interval[0] > 0 for board in boards]
    assert [board.clearly_above[0, 1] for board in boards] == decided
    assert 0 < sum(decided) < 100


@pytest.mark.parametrize("systems", [2, 3, 7, 20, 60])
def test_a_pack_is_first_parted_where_tukey_s_test_parts_it(systems):
    def is_parted(spread):
        value = np.linspace(0, spread, systems)
        return clearly_above(value, 2 * stats.norm.sf(np.abs(value[:, None] - value) / np.sqrt(2))).any()

    critical = stats.studentized_range.ppf(0.95, systems, np.inf)
    assert (is_parted(0.995 * critical), is_parted(1.015 * critical)) == (False, True)


def test_an_untested_pair_stays_undecided_unless_a_chain_orders_it():
    p = np.array([[1, 0, np.nan, np.nan], [0, 1, 0, np.nan], [np.nan, 0, 1, np.nan], [np.nan] * 4])
    found = rank_range(clearly_above(np.array([3.0, 2, 1, 0]), p), 4)
    assert (list(found["rank"]), list(found["rank_worst"])) == ([1, 2, 3, 1], [2, 3, 4, 4])
