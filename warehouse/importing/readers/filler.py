"""Rows that hold no data: blank ones, repeats of the header, Markdown fences, and Qualtrics' further header rows."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from voicerank.warehouse import labels
from voicerank.warehouse.importing.headers import squashed
from voicerank.warehouse.importing.table import SAMPLE_ROWS, Batch, Table
from voicerank.warehouse.kinds.fields import LINE


def without_filler(table: Table) -> Table:
    """The table without them. The text of Qualtrics' questions moves to `questions`."""
    sample, columns = table.sample, table.columns
    if not columns:
        return table
    header_rows = _further_header_rows(table)
    texts = [row for row in sample.select(columns).head(header_rows).fill_null("").rows() if "".join(row).strip()]
    questions = dict(zip(columns, texts[0], strict=True)) if texts and "ImportId" not in "".join(texts[0]) else {}
    # Only rows in which one cell is blank or spells its header can be filler, which spares a look at the rest.
    probe = min(columns, key=lambda column: (sample[column].fill_null("").eq("").sum(), sample[column].n_unique()))

    def batches(rows: int) -> Iterator[Batch]:
        for place, (batch, done) in enumerate([(sample, 0.0)] if rows == SAMPLE_ROWS else table.batches(rows)):
            yield _data_rows(batch.slice(0 if place else header_rows), table, probe), done

    return replace(table, batches=batches, questions={name: text.strip() for name, text in questions.items()})


def _further_header_rows(table: Table) -> int:
    first_rows = table.sample.select(table.columns).head(5)
    ids = first_rows.select(pl.any_horizontal(pl.all().str.contains(r"^\{.ImportId"))).to_series()
    if ids.any():
        return int(ids.arg_true()[0]) + 1
    # Saved as a workbook there is no row of ids, and the row of questions is in the account's language.
    named = {squashed(column): column for column in table.columns}
    if "responseid" not in named or not {"finished", "progress"} & named.keys():
        return 0
    return int(first_rows[named["responseid"]][:1].str.contains(r"(?i)^[^_\d]+\bid\b|^id\b[^_\d]+$").any())


def _data_rows(batch: pl.DataFrame, table: Table, probe: str) -> pl.DataFrame:
    distinct = batch[probe].unique()
    signs = distinct.filter(_is_blank(distinct) | _spells(distinct, table.header(probe)))
    if signs.is_empty():
        return batch
    suspects = batch.filter(batch[probe].is_in(signs.implode(), nulls_equal=True))
    blank = [_is_blank(suspects[column]) for column in table.columns]
    spelled = [_spells(suspects[column], table.header(column)) for column in table.columns]
    only_filler = pl.all_horizontal(a | b for a, b in zip(blank, spelled, strict=True))
    filler = pl.select(pl.all_horizontal(blank) | (only_filler & (pl.sum_horizontal(spelled) > 1))).to_series()
    return batch.filter(~pl.col(LINE).is_in(suspects.filter(filler)[LINE].implode()))


def _is_blank(cells: pl.Series) -> pl.Series:
    return (labels.tidy(cells) == "```").fill_null(True)


def _spells(cells: pl.Series, header: str) -> pl.Series:
    letters, wanted = (labels.keys(text).str.replace_all("[[:punct:] ]", "") for text in (cells, pl.Series([header])))
    # A matrix's header may be a number that its cells hold too.
    return (letters.eq(str(wanted.item())) & letters.str.contains(r"\D")).fill_null(False)
