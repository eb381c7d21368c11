"""The share of yes among answers that come in clusters, with an interval that never closes to a point.

It is Wilson's interval on the number of independent answers that would be as precise as the clustered ones
(Kish's effective sample size).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicerank.analytics.arrays import Floats
from voicerank.analytics.inference.student import p_value, t_multiplier
from voicerank.analytics.inference.uncertainty import Spread, Uncertainty
from voicerank.analytics.ratings.scores import Ratings


@dataclass(frozen=True, eq=False)
class Shares:
    """Every array has an entry for each system."""

    share: Floats
    effective: Floats
    """The effective sample size."""
    degrees: Floats
    uncertainty: Uncertainty

    @property
    def with_interval(self) -> tuple[Floats, Floats, Floats]:
        return self.share, *wilson(self.share, self.effective, t_multiplier(self.degrees))

    @cached_property
    def p_values(self) -> Floats:
        """By the score test of each gap, at the pair's pooled share: three answers that all say yes prove little."""
        row, column = np.ogrid[: len(self.share), : len(self.share)]
        error = self.uncertainty.of_parameters().error
        gaps, items = self.uncertainty.of_gaps(row, column), _items(self.uncertainty)
        shared = error[row] ** 2 + error[column] ** 2 - gaps.error**2
        correlation = (shared / np.maximum(2 * error[row] * error[column], 1e-15)).clip(-1, 1)
        count, yes = self.effective, self.share * self.effective
        pooled = (yes[row] + yes[column]) / (count[row] + count[column])
        per_answer = 1 / count[row] + 1 / count[column] - 2 * correlation / np.sqrt(count[row] * count[column])
        gap_error = np.sqrt(np.maximum(pooled * (1 - pooled) * per_answer, 1e-15))
        is_shown = np.isfinite(self.degrees[row]) | np.isfinite(self.degrees[column])
        degrees = np.where(is_shown, _degrees(gaps, np.minimum(items[row], items[column])), np.inf)
        return p_value((self.share[row] - self.share[column]) / gap_error, degrees)


def estimate_shares(answers: Ratings) -> Shares:
    """From scores between 0 and 1 whose `sentence` is the item judged. A score that names none is an item."""
    counts, items = answers.total(), answers.distinct(answers.sentence) + answers.total(1.0 * (answers.sentence == 0))
    share, uncertainty = answers.means()
    share, spread = share.round(12).clip(0, 1), uncertainty.of_parameters()
    # Where the answers cannot show how alike those on one item are, each item counts once.
    shown = (spread.measured > 1e-15) & (items > 1) & (share % 1 > 0)
    effective = np.where(shown, share * (1 - share) / np.maximum(spread.error**2, 1e-15), items).clip(1, counts)
    return Shares(share, effective, np.where(shown, _degrees(spread, _items(uncertainty)), np.inf), uncertainty)


def _items(uncertainty: Uncertainty) -> Floats:
    return np.minimum(uncertainty.clusters.get("sentence", np.inf), uncertainty.observations)


def _degrees(spread: Spread, items: Floats) -> Floats:
    """Satterthwaite's, since three reviewers are the usual panel: their few degrees count as far as they disagree."""
    of_items, by_raters = np.maximum(items - 1, 1), spread.by_unit.get("rater", 0) / np.maximum(spread.measured, 1e-15)
    degrees: Floats = 1 / (by_raters**2 / spread.degrees + (1 - by_raters) ** 2 / of_items)
    return degrees.clip(spread.degrees, np.maximum(of_items, spread.degrees))


def shares(answers: Ratings) -> tuple[Floats, Floats, Floats]:
    """Each system's share with its interval."""
    return estimate_shares(answers).with_interval


def wilson(share: Floats, count: Floats, multiplier: Floats | float) -> tuple[Floats, Floats]:
    added = multiplier**2 / count
    centre = (share + added / 2) / (1 + added)
    margin = np.sqrt(added * share * (1 - share) + added**2 / 4) / (1 + added)
    return (centre - margin).clip(0, share), (centre + margin).clip(share, 1)
