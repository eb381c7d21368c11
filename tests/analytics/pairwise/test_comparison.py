"""Verdicts, the votes that they need, head-to-head rates, ratings over time and playing first, on known truth."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import spearmanr
from simulations.comparisons import PILOTS, equals_called_different, power_of_the_plan
from support import votes_of

from voicerank.analytics.inference.correlation import spearman
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.comparison import Gap
from voicerank.analytics.pairwise.first_played import first_played_advantage
from voicerank.analytics.pairwise.head_to_head import matchups
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.timeline import over_time
from voicerank.analytics.pairwise.two_sets import contrast
from voicerank.analytics.pairwise.votes import SCORE_OF_A, votes_from_frame
from voicerank.analytics.planning.power import further_votes
from voicerank.analytics.raters.matches import matches
from voicerank.demo.designs import VoteDesign
from voicerank.demo.draws import draw_outcomes

FIVE = (0.6, 0.3, 0.0, -0.3, -0.6)


def duel(wins, losses, ties=0, **columns):
    tallies = ("A", "B", "a", wins), ("B", "A", "a", losses), ("A", "B", "both_good", ties)
    votes = votes_from_frame(votes_of(*tallies, **columns))
    return Gap(rank(votes), 0, 1), votes


@pytest.mark.parametrize(
    ("record", "verdict"),
    [
        ((70, 30, 5), "better"),
        ((30, 70, 5), "worse"),
        ((52, 48, 0), "undecided"),
        ((5, 0, 0), "undecided"),
        ((0, 0, 20), "undecided"),
        ((5_000, 5_000, 0), "equivalent"),
        ((20_300, 19_700, 0), "equivalent"),
    ],
)
def test_verdicts(record, verdict):
    gap, _ = duel(*record)
    assert (gap.verdict(), gap.record) == (verdict, record)


def test_a_real_gap_is_no_longer_equivalent_under_a_smaller_margin():
    assert duel(20_300, 19_700)[0].verdict(margin=5) == "better"


@pytest.mark.parametrize(("wins", "total"), [(60, 194), (55, 783), (52, 4_904)])
def test_independent_decisive_votes_need_the_textbook_number(wins, total):
    assert further_votes(*duel(wins, 100 - wins)).votes == total - 100


def test_ties_lower_the_noise_and_a_named_gap_replaces_the_observed_one():
    gap, votes = duel(30, 20, 50)
    # A score of 0.55 with half the votes tied: (1.96·√0.125 + 0.8416·√0.1225)² / 0.05² = 390.1.
    assert further_votes(gap, votes).votes == 391 - 100
    assert further_votes(*duel(50, 50), 400 * np.log10(60 / 40)).votes == 94
    assert further_votes(*duel(50, 50)) is None
    assert further_votes(*duel(600, 400)).votes == 0


def test_the_need_says_when_only_new_sentences_will_help():
    votes = VoteDesign(4_000, (0.1, 0), raters=2_000, sentences=8, rater_sd=0).draw(np.random.default_rng(0))
    need = further_votes(Gap(rank(votes), 0, 1), votes, 40)
    assert need.limiting == ("sentence",)
    assert need.newcomers["sentence"] > 8


def test_the_plan_has_about_80_percent_power_and_equals_differ_in_about_5():
    pilot = PILOTS["Five systems: 1,500 votes, 50 raters, 100 sentences"]
    assert 0.72 <= power_of_the_plan(pilot, 150)[0] <= 0.88
    assert 0.02 <= equals_called_different(pilot, 300) <= 0.08
    assert equals_called_different(pilot, 100, clustered=False) > 0.1


def test_a_circle_of_wins_is_surprising_and_votes_that_follow_the_model_are_not():
    circle = [(a, b, outcome, times) for a, b in ("AB", "BC", "CA") for outcome, times in (("a", 80), ("b", 20))]
    table = matchups(rank(votes_from_frame(votes_of(*circle))))
    assert table.filter(system="A", opponent="B").select("observed", "predicted").row(0) == pytest.approx((0.8, 0.5))
    assert table["surprising"].all()
    generator = np.random.default_rng(0)
    studies = [matchups(rank(VoteDesign(2_000, FIVE, 30, 40).draw(generator))) for _ in range(40)]
    assert np.mean([table["surprising"].any() for table in studies]) <= 0.05


def test_a_newcomer_moves_nobody_over_time_and_a_real_change_shows():
    steady = [("A", "B", "a", 600), ("A", "B", "b", 400)]
    joined = [*steady, ("C", "A", "a", 900), ("C", "A", "b", 100)]
    periods = {date(2026, 1, 1): np.arange(1_000), date(2026, 2, 1): np.arange(1_000, 3_000)}
    table = over_time(votes_from_frame(votes_of(*steady, *joined)), periods).table
    assert np.ptp(table.filter(system="A")["rating"].to_numpy()) < 1e-6
    assert not table["changed"].any()
    turned = over_time(votes_from_frame(votes_of(*steady, ("A", "B", "a", 800), ("A", "B", "b", 1_200))), periods)
    assert turned.table.filter(system="A")["changed"].all()


def test_the_advantage_of_playing_first_agrees_with_logistic_regression():
    generator = np.random.default_rng(0)
    votes = VoteDesign(4_000, FIVE, 300, 400).draw(generator)
    # The stronger system plays first more often, which a plain share of wins would mistake for an advantage.
    order = np.where(generator.random(len(votes)) < np.where(votes.a < votes.b, 0.8, 0.2), 1, -1)
    lead = np.array(FIVE)[votes.a] - np.array(FIVE)[votes.b] + 0.25 * order
    votes = replace(votes, outcome=draw_outcomes(lead, 0.3, generator))
    terms = np.column_stack([(np.eye(5)[votes.a] - np.eye(5)[votes.b])[:, 1:], order])
    expected = sm.GLM(SCORE_OF_A[votes.outcome], terms, sm.families.Binomial()).fit(cov_type="HC0")
    found = first_played_advantage(replace(votes, rater=0 * votes.a, sentence=0 * votes.a), order)
    assert (found.low, found.high) == pytest.approx(POINTS_PER_LOG_ODDS * expected.conf_int()[-1], abs=0.05)
    assert found.low < 0.25 * POINTS_PER_LOG_ODDS < found.high


def test_playing_first_on_degenerate_votes():
    def advantage(*tallies):
        votes = votes_from_frame(votes_of(*tallies))
        return first_played_advantage(votes, np.ones(len(votes), dtype=int))

    assert advantage(("A", "B", "a", 60), ("A", "B", "b", 40)) is None
    assert advantage(("A", "B", "a", 9), ("B", "A", "b", 9)) is None
    assert 0 < advantage(("A", "B", "a", 60), ("B", "A", "a", 40)).low < 2_000
    assert advantage(("A", "B", "tie", 10), ("B", "A", "tie", 10)).high > 100


def test_two_sets_differ_only_where_their_truth_does():
    generator, design = np.random.default_rng(0), VoteDesign(3_000, FIVE, 60, 2_000)

    def differing(other):
        first, second = design.draw(generator), other.draw(generator)
        second = replace(second, rater=second.rater + design.raters, sentence=second.sentence + design.sentences)
        return contrast(first, second).table.filter("differs").sort("difference")["system"].to_list()

    assert differing(replace(design, strengths=(*FIVE[:4], 0.4)))[-1] == "S004"
    assert np.mean([bool(differing(design)) for _ in range(60)]) <= 0.1


def test_agreement_counts_couples_of_different_raters_whichever_side_a_system_is_on():
    tallies = ("A", "B", "a", 2), ("B", "A", "b", 1), ("A", "B", "tie", 1), ("A", "C", "a", 1)
    found = matches(votes_from_frame(votes_of(*tallies, sentence="s", rater=["r1", "r1", "r2", "r3", "r4"])))
    assert (found.couples, found.share) == (5, 2 / 5)
    assert found.by_chance == pytest.approx(0.3**2 + 2 * 0.35**2)
    assert matches(votes_from_frame(votes_of(*tallies, sentence="s"))).couples == 6
    assert matches(votes_from_frame(votes_of(*tallies))) is None


def test_spearman_agrees_with_scipy_with_ties():
    first, second = np.array([1.0, 2, 2, 5, 4]), np.array([3.0, 1, 4, 4, 9])
    assert spearman(first, second) == pytest.approx(spearmanr(first, second).statistic)
    assert spearman(first, np.ones(5)) is None
