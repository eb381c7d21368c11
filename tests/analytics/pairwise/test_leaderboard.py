"""The fit and its intervals, against other implementations, simulated truth and their own invariants."""

from dataclasses import replace

import choix
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse.csgraph import connected_components
from simulations.interval_coverage import DESIGNS, STRENGTHS, coverage
from support import votes_of

from voicerank.analytics.graph import components, same
from voicerank.analytics.inference import clusters, uncertainty
from voicerank.analytics.inference.student import t_multiplier
from voicerank.analytics.pairwise import bootstrap
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Settings, rank
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, points, votes_from_frame
from voicerank.demo.designs import VoteDesign

INTERVALS = ["auto", "vote"]
SETTLED = [("A", "B", "a", 60), ("A", "B", "b", 40), ("B", "C", "a", 55), ("B", "C", "b", 45), ("A", "C", "tie", 30)]


def board_of(*tallies, interval="auto", **columns):
    table = rank(votes_from_frame(votes_of(*tallies, **columns)), Settings(interval)).table()
    return table.rows_by_key("system", named=True, unique=True)


def width(row):
    return row["high"] - row["low"]


@pytest.mark.parametrize("seed", range(3))
def test_ratings_agree_with_choix(seed):
    generator = np.random.default_rng(seed)
    votes = VoteDesign(4_000, tuple(generator.normal(0, 1, 12)), 40, 60).draw(generator)
    theirs = choix.ilsr_pairwise_dense(points(votes.tally()), tol=1e-12, max_iter=1_000)
    assert rank(votes).rating == pytest.approx(1000 + POINTS_PER_LOG_ODDS * (theirs - theirs.mean()), abs=1e-6)


@pytest.mark.parametrize("dense", [True, False])
def test_clustered_covariances_agree_with_statsmodels(dense, monkeypatch):
    monkeypatch.setattr(clusters, "_fits_densely", lambda *_: dense)
    monkeypatch.setattr(clusters, "_STRETCH", 97)
    monkeypatch.setattr(uncertainty, "THREADS_FROM", 0 if dense else 10**9)
    votes = VoteDesign(1_500, STRENGTHS, 25, 30).draw(np.random.default_rng(1))
    votes = replace(votes, rater=np.where(np.arange(len(votes)) % 5, votes.rater, 0))
    own_clusters = np.where(votes.rater, votes.rater, 100 + np.arange(len(votes)))
    design = (np.eye(7)[votes.a] - np.eye(7)[votes.b])[:, 1:]
    model = sm.GLM(SCORE_OF_A[votes.outcome], design, sm.families.Binomial())
    centring = POINTS_PER_LOG_ODDS * (np.eye(7) - 1 / 7)[:, 1:]
    ours = rank(votes).uncertainty
    for covariance, groups in [
        (ours.by_unit["rater"], own_clusters),
        (ours.by_unit["sentence"], votes.sentence),
        (ours.crossed, own_clusters * 1_000 + votes.sentence),
        (ours.independent, np.arange(len(votes))),
    ]:
        theirs = model.fit(cov_type="cluster", cov_kwds={"groups": groups, "use_correction": False}).cov_params()
        assert covariance == pytest.approx(centring @ theirs @ centring.T, rel=1e-5, abs=1e-4)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_t_quantiles_agree_with_scipy(level):
    degrees = np.array([1, 1.5, 2, 7, 30, 1_000, 500_000, np.inf])
    assert t_multiplier(degrees, level) == pytest.approx(stats.t.ppf((1 + level) / 2, degrees), rel=1e-5)


def test_crossings_whose_short_keys_collide_are_told_apart():
    rater, sentence = np.array([1, 1 + 2**16, 1, 7, 0, 0]), np.array([5, 5, 5, 2**16 - 1, 3, 3])
    rows, codes = clusters._repeated_crossings(rater, sentence)
    assert (sorted(rows), list(codes)) == ([0, 2], [0, 0])


def test_components_agree_with_scipy():
    generator = np.random.default_rng(0)
    for _ in range(50):
        edges = generator.random((12, 12)) < 0.13
        assert (same(components(edges)) == same(connected_components(edges, connection="strong")[1])).all()


