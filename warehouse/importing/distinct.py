"""Working on a column's distinct values, which are usually thousands of times fewer than its rows."""

from collections.abc import Callable

import numpy as np
import polars as pl


def by_distinct(cells: pl.Series, convert: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`convert(cells)`, computed once for each distinct value. It sees the commonest first, and no null."""
    encoded = cells.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    distinct, index = pl.Series(encoded.dictionary), pl.Series(encoded.indices)
    counts = np.bincount(index.drop_nulls().to_numpy(), minlength=len(distinct))
    order = np.argsort(-counts, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return convert(distinct.gather(order)).gather(place).gather(index).alias(cells.name)
