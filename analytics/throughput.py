"""Characters per second: each system's median over the three days up to the newest timing of any system.

Timings have the columns `system`, `measured_at`, `characters` and `seconds`.
"""

from datetime import timedelta

import numpy as np
import polars as pl

from voicerank.analytics.ranks import clearly_above, rank_range
from voicerank.analytics.student import p_value

WINDOW = timedelta(days=3)
_SPEED = pl.col("characters") / pl.col("seconds")
_AT = pl.col("measured_at")


def current(timings: pl.DataFrame) -> pl.DataFrame:
    """The fastest first. A system that was not timed in the window has no figure: an old one would mislead."""
    speed = _SPEED.filter("recent")
    table = (
        timings.with_columns(recent=_AT.max() - _AT < WINDOW)
        .group_by("system")
        .agg(
            chars_per_second=speed.median(),
            lower_quartile=speed.quantile(0.25, "linear"),
            upper_quartile=speed.quantile(0.75, "linear"),
            timings=pl.col("recent").sum(),
            last_measured=_AT.max(),
            log_mean=speed.log().mean(),
            log_variance=speed.log().var() / speed.len(),
        )
        .sort("chars_per_second", "system", descending=[True, False], nulls_last=True)
    )
    mean, variance, count = (table[name].cast(float).to_numpy() for name in ("log_mean", "log_variance", "timings"))
    t = (mean[:, None] - mean) / np.sqrt(np.maximum(variance[:, None] + variance, 1e-30))
    p_values = p_value(t, np.maximum(np.minimum(count[:, None], count) - 1, 1))
    above = clearly_above(table["chars_per_second"].to_numpy(), np.where(t > 0, p_values, np.nan))
    return table.drop("log_mean", "log_variance").with_columns(**rank_range(above, table.height))


def history(timings: pl.DataFrame) -> pl.DataFrame:
    """The figure as it stood at the end of each day with a timing."""
    days = timings.group_by(date=_AT.dt.date()).agg(newest=_AT.max())
    # A timing can count on its own day and the next three, so the work stays linear in the timings.
    reach = pl.concat(
        timings.select("system", _AT, speed=_SPEED, date=_AT.dt.date() + timedelta(days=later))
        for later in range(WINDOW.days + 1)
    )
    return (
        reach.join(days, "date")
        .filter(pl.col("newest") - _AT < WINDOW)
        .group_by("system", "date")
        .agg(chars_per_second=pl.col("speed").median(), timings=pl.len())
        .sort("system", "date")
    )
