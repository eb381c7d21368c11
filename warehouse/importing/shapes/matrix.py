"""A square table of wins."""

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing.shapes import signs
from voicerank.warehouse.importing.shapes.draft import Draft, Part
from voicerank.warehouse.kinds.fields import HEADER, certain


def systems_of(draft: Draft) -> tuple[list[str], pl.Expr] | None:
    """The columns of counts and the system of each row, if the table is square."""
    columns, rows = draft.columns, draft.sample
    names = labels.keys(rows[columns[0]].fill_null(""))
    counted = [column for column in columns[1:] if labels.key(draft.header(column)) in names]
    if len(counted) >= max(2, len(names) - 1) and names.n_unique() == len(names):
        return counted, pl.col(columns[0])
    if len(columns) == rows.height > 1 and len(signs.numbers_in(rows[columns[0]])) >= rows.height - 1:
        return columns, pl.lit(pl.Series([draft.header(column) for column in columns]))
    return None


def as_tallies(draft: Draft, matrix: str) -> Draft:
    if (square := systems_of(draft)) is None:
        raise VoicerankError(
            f"{draft.table.name} is not a square table of wins. It has {len(draft.columns):,} columns and "
            f"{draft.sample.height:,} rows: it needs a header for each system, and a row for each in the same order "
            "or under its name."
        )
    columns, row_system = square
    names = [labels.key(draft.header(column)) for column in columns]
    # A last row of totals has no column of its name.
    named = draft.rewritten(lambda frame: frame.with_columns(row_system.alias("#row")))
    named = named.rewritten(lambda frame: frame.filter(labels.keys(frame["#row"]).is_in(names)))
    parts: list[Part] = []
    for column in columns:
        wins = pl.col(column).str.strip_chars()
        is_diagonal = pl.col("#row").map_batches(labels.keys, pl.String) == labels.key(draft.header(column))
        count = pl.when(is_diagonal | wins.is_null() | wins.is_in(["", "-"])).then(pl.lit("0")).otherwise(wins)
        outcome = certain("a" if matrix == "row-wins" else "b")
        sides: Part = {"system_a": pl.col("#row"), "system_b": draft.header(column)}
        parts.append({**sides, "outcome": outcome, "count": count, HEADER: draft.header(column)})
    made = named.stacked(parts, draft.columns)
    origins = {"system_a": "the rows", "system_b": "the headers", "outcome": "the counts"}
    return made.noting("a matrix of wins", kind="votes", stated=frozenset(origins), headers=origins)
