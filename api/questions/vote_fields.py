"""Fields of votes as arrays, in the order of `Rows.votes`."""

from typing import Any

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Ints
from voicerank.analytics.votes import A_WINS, B_WINS
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import MISSING


def coded(column: pl.Series) -> tuple[list[str], Ints]:
    """A column's values in order, and each row's place among them."""
    text = column.cast(pl.String).fill_null(MISSING)
    values = text.unique().sort()
    return values.to_list(), text.cast(pl.Enum(values)).to_physical().to_numpy().astype(np.intp)


def language_codes(rows: Rows, outcome: str = "outcome") -> Ints:
    """A code for each vote's language. The votes that name none share one."""
    languages = (
        rows.select("language") if outcome == "outcome" else rows.select("language", outcome).drop_nulls(outcome)
    )
    return coded(languages["language"])[1]


def first_played(rows: Rows) -> Ints:
    """1 where side A was played first, −1 where side B was, and 0 where the source does not say."""
    order = f"case enum_code(t.first_played) when {A_WINS} then 1 when {B_WINS} then -1 else 0 end::tinyint"
    return rows.fetch({"order": order}).to_series().to_numpy()


def rows_by_value(column: pl.Series) -> dict[Any, Ints]:
    """The positions at which each value stands, in the order of the values. Empty cells are left out."""
    found = column.rename("value").to_frame().with_row_index("row").drop_nulls().group_by("value").agg("row")
    values, rows = found.sort("value")
    return {value: positions.to_numpy() for value, positions in zip(values, rows, strict=True)}
