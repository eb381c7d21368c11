"""Which raters' scores deserve a second look. A flag excludes nobody."""

from statistics import NormalDist

import numpy as np
import polars as pl

from voicerank.analytics.raters.bias import can_correct, fit_raters
from voicerank.analytics.ratings.controls import HIDDEN_REFERENCE, MUSHRA_SCALE, plain_names
from voicerank.analytics.ratings.scores import Ratings

ONE_SCORE = "one score throughout"
ASTRAY = "does not follow the others"
MISSES_REFERENCE = "misses the hidden reference"
ENOUGH_TO_FLAG, _FEWEST = 10, 5
_FALSE_ALARMS = 0.05
"""For the whole panel."""


def rater_table(ratings: Ratings) -> pl.DataFrame:
    """A row for each rater code, the flagged first."""
    scores = pl.DataFrame({"rater": ratings.rater, "system": ratings.system, "score": ratings.score})
    score, own = pl.col("score"), ("system", "rater")
    others = pl.len().over("system") - pl.len().over(own)
    is_reference = plain_names(ratings.systems).str.contains(HIDDEN_REFERENCE) & (ratings.scale == MUSHRA_SCALE)
    raters = (
        scores.with_columns(
            of_others=pl.when(others > 0).then((score.sum().over("system") - score.sum().over(own)) / others).round(9),
            surprise=(pl.len().over("system", "score") / pl.len().over("system")).log(),
            missed=pl.when(is_reference.gather(ratings.system)).then(score < 90),
        )
        .filter(pl.col("rater") > 0)
        .group_by("rater")
        .agg(
            ratings=pl.len().cast(pl.Int64),
            mean=score.mean(),
            is_constant=score.min() == score.max(),
            chance=pl.col("surprise").sum().exp(),
            agreement=pl.corr("score", "of_others"),
            can_agree=pl.col("of_others").min() < pl.col("of_others").max(),
            missed=pl.col("missed").mean(),
        )
        .with_columns(agreement=pl.when(pl.col("can_agree") & ~pl.col("is_constant")).then("agreement").fill_nan(None))
    )
    unknown = np.full(int(ratings.rater.max()) + 1, np.nan)
    model = fit_raters(ratings) if can_correct(ratings) else None
    bias, inconsistency = (model.bias, model.inconsistency) if model else (unknown, unknown)
    code = raters["rater"].to_numpy()
    flags = [pl.when(raised).then(pl.lit(flag)) for flag, raised in _rules(raters.height).items()]
    table = raters.select(
        "rater",
        "ratings",
        flags=pl.concat_list(flags).list.drop_nulls(),
        mean="mean",
        bias=pl.Series(bias[code]).fill_nan(None),
        inconsistency=pl.Series(inconsistency[code]).fill_nan(None),
        agreement="agreement",
    )
    return table.sort(pl.col("flags").list.len(), "ratings", "rater", descending=[True, True, False])


def _rules(raters: int) -> dict[str, pl.Expr]:
    given, allowed = pl.col("ratings"), _FALSE_ALARMS / max(raters, 1)
    # Fisher's z of a correlation is about normal, with a variance of 1 / (n − 3).
    z = pl.when(given >= ENOUGH_TO_FLAG).then(pl.col("agreement").clip(-0.999, 0.999).arctanh())
    root = (given - 3).clip(1).sqrt()
    far_below_usual = (z - z.median()) * root < NormalDist().inv_cdf(allowed / 2)
    return {
        ONE_SCORE: pl.col("is_constant")
        & ((given >= ENOUGH_TO_FLAG) | ((given >= _FEWEST) & (pl.col("chance") < allowed))),
        ASTRAY: far_below_usual & (z * root < 1.64),
        # The post-screening rule of ITU-R BS.1534.
        MISSES_REFERENCE: pl.col("missed") > 0.15,
    }
