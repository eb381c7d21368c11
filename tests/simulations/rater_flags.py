"""How many bad raters are flagged, and how many honest ones. Run: uv run python benchmarks/rater_flags.py"""

from dataclasses import replace

import numpy as np
import polars as pl

from simulations.interval_coverage import STRENGTHS
from voicerank.analytics.pairwise.votes import A_WINS, B_WINS, TIE
from voicerank.analytics.raters.flags import with_flags
from voicerank.analytics.raters.habits import habits
from voicerank.demo.designs import VoteDesign

KINDS = ("one side", "backwards", "random", "favours one", "always ties", "honest")
DESIGNS = {
    "150 votes each, 7 systems": VoteDesign(30_000, STRENGTHS, raters=200, sentences=1_000),
    "60 votes each": VoteDesign(12_000, STRENGTHS, raters=200, sentences=500),
    "15 votes each": VoteDesign(3_000, STRENGTHS, raters=200, sentences=100),
    "150 votes each, tastes twice as strong": VoteDesign(30_000, STRENGTHS, raters=200, sentences=1_000, rater_sd=0.7),
    "1,000 votes each": VoteDesign(50_000, STRENGTHS, raters=50, sentences=100),
    "75 votes each, 2 systems": VoteDesign(3_750, (0.5, 0), raters=50, sentences=40),
    "80 votes each, 59 systems": VoteDesign(8_000, tuple(np.linspace(-1, 1, 59)), raters=100, sentences=13),
}


def with_bad_raters(votes, generator):
    """One rater in 50 takes up each bad habit."""
    kind, outcome, friend = kind_of(votes.rater), votes.outcome, len(votes.systems) // 2
    answers = [
        np.where(votes.rater % 100 == 0, A_WINS, B_WINS),
        np.select([outcome == A_WINS, outcome == B_WINS], [B_WINS, A_WINS], outcome),
        generator.permutation(outcome),
        np.select([votes.a == friend, votes.b == friend], [A_WINS, B_WINS], outcome),
        TIE,
        outcome,
    ]
    return replace(votes, outcome=np.choose(kind, answers))


def kind_of(rater):
    return np.minimum(rater % 50, len(KINDS) - 1)


def flags_of(votes):
    """From the votes alone: no answer times and no attention checks."""
    known = habits(votes, np.ones(len(votes), dtype=int))
    return with_flags(known.with_columns(timed=0, fast=0, checks=0, checks_failed=0))


def shares_flagged(design, studies, seed=0):
    """For each kind of rater; and under "clean", for a panel with no bad rater to blur the others' view."""
    generator, tables = np.random.default_rng(seed), []
    for _ in range(studies):
        votes = design.draw(generator)
        mixed = flags_of(with_bad_raters(votes, generator))
        kind = pl.Series(KINDS).gather(kind_of(mixed["rater_code"].to_numpy()))
        tables += [mixed.select("flags", kind=kind), flags_of(votes).select("flags", kind=pl.lit("clean"))]
    return dict(pl.concat(tables).group_by("kind").agg((pl.col("flags").list.len() > 0).mean()).rows())
