"""Tables as the files that people download."""

import io
import json
from datetime import date
from decimal import Decimal

import polars as pl

from voicerank.errors import require_choice
from voicerank.warehouse.labels import FORMULA

FORMATS = {"csv": "text/csv", "json": "application/json", "parquet": "application/vnd.apache.parquet"}
_NUMBER = r"^[+-]?\d+(\.\d+)?([eE][+-]?\d+)?$"


def encode(table: pl.DataFrame, format: str) -> bytes:
    require_choice("format", format, FORMATS)
    if format == "csv":
        return _for_spreadsheets(table).write_csv().encode()
    if format == "json":
        finite = table.with_columns(
            pl.when(column.is_finite()).then(column).alias(column.name) for column in table if column.dtype.is_float()
        )
        return json.dumps(finite.to_dicts(), ensure_ascii=False, default=_plain).encode() + b"\n"
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    return buffer.getvalue()


def as_text(column: pl.Series) -> pl.Series:
    """A column that CSV or a terminal cannot hold, such as a list, as text."""
    if column.dtype == pl.List(pl.String):
        return column.list.join("; ")
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series(column.name, [None if cell is None else str(cell) for cell in column.to_list()], pl.String)
    return column.cast(pl.String) if column.dtype in (pl.Enum, pl.Categorical) else column


def _for_spreadsheets(table: pl.DataFrame) -> pl.DataFrame:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def guarded(cells: pl.Series) -> pl.Series:
        if cells.dtype != pl.String:
            return cells
        risky = cells.str.contains(f"^{FORMULA}") & ~cells.str.contains(_NUMBER)
        return cells.zip_with(~risky.fill_null(False), "'" + cells)

    headers = guarded(pl.Series(table.columns, dtype=pl.String))
    return pl.DataFrame([guarded(as_text(column)).alias(name) for column, name in zip(table, headers, strict=True)])


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date) else str(value)
