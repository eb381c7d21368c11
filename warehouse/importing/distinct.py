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
    if cells.head(_PROBE).n_unique() > _FEW:
        return cells
    values, index = _split(cells)
    return _as_enum(values).gather(index)


def plain(frame: pl.DataFrame) -> pl.DataFrame:
    """With its compact columns as text."""
    return frame.with_columns(column.cast(pl.String) for column in frame if isinstance(column.dtype, pl.Enum))


def distinct_of(cells: pl.Series) -> pl.Series:
    """The values of a column, and for a compact one perhaps some that its rows no longer hold."""
    return cells.dtype.categories if isinstance(cells.dtype, pl.Enum) else cells.drop_nulls().unique()


def commonest_first(*columns: pl.Series) -> pl.Series:
    """The values that these columns hold. Equally common ones keep the order of first appearance."""
    counts = (pl.DataFrame({"value": values, "rows": _counts(values, index)}) for values, index in map(_split, columns))
    totals = pl.concat(counts).group_by("value", maintain_order=True).sum()
    return totals.sort("rows", descending=True, maintain_order=True)["value"]


def by_distinct(cells: pl.Series, convert: Convert, stays_compact: bool = False) -> pl.Series:
    """`convert(cells)`, computed once for each distinct value and never for a null."""
    is_compact = isinstance(cells.dtype, pl.Enum)
    if not is_compact and not cells.has_nulls() and cells.head(_PROBE).n_unique() > 0.99 * _PROBE:
        return convert(cells).alias(cells.name)
    values, index = _split(cells)
    converted = convert(values).alias(cells.name)
    if converted.dtype == pl.String and (stays_compact or not is_compact):
        if converted.equals(values):
            return cells
        converted = _as_enum(converted) if is_compact else converted
    return converted.gather(index)


def _split(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The values in the order of first appearance, and each cell's place among them."""
    if isinstance(dtype := cells.dtype, pl.Enum):
        values, index = dtype.categories.alias(cells.name), cells.to_physical()
        held = _counts(values, index) > 0
        return (values, index) if held.all() else (values.filter(held), pl.Series(np.cumsum(held) - 1).gather(index))
    if len(cells) > _PROBE and cells.head(100).n_unique() == 1 and cells.eq_missing(cells[0]).all():
        values, index = _split(cells.head(1))
        return values, index.new_from_index(0, len(cells))
    encoded = cells.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    return pl.Series(cells.name, encoded.dictionary), pl.Series(encoded.indices).cast(pl.UInt32)


def _counts(values: pl.Series, index: pl.Series) -> np.ndarray:
    return np.bincount(index.drop_nulls().to_numpy(), minlength=len(values))


def _as_enum(values: pl.Series) -> pl.Series:
    return values.cast(pl.Enum(values.drop_nulls().unique(maintain_order=True)))
