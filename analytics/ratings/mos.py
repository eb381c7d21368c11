"""Mean opinion scores: their intervals, the differences between them, and the scores behind them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from voicerank import defaults
from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.analytics.inference.ranks import rank_range, status
from voicerank.analytics.inference.uncertainty import UNITS, Uncertainty
from voicerank.analytics.raters.bias import fit_raters
from voicerank.analytics.ratings.controls import above_among, roles
from voicerank.analytics.ratings.scores import USUAL_NOISE, Ratings
from voicerank.errors import VoicerankError, require_choice

INTERVALS = {"auto": UNITS, "t": ()}
_GOOD_SHARE_OF_SCALE = 0.75
_MOST_POINTS = 11
_BANDS = 5


@dataclass(frozen=True, eq=False)
class Means:
    """Every array follows the order of `systems`."""

    systems: tuple[str, ...]
    scale: tuple[float, float]
    is_textbook: bool
    mos: Floats
    """It can lie beyond the scale, for a system that was rated only in the harder or easier strata."""
    uncertainty: Uncertainty
    ratings: Ints
    raters: Ints

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        """The textbook interval may leave the scale, and has no ends (NaN) for a single score."""
        margin = self.uncertainty.of_parameters().margin() + self._unknown
        low, high = self.mos - margin, self.mos + margin
        return (low, high) if self.is_textbook else (low.clip(*self.scale), high.clip(*self.scale))

    @cached_property
    def gaps(self) -> tuple[Floats, Floats, Floats]:
        """The row's mean minus the column's, with its interval."""
        index = np.arange(len(self.systems))
        margin = self.uncertainty.of_gaps(index[:, None], index[None, :]).margin()
        margin = margin + self._unknown[:, None] + self._unknown[None, :]
        gap = self.mos[:, None] - self.mos[None, :]
        return gap, gap - margin, gap + margin

    @cached_property
    def clearly_above(self) -> Bools:
        """By the tests of the differences: a harsh panel widens both means' intervals, but not their difference's."""
        return above_among(self.mos + self._unknown, self.uncertainty.p_values(self.mos), self.role)

    @cached_property
    def role(self) -> pl.Series:
        return roles(self.systems, self.scale)

    @property
    def liked(self) -> Bools:
        """In the top quarter of the scale, or in its upper half and at or above the average contestant."""
        low, high = self.scale
        average = self.mos[self.role.is_null().to_numpy() | self.role.is_not_null().all()].mean()
        return self.mos >= min(low + _GOOD_SHARE_OF_SCALE * (high - low), max(average - 1e-9, (low + high) / 2))

    @property
    def _unknown(self) -> Floats:
        return np.where(self.is_textbook & (self.ratings < 2), np.nan, 0)

    def table(self, min_raters: int = defaults.MIN_RATERS) -> pl.DataFrame:
        low, high = self.interval
        columns = {"mos": self.mos, "low": low, "high": high, "ratings": self.ratings, "raters": self.raters}
        table = ranked(self.systems, columns, self.raters < min_raters, self.clearly_above, self.role)
        return table.with_columns(pl.col("mos").clip(*self.scale))

    def differences(self) -> pl.DataFrame:
        """A row for each pair, with the higher mean first."""
        order = np.lexsort((np.array(self.systems), -self.mos.round(9)))
        first, second = (order[side] for side in np.triu_indices(len(order), 1))
        gap, low, high = (values[first, second] for values in self.gaps)
        names = pl.Series(self.systems)
        verdict = pl.Series(["undecided", "better"]).gather(self.clearly_above[first, second].astype(int))
        columns = {"system": names.gather(first), "opponent": names.gather(second), "gap": gap}
        return pl.DataFrame({**columns, "low": low, "high": high, "verdict": verdict}).fill_nan(None)


def mean_scores(ratings: Ratings, interval: str = "auto", corrected: bool = False) -> Means:
    """Each system's mean at the same mix of strata; the textbook `interval` takes the plain mean.

    If `corrected`, it is without the raters' biases, and erratic raters have less weight.
    """
    require_choice("interval", interval, INTERVALS)
    if corrected and interval == "t":
        raise VoicerankError('`interval="t"` is the textbook interval of a plain mean: leave it out with `corrected`.')
    counts = ratings.total()
    plain = ratings.total(ratings.score) / counts
    residual = ratings.score - plain[ratings.system]
    # One score, or the same score from everyone, leaves no residual to measure noise by.
    silent = (ratings.total(residual**2) < 1e-12) & (interval != "t")
    assumed = np.diag(silent * (USUAL_NOISE * ratings.span) ** 2 / counts)
    if corrected:
        mos, uncertainty = _corrected(ratings, assumed)
    else:
        mos, uncertainty = (replace(ratings, stratum=None) if interval == "t" else ratings).means(
            INTERVALS[interval], assumed
        )
    raters = ratings.distinct(ratings.rater)
    return Means(ratings.systems, ratings.scale, interval == "t", mos, uncertainty, counts.astype(np.int64), raters)


def _corrected(ratings: Ratings, assumed: Floats) -> tuple[Floats, Uncertainty]:
    model = fit_raters(ratings)
    weighted, weight = model.weight * model.residual, ratings.total(model.weight)
    uncertainty = ratings.uncertainty(weighted, weight, assumed=assumed + model.from_biases)
    if ratings.stratum is not None:
        design = ratings.design
        uncertainty = design.uncertainty(model.parameters, model.residual, model.weight, uncertainty, ratings.codes)
    return model.mos, uncertainty


def ranked(
    systems: tuple[str, ...], columns: Mapping[str, ArrayLike], provisional: Bools, above: Bools, role: pl.Series
) -> pl.DataFrame:
    """A board from the highest of the first column down, with each contestant's status and range of ranks.

    A system with a `role`, such as a reference, has that as its status, and no rank.
    """
    competes = role.is_null()
    places = rank_range(above & competes.to_numpy() & competes.to_numpy()[:, None], int(competes.sum()))
    table = pl.DataFrame({"system": systems, **columns, "status": role.fill_null(status(provisional)), **places})
    table = table.with_columns(pl.when(competes).then(pl.col(*places)))
    return table.fill_nan(None).sort(-pl.nth(1).round(9), "system", nulls_last=True)


def distribution(ratings: Ratings) -> pl.DataFrame:
    """Each system's scores by point of the scale, or in five equal bands if it is a fine one."""
    low, high = ratings.scale
    steps = ratings.score - low
    if ratings.span < _MOST_POINTS and ratings.span % 1 == 0 and (steps % 1 == 0).all():
        band, names = steps.astype(np.intp), [f"{point:g}" for point in np.arange(low, high + 1)]
    else:
        edges = np.linspace(low, high, _BANDS + 1).round(9)
        band = np.searchsorted(edges[1:-1], ratings.score, side="right")
        names = [f"{edges[index]:g} to {edges[index + 1]:g}" for index in range(_BANDS)]
    size = len(ratings.systems)
    counts = np.bincount(ratings.system * len(names) + band, minlength=size * len(names)).reshape(size, -1)
    order = np.lexsort((np.array(ratings.systems), -(ratings.total(ratings.score) / ratings.total()).round(9)))
    return pl.DataFrame(
        {
            "system": np.repeat(np.array(ratings.systems)[order], len(names)),
            "score": names * size,
            "ratings": counts[order].ravel(),
            "share": (counts / counts.sum(axis=1, keepdims=True))[order].ravel(),
        }
    )
