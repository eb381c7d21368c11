"""Fields of votes as arrays, in the order of `Rows.votes`."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints
from voicerank.warehouse.rows import Rows


def language_codes(rows: Rows, outcome: str = "outcome") -> Ints:
    """A code for each vote's language. The votes that name none share one."""
    if outcome == "outcome":
        languages = rows.select("language")
    else:
        languages = rows.select("language", outcome).drop_nulls(outcome)
    return languages.select(pl.col("language").cast(pl.String).rank("dense").fill_null(0)).to_series().to_numpy()


def first_played(rows: Rows) -> Ints:
    """1 where side A was played first, −1 where side B was, and 0 where the source does not say."""
    order = "case first_played when 'a' then 1 when 'b' then -1 else 0 end::tinyint"
    found = rows.query(f"select {order} from rows order by row_id", ["first_played", "row_id"])
    return found.to_series().to_numpy().astype(np.int8, copy=False)