@pytest.mark.parametrize("name", DESIGNS)
def test_default_intervals_hold_the_truth(name):
    design = DESIGNS[name]
    if design.votes > 12_000:
        design = replace(design, votes=12_000, raters=80, sentences=536)
    assert 0.93 <= coverage(design, "auto", studies=250)[0] <= 0.98


def test_by_vote_intervals_are_overconfident_in_a_lab_and_right_on_independent_votes():
    lab, independent = (design for name, design in DESIGNS.items() if name.startswith(("Lab", "Independent")))
    assert coverage(lab, "vote", studies=30)[0] < 0.85
    assert 1 <= coverage(independent, "auto", 20)[1] / coverage(independent, "vote", 20)[1] <= 1.15


@pytest.mark.parametrize("others", [0, 5])
def test_a_newcomer_heard_by_one_rater_is_never_narrow(others):
    established = [f"r{number % 40}" for number in range(230)]
    heard_by = ["fan"] * (3_000 - others) + established[:others]
    board = board_of(*SETTLED, ("New", "A", "a", 1_500), ("New", "A", "b", 1_500), rater=established + heard_by)
    assert width(board["New"]) > 200


def test_a_newcomer_heard_by_two_raters_has_two_clusters():
    raters = [f"r{number % 40}" for number in range(230)] + ["x", "y"] * 50
    board = rank(votes_from_frame(votes_of(*SETTLED, ("New", "A", "a", 50), ("New", "A", "b", 50), rater=raters)))
    assert board.uncertainty.of_parameters().degrees[board.systems.index("New")] == 1


def test_one_rater_in_all_is_no_cluster():
    assert board_of(*SETTLED, rater="me") == board_of(*SETTLED)


@pytest.mark.parametrize("interval", INTERVALS)
@pytest.mark.parametrize("outcome", ["a", "b"])
def test_an_unbeaten_or_winless_system_is_wide_and_moves_no_other(interval, outcome):
    before = board_of(*SETTLED, interval=interval)
    after = board_of(*SETTLED, ("X", "A", outcome, 40), ("X", "C", outcome, 3), interval=interval)
    assert [after[name]["rating"] for name in "ABC"] == pytest.approx([before[name]["rating"] for name in "ABC"])
    assert [after[name]["status"] for name in "ABCX"] == ["ranked"] * 3 + ["provisional"]
    assert (after["X"]["rating"] > after["A"]["rating"]) == (outcome == "a")
    assert 400 < width(after["X"]) < 2_000


@pytest.mark.parametrize("interval", INTERVALS)
def test_a_sweep_is_fitted_with_half_a_win_and_half_a_loss(interval):
    board = board_of(("A", "B", "a", 5), interval=interval)
    assert board["A"]["rating"] - board["B"]["rating"] == pytest.approx(400 * np.log10(5.5 / 0.5))
    assert board["A"]["low"] < board["B"]["high"]
    assert {row["status"] for row in board.values()} == {"provisional"}


@pytest.mark.parametrize("interval", INTERVALS)
def test_all_ties_have_the_model_s_own_interval(interval):
    board = board_of(("A", "B", "both_good", 100), interval=interval)
    assert board["A"]["rating"] == board["B"]["rating"] == 1000
    assert width(board["A"]) == pytest.approx(2 * 1.959964 * POINTS_PER_LOG_ODDS * (1 / 25) ** 0.5 / 2)


@pytest.mark.parametrize("interval", INTERVALS)
def test_disconnected_systems_are_ranked_and_centred_apart(interval):
    board = board_of(*SETTLED, ("Y", "Z", "a", 90), ("Y", "Z", "b", 10), interval=interval)
    assert [board[name]["group"] for name in "ABCYZ"] == [1, 1, 1, 2, 2]
    assert board["Y"]["rating"] + board["Z"]["rating"] == pytest.approx(2000)
    assert [(board[name]["rank"], board[name]["rank_worst"]) for name in "YZ"] == [(1, 1), (2, 2)]
    assert board["A"]["rank"] == 1


