from dataclasses import replace
from itertools import combinations

import choix
import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr
from simulations.plan_check import PLANS, reached_margin, verdicts
from support import votes_of

from voicerank.analytics.inference.correlation import spearman_by_row
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import points, votes_from_frame
from voicerank.analytics.planning.forecast import detectable_gaps, margins
from voicerank.analytics.planning.reliability import budget_of, curve, strengths
from voicerank.analytics.planning.subsamples import Units, connected_subsets
from voicerank.demo.designs import VoteDesign


def test_the_stacked_fit_agrees_with_choix():
    scored = np.random.default_rng(0).integers(20, 90, (3, 5, 5)) * (1.0 - np.eye(5))
    assert strengths(scored) == pytest.approx(np.array([choix.ilsr_pairwise_dense(s) for s in scored]), abs=1e-3)


def test_rho_agrees_with_scipy_on_tied_ranks():
    first, second = np.random.default_rng(0).integers(0, 5, (2, 20, 8)).astype(float)
    assert spearman_by_row(first, second) == pytest.approx(
        [spearmanr(x, y)[0] for x, y in zip(first, second, strict=True)]
    )


def test_the_curve_matches_refitting_every_possible_subset():
    votes = VoteDesign(900, (0.4, 0.2, 0.0, -0.1, -0.5), raters=6, sentences=50).draw(np.random.default_rng(4))
    boards = {kept: rank(votes.take(np.isin(votes.rater, kept))) for kept in combinations(range(1, 7), 3)}
    full, rest = rank(votes), lambda kept: boards[tuple(r for r in range(1, 7) if r not in kept)]
    table = curve(Units(votes, votes.rater), 5, draws=150, seed=1).table
    row = table.filter(size=3).row(0, named=True)
    assert row["rho"] == pytest.approx(
        np.mean([spearmanr(b.rating, full.rating)[0] for b in boards.values()]), abs=0.03
    )
    halves = [spearmanr(board.rating, rest(kept).rating)[0] for kept, board in boards.items()]
    assert row["halves_rho"] == pytest.approx(np.mean(halves), abs=0.05)
    assert row["halves_rho"] < row["rho"] - 0.05
    widths = [np.diff(board.interval, axis=0).mean() for board in boards.values()]
    assert row["interval_width"] == pytest.approx(np.mean(widths), rel=0.05)
    assert table["interval_width"][-1] == pytest.approx(np.diff(full.interval, axis=0).mean())


def test_separate_halves_of_level_systems_do_not_agree():
    votes = VoteDesign(3_000, (0.0,) * 14, raters=60, sentences=60, sentence_sd=0).draw(np.random.default_rng(0))
    found = curve(Units(votes, votes.rater), 14, draws=20, seed=1)
    half = found.table.filter(size=30).row(0, named=True)
    assert budget_of(found.table) is None
    assert abs(half["halves_rho"]) < 0.4 < half["rho"]


def test_the_budget_is_where_rho_stays_above_the_line():
    table = pl.DataFrame({"size": [5, 10, 20, 50, 100], "rho": [0.96, 0.94, 0.95, 0.99, 1.0]})
    assert budget_of(table) == 20


def test_votes_without_a_rater_are_units_of_their_own():
    votes = votes_from_frame(votes_of(("A", "B", "a", 3), ("A", "B", "b", 2), rater=["x", None, "x", None, "y"]))
    units = Units(votes, votes.rater)
    assert units.count == 4
    assert units.scored(np.array([[0, 1, 2, 3]]), np.array([[0, 1]]))[0].tolist() == points(votes.tally()).tolist()


def test_a_few_systems_of_a_large_board_get_their_own_tally():
    votes = VoteDesign(20_000, (0.0,) * 40, raters=400, sentences=5).draw(np.random.default_rng(0))
    units, chosen, systems = Units(votes, votes.rater), np.arange(400).reshape(2, 200), np.array([[3, 9], [9, 30]])
    for found, raters, pair in zip(units.scored(chosen, systems), chosen + 1, systems, strict=True):
        assert found.tolist() == points(votes.take(np.isin(votes.rater, raters)).tally())[np.ix_(pair, pair)].tolist()


def test_subsets_hold_only_systems_that_votes_connect():
    chain = votes_from_frame(votes_of(*((a, b, "a", 1) for a, b in zip("ABCDE", "BCDEF", strict=True))))
    subsets = connected_subsets(chain, 3, 100, np.random.default_rng(0))
    assert {tuple(row) for row in subsets} == {(0, 1, 2), (1, 2, 3), (2, 3, 4), (3, 4, 5)}


@pytest.mark.parametrize("adds", PLANS)
def test_running_the_plan_gives_the_power_and_the_margin_planned(adds):
    assert 0.71 < verdicts(*PLANS[adds], studies=120) < 0.89
    assert reached_margin(*PLANS[adds], target=16, studies=25) == pytest.approx(16, rel=0.08)


def test_independent_votes_need_the_textbook_number():
    votes = votes_from_frame(votes_of(("A", "B", "a", 110), ("A", "B", "b", 90)))
    growth = detectable_gaps(rank(votes), np.arange(2)).growth_for((), 400 * np.log10(55 / 45))
    assert 200 * growth == pytest.approx(783, rel=0.02)


def test_more_raters_cannot_make_up_for_few_sentences():
    design = VoteDesign(4_000, (0.2, 0.0), raters=200, sentences=10)
    forecast = margins(rank(design.draw(np.random.default_rng(0))), np.arange(2))
    assert forecast.growth_for(("rater",), 0.7 * forecast.precision()) is None
    assert 1 < forecast.growth_for(("sentence",), 0.7 * forecast.precision()) < 2.2
    crowd = replace(design, votes=80_000, raters=4_000).draw(np.random.default_rng(1))
    assert margins(rank(crowd), np.arange(2)).precision() > 0.5 * forecast.precision()
