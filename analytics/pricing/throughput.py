"""Characters per second: each system's median over the three days up to its newest timing, among like texts.

Timings have the columns `system`, `measured_at`, `characters`, `seconds` and `language`. A request has a fixed cost,
so a longer text goes faster, and a character of Chinese is more speech than one of English.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.inference.additive import Design
from voicerank.analytics.inference.means import estimate_means
from voicerank.analytics.inference.ranks import clearly_above, rank_range
from voicerank.analytics.inference.strata import Group, groups_of

WINDOW = timedelta(days=3)
LIKE_LENGTHS = 1.5
"""Systems compare while no quartile of one's text lengths is more than this many times another's."""
_MOST_CENTRES = 12
_AT, _LENGTH, _SPEED = pl.col("measured_at"), pl.col("characters"), pl.col("speed")
_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True, eq=False)
class LikeTimings:
    """The timings of systems that compare, each with its `speed` at their common mix of languages."""

    timings: pl.DataFrame
    recent: pl.DataFrame
    group: Group
    """Of the recent timings."""
    groups: int
    """How many comparisons these text lengths have, for want of a shared language."""
    lengths: tuple[float, float] | None
    """The shortest and the longest text, unless all the timings compare."""

    def current(self) -> pl.DataFrame:
        """The fastest first."""
        table = (
            self.recent.group_by("system")
            .agg(
                chars_per_second=_SPEED.median(),
                lower_quartile=_SPEED.quantile(0.25, "linear"),
                upper_quartile=_SPEED.quantile(0.75, "linear"),
                timings=pl.len(),
                last_measured=_AT.max(),
                characters=_LENGTH.median(),
            )
            .sort("system")
        )
        system, row, column = _codes(self.recent), *np.ogrid[: table.height, : table.height]
        mean, uncertainty = estimate_means(
            _log_speeds(self.recent), system, np.zeros_like(system), stratum=self.group.stratum
        )
        length = np.log(table["characters"].to_numpy())
        # Longer texts explain a lead of up to their ratio, since they never take less time.
        lead = mean[row] - mean[column] - np.maximum(length[row] - length[column], 0)
        is_tested = (lead > 0) & (np.minimum(uncertainty.observations[row], uncertainty.observations[column]) > 1.5)
        p_values = np.where(is_tested, uncertainty.of_gaps(row, column).p_value(lead), np.nan)
        above = clearly_above(table["chars_per_second"].to_numpy(), p_values)
        ranked = table.with_columns(**rank_range(above, table.height))
        return ranked.sort("chars_per_second", descending=True, maintain_order=True)

    def history(self) -> pl.DataFrame:
        """Each system's figure as it stood at the end of each day on which it was timed."""
        days = self.timings.group_by("system", date=_AT.dt.date()).agg(newest=_AT.max())
        # A timing can count on its own day and the next three, so the work stays linear in the timings.
        by_day = pl.concat(
            self.timings.select("system", _AT, _SPEED, date=_AT.dt.date() + timedelta(days=later))
            for later in range(WINDOW.days + 1)
        )
        return (
            by_day.join(days, ["system", "date"])
            .filter(pl.col("newest") - _AT < WINDOW)
            .group_by("system", "date")
            .agg(chars_per_second=_SPEED.median(), timings=pl.len())
            .sort("system", "date")
        )


def comparisons(timings: pl.DataFrame) -> list[LikeTimings]:
    """As few as take in every system, the one with the most systems first."""
    found = []
    for lengths, alike in _by_length(timings):
        recent = _recent(alike)
        system = _codes(recent)
        groups = groups_of(system, np.zeros_like(system), _log_speeds(recent), recent.select("language"))
        for group in groups:
            own = recent[group.rows]
            speed = _LENGTH / pl.col("seconds") / _language_factor(own, group)
            past = alike.join(own, "system", how="semi").with_columns(speed=speed)
            found.append(LikeTimings(past, own.with_columns(speed=speed), group, len(groups), lengths))
    return found


def _by_length(timings: pl.DataFrame) -> Iterator[tuple[tuple[float, float] | None, pl.DataFrame]]:
    """Bands of text length within which the systems compare, each chosen to take in the most that are still left."""
    recent = _recent(timings)
    if _are_alike(recent):
        shortest, longest = recent.select(_LENGTH.min(), longest=_LENGTH.max()).row(0)
        yield None, timings.filter(_LENGTH.is_between(shortest / LIKE_LENGTHS, longest * LIKE_LENGTHS))
        return
    left = set(timings["system"])
    while left:
        lengths = timings.filter(pl.col("system").is_in(left)).group_by("system").agg(_LENGTH.unique().sort())
        spaced = np.unique(np.concatenate([_spread(own.to_numpy(), 5) for own in lengths["characters"]]))
        # The narrowest band is alike whatever it holds.
        bands = (
            timings.filter(_LENGTH.is_between(centre / span, centre * span))
            for centre in _spread(spaced, _MOST_CENTRES)
            for span in (0.999 * LIKE_LENGTHS**0.5, LIKE_LENGTHS, 2, 4)
        )
        best = max(
            (band for band in bands if _are_alike(_recent(band))),
            key=lambda band: (len(left & set(band["system"].unique())), band["system"].n_unique(), _thinnest(band)),
        )
        yield best.select(_LENGTH.min(), longest=_LENGTH.max()).row(0), best
        left -= set(best["system"])


def _spread(ordered: Floats, most: int) -> Floats:
    """Up to `most` of the values at even steps, the greatest first."""
    return np.unique(np.quantile(ordered, np.linspace(0, 1, most), method="nearest")).astype(np.float64)[::-1]


def _thinnest(timings: pl.DataFrame) -> int:
    return int(min(_recent(timings).group_by("system").len()["len"]))


def _are_alike(timings: pl.DataFrame) -> bool:
    quartiles = timings.group_by("system").agg(_LENGTH.quantile(q, "linear").alias(str(q)) for q in _QUARTILES)
    lengths = quartiles.drop("system").to_numpy()
    return bool((lengths.max(axis=0) <= LIKE_LENGTHS * lengths.min(axis=0)).all())


def _language_factor(recent: pl.DataFrame, group: Group) -> pl.Expr:
    """How much faster each language goes than the common mix, where the systems' mixes differ."""
    if group.stratum is None or not group.is_confounded:
        return pl.lit(1)
    design = Design(_codes(recent), group.stratum)
    factors = recent.select("language", factor=np.exp(design.offsets(design.solve(_log_speeds(recent))))).unique()
    return pl.col("language").replace_strict(factors["language"], factors["factor"], default=1)


def _recent(timings: pl.DataFrame) -> pl.DataFrame:
    return timings.filter(_AT.max().over("system") - _AT < WINDOW)


def _codes(timings: pl.DataFrame) -> Ints:
    return timings["system"].rank("dense").to_numpy().astype(np.intp) - 1


def _log_speeds(timings: pl.DataFrame) -> Floats:
    return (timings["characters"] / timings["seconds"]).log().to_numpy()