def test_provisional_systems_do_not_move_the_centre():
    board = board_of(*SETTLED, ("New", "A", "a", 9), ("New", "A", "b", 1))
    assert board["New"]["status"] == "provisional"
    assert np.mean([board[name]["rating"] for name in "ABC"]) == pytest.approx(1000)


@pytest.mark.parametrize("interval", INTERVALS)
def test_an_anchor_reads_1000_and_changes_no_rank(interval):
    board = rank(VoteDesign(3_000, STRENGTHS, 30, 50).draw(np.random.default_rng(2)), Settings(interval))
    centred, anchored = board.table(), board.table("S003")
    assert anchored.filter(system="S003").select("rating", "low", "high").row(0) == (1000, 1000, 1000)
    assert anchored.drop("rating", "low", "high").equals(centred.drop("rating", "low", "high"))
    assert np.ptp((anchored["rating"] - centred["rating"]).to_numpy()) < 1e-9


@pytest.mark.parametrize("few", [0, 1_000], ids=["by cell", "by vote"])
def test_the_bootstrap_equals_resampling_rows_and_refitting(monkeypatch, few):
    monkeypatch.setattr(bootstrap, "_FEW_PER_CELL", few)
    generator = np.random.default_rng(3)
    votes = VoteDesign(400, STRENGTHS[:4], 1, 1, 0, 0).draw(generator)
    refits = [rank(votes.take(generator.integers(0, 400, 400))).rating for _ in range(600)]
    ours = rank(votes, Settings("vote", 4_000)).interval
    assert np.array(ours) == pytest.approx(np.quantile(refits, [0.025, 0.975], axis=0), abs=6)


def test_the_seed_moves_the_bootstrap_alone():
    votes = VoteDesign(500, STRENGTHS, 10, 10).draw(np.random.default_rng(0))
    one, again, other = (rank(votes, Settings("vote", seed=seed)).table() for seed in (1, 1, 2))
    assert one.equals(again)
    assert one["rating"].equals(other["rating"]) and not one["low"].equals(other["low"])


small = st.integers(0, 5)
any_votes = st.lists(st.tuples(small, st.integers(1, 5), st.integers(0, 4), small, small), min_size=1, max_size=60)


def as_votes(rows):
    a, step, outcome, rater, sentence = np.array(rows).T
    return Votes(tuple("ABCDEF"), a, (a + step) % 6, outcome, rater, sentence)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(any_votes, st.integers(0, 2**32 - 1))
def test_row_order_side_swaps_and_renaming_change_nothing(rows, seed):
    votes, generator = as_votes(rows), np.random.default_rng(seed)
    swap, renamed = generator.random(len(votes)) < 0.5, generator.permutation(6)
    changed = replace(
        votes,
        systems=tuple(np.array(votes.systems)[np.argsort(renamed)].tolist()),
        a=renamed[np.where(swap, votes.b, votes.a)],
        b=renamed[np.where(swap, votes.a, votes.b)],
        outcome=np.where(swap & (votes.outcome < 2), 1 - votes.outcome, votes.outcome),
    ).take(generator.permutation(len(votes)))
    before, after = (rank(each, Settings(min_votes=5)).table().sort("system") for each in (votes, changed))
    numbers = ["rating", "low", "high", "win_rate"]
    assert after[numbers].to_numpy() == pytest.approx(before[numbers].to_numpy(), abs=1e-3)
    assert after.drop(numbers).equals(before.drop(numbers))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(any_votes, st.sampled_from(INTERVALS))
def test_every_board_is_finite_with_open_intervals_and_sound_ranks(rows, interval):
    table = rank(as_votes(rows), Settings(interval, 40 if interval == "vote" else None)).table()
    assert np.isfinite(table["rating", "low", "high"].to_numpy()).all()
    assert (table["low"] <= table["rating"]).all() and (table["rating"] <= table["high"]).all()
    assert (table["high"] - table["low"] > 10).all()
    for group in table.partition_by("group"):
        place = np.arange(1, group.height + 1)
        assert (group["rank"].to_numpy() <= place).all() and (place <= group["rank_worst"].to_numpy()).all()
