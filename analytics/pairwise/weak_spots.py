"""Where one system loses more than its opponents predict.

Small groups of votes stray furthest by chance, so each excess is shrunk toward zero by the share of its variance that
is due to sampling (empirical Bayes, with the variance between groups found by the method of moments).
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints, sum_by
from voicerank.analytics.inference.student import ALPHA, joint_level, p_value
from voicerank.analytics.inference.uncertainty import Uncertainty
from voicerank.analytics.pairwise.losses import Losses, skew_allowance

LEAST_SPREAD = {"sentence": 0.4, "slice": 0.08}
"""Groups are taken to differ by at least these log-odds, so that one bad group among many level ones still shows."""


@dataclass(frozen=True, eq=False)
class Excess:
    """One entry for each group of a system's votes."""

    votes: Floats
    losses: Floats
    """With ties as halves, as in `expected`."""
    ties: Floats
    expected: Floats
    shrunk: Floats
    """Losses beyond the expected."""
    sampling_variance: Floats

    @property
    def p_value(self) -> Floats:
        """The two-sided p-value of the losses against those expected."""
        votes = np.maximum(self.votes, 1)
        variance = self.sampling_variance * skew_allowance(self.losses / votes, self.expected / votes)
        return p_value((self.losses - self.expected) / np.sqrt(np.maximum(variance, 1e-12)))


def by_sentence(losses: Losses) -> Excess:
    """Indexed by the sentence's code."""
    sentence = losses.votes.sentence
    return _excess(losses, sentence, sum_by(sentence, losses.sampling_variance, 0), LEAST_SPREAD["sentence"], first=1)


def by_slice(losses: Losses, value: Ints) -> tuple[Excess, Uncertainty]:
    """For each value of a field, with the uncertainty of the excess per vote before it is shrunk."""
    counts, uncertainty = sum_by(value, None, 0), losses.uncertainty(value)
    return _excess(losses, value, (uncertainty.of_parameters().error * counts) ** 2, LEAST_SPREAD["slice"]), uncertainty


def _excess(losses: Losses, group: Ints, sampling_variance: Floats, least_spread: float, first: int = 0) -> Excess:
    """`sampling_variance` is the variance of each group's sum. Groups before `first` say nothing about the spread."""
    votes, lost, expected = (sum_by(group, values, 0) for values in (None, losses.lost, losses.expected))
    beyond, per_log_odds = lost - expected, sum_by(group, losses.expected * (1 - losses.expected), 0)
    between = ((beyond**2 - sampling_variance) / np.maximum(per_log_odds, 1e-12))[first:].sum() / per_log_odds[
        first:
    ].sum()
    real = max(between, least_spread**2) * per_log_odds**2
    ties = sum_by(group, 1.0 * (losses.lost == 0.5), 0)
    return Excess(
        votes, lost, ties, expected, beyond * real / np.maximum(real + sampling_variance, 1e-12), sampling_variance
    )


def ranked_sentences(losses: Losses) -> pl.DataFrame:
    excess = by_sentence(losses)
    clear = (excess.shrunk > 0) & (excess.p_value * np.count_nonzero(excess.votes[1:]) < ALPHA)
    table = _columns(excess).with_columns(clear=clear).with_row_index("sentence_code")[1:].filter(pl.col("votes") > 0)
    return table.sort("excess_losses", descending=True, maintain_order=True)


def ranked_slices(losses: Losses, fields: Mapping[str, tuple[list[str], Ints]]) -> pl.DataFrame | None:
    """Each field is given as its values and each vote's place among them. None if no field varies."""
    found = [(field, names, *by_slice(losses, code)) for field, (names, code) in fields.items() if names[1:]]
    tables, level = [], joint_level(sum(len(names) for _, names, _, _ in found))
    for field, names, excess, uncertainty in found:
        observed, spread = (excess.losses - excess.expected) / excess.votes, uncertainty.of_parameters()
        rates = {
            "excess_rate": excess.shrunk / excess.votes,
            "observed": observed,
            "low": np.maximum(observed - spread.margin(), -1),
            "high": np.minimum(observed + spread.margin(), 1),
            "clear": observed > spread.margin(level),
        }
        tables.append(pl.DataFrame({"field": field, "value": names, **_columns(excess).to_dict(), **rates}))
    return pl.concat(tables).sort("excess_rate", descending=True, maintain_order=True) if tables else None


def _columns(excess: Excess) -> pl.DataFrame:
    columns = {"votes": excess.votes, "excess_losses": excess.shrunk, "losses": excess.losses - excess.ties / 2}
    table = pl.DataFrame({**columns, "ties": excess.ties, "expected_losses": excess.expected})
    return table.with_columns(pl.col("votes", "losses", "ties").cast(pl.Int64))
