"""Rows that hold no data: blank ones, repeats of the header, Markdown fences, and Qualtrics' descriptions."""

import polars as pl

from voicerank.warehouse import labels
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.kinds.fields import LINE


def without_filler(batch: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    if batch.height > 1 and str(batch[1, 0]).startswith('{"ImportId"'):
        batch = batch.slice(2)
    columns = [column for column in batch.columns if column != LINE]
    # Only rows in which one cell is blank or spells its header can be filler, which spares a look at the rest.
    needed = [layout.columns[name] for name in layout.form.needs if layout.columns.get(name) in columns]
    probe = (needed or columns)[-1]
    distinct = batch[probe].unique()
    if (signs := distinct.filter(_is_filler(distinct, probe))).is_empty() and not distinct.has_nulls():
        return batch
    suspects = batch.filter(batch[probe].is_in(signs.implode()).fill_null(True))
    blank = suspects.select(pl.all_horizontal(_is_blank(suspects[column]) for column in columns))
    is_header = [_is_filler(suspects[c], c) & labels.tidy(suspects[c]).is_not_null() for c in needed]
    filler = blank.to_series() | (pl.select(pl.all_horizontal(is_header)).to_series() if len(needed) > 1 else False)
    return batch.filter(~pl.col(LINE).is_in(suspects.filter(filler)[LINE].implode()))


def _is_blank(cells: pl.Series) -> pl.Series:
    return (labels.tidy(cells) == "```").fill_null(True)


def _is_filler(cells: pl.Series, column: str) -> pl.Series:
    letters = labels.keys(cells).str.replace_all("[[:punct:] ]", "")
    return (letters == "") | (letters == column.replace("_", ""))
