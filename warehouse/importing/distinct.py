"""Working on a column's distinct values, which are usually thousands of times fewer than its rows.

A compact column is an Enum of its own few values, so that its cells are hashed once however often it is converted.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

_PROBE = 5_000
_FEW = 1_000
"""Making an Enum of more values than this costs more than it saves."""
Convert = Callable[[pl.Series], pl.Series]


def compact(cells: pl.Series) -> pl.Series:
    """Text as an Enum in the order of first appearance, if its first rows hold few values."""
    first = cells.head(_PROBE).drop_nulls().unique(maintain_order=True)
    if len(first) > _FEW:
        return cells
    if len(first) == 1 and cells.eq_missing(first[0]).all():
        return first.cast(pl.Enum(first)).new_from_index(0, len(cells))
    found = cells.cast(pl.Enum(first), strict=False)
    return found if found.null_count() == cells.null_count() else as_enum(cells)


def plain(frame: pl.DataFrame, text_type: type[pl.DataType] = pl.String) -> pl.DataFrame:
    """With its compact columns as text. Converting their few values is quicker than casting their rows."""
    return frame.with_columns(
        column.dtype.categories.cast(text_type).gather(column.to_physical()).alias(column.name)
        for column in frame
        if isinstance(column.dtype, pl.Enum)
    )


def distinct_of(cells: pl.Series) -> pl.Series:
    """The values of a column, and for a compact one perhaps some that its rows no longer hold."""
    return cells.dtype.categories if isinstance(cells.dtype, pl.Enum) else cells.drop_nulls().unique()


def commonest_first(*columns: pl.Series) -> pl.Series:
    """The values that these columns hold. Equally common ones keep the order of first appearance."""
    totals = pl.concat(map(_counted, columns)).group_by("value", maintain_order=True).sum().filter(pl.col("rows") > 0)
    return totals.sort("rows", descending=True, maintain_order=True)["value"]


def by_distinct(cells: pl.Series, convert: Convert, stays_compact: bool = False) -> pl.Series:
    """`convert(cells)`, computed once for each distinct value and never for a null."""
    if not isinstance(cells.dtype, pl.Enum):
        values = cells.drop_nulls().unique(maintain_order=True)
        converted = convert(values)
        return (
            cells if _same(converted, values) else cells.replace_strict(values, converted, return_dtype=converted.dtype)
        )
    counted = _counted(cells)
    held, index = counted["rows"] > 0, cells.to_physical()
    converted = convert(values := counted["value"].filter(held).alias(cells.name)).alias(cells.name)
    if stays_compact and converted.dtype == pl.String:
        if _same(converted, values):
            return cells
        converted = as_enum(converted)
    return converted.gather(index if held.all() else (held.cum_sum().cast(pl.Int64) - 1).gather(index))


def _same(converted: pl.Series, values: pl.Series) -> bool:
    return converted.dtype == pl.String and converted.equals(values)


def _counted(cells: pl.Series) -> pl.DataFrame:
    if not isinstance(dtype := cells.dtype, pl.Enum):
        return pl.DataFrame({"value": cells.drop_nulls()}).with_columns(rows=pl.lit(1, pl.Int64))
    counts = np.bincount(cells.to_physical().drop_nulls().to_numpy(), minlength=len(dtype.categories))
    return pl.DataFrame({"value": dtype.categories, "rows": counts})


def as_enum(values: pl.Series) -> pl.Series:
    return values.cast(pl.Enum(values.drop_nulls().unique(maintain_order=True)))
