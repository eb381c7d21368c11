"""Working on a column's distinct values, which are usually thousands of times fewer than its rows."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

_PROBE = 5_000

Convert = Callable[[pl.Series], pl.Series]


def by_distinct(cells: pl.Series, convert: Convert, commonest_first: bool = False) -> pl.Series:
    """`convert(cells)`, computed once for each distinct value and never for a null."""
    return conversions(cells, [convert], commonest_first)[0]


def conversions(cells: pl.Series, converts: Sequence[Convert], commonest_first: bool = False) -> list[pl.Series]:
    """Several conversions of one column, each computed once for each distinct value and never for a null."""
    if len(cells) > _PROBE and cells.head(100).n_unique() == 1 and cells.eq_missing(cells[0]).all():
        return [found.new_from_index(0, len(cells)) for found in conversions(cells.head(1), converts)]
    if not commonest_first and not cells.has_nulls() and cells.head(_PROBE).n_unique() > 0.95 * _PROBE:
        return [convert(cells).alias(cells.name) for convert in converts]
    encoded = cells.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    distinct, index = pl.Series(encoded.dictionary), pl.Series(encoded.indices).cast(pl.UInt32)
    order = np.arange(len(distinct))
    if commonest_first:
        order = np.argsort(-np.bincount(index.drop_nulls().to_numpy(), minlength=len(distinct)), kind="stable")
    converted = (convert(distinct.gather(order)).gather(np.argsort(order)) for convert in converts)
    return [
        cells if values.dtype == pl.String and values.equals(distinct) else values.gather(index).alias(cells.name)
        for values in converted
    ]
