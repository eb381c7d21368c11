"""A table of text, whatever it was read from."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.options import MOST_COLUMNS
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.labels import snake_case

BATCH_ROWS = 250_000
SAMPLE_ROWS = 500
OVERFLOW = "#overflow"
"""The column that holds a row's cells beyond the header."""
_PRIVATE = re.compile(
    r"(^|_)(ip_?(addr|address|hash)\w*|ipv[46]|user_?agent|x_forwarded_for|remote_addr)($|_)|(^|_)ip$|^ip_"
    r"|^location_(lat|long)itude$"
)

Batch = tuple[pl.DataFrame, float]
"""Rows as text with their `LINE`, and the share of the table read so far."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    batches: Callable[[int], Iterator[Batch]]
    """Given roughly how many rows to a batch. Columns are named by `column_names`."""
    unit: str = "line"
    """What `LINE` counts."""
    digest: Callable[[], str] | None = None
    """Of its file, if it has one."""
    path: Path | None = None
    sheet: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """Each column with its header as written."""
    questions: Mapping[str, str] = field(default_factory=dict)
    """Each column with the text that a second header row gives it."""
    continues: bool = False
    """Whether it adds to the earlier import of the same name."""

    @cached_property
    def sample(self) -> pl.DataFrame:
        return next(self.batches(SAMPLE_ROWS))[0].head(SAMPLE_ROWS)

    @property
    def columns(self) -> list[str]:
        return [column for column in self.sample.columns if column not in (LINE, OVERFLOW)]

    def header(self, column: str) -> str:
        return self.headers.get(column, "").strip() or column

    def place(self, line: int, column: str, value: str) -> str:
        """A cell, for a message."""
        return f'{self.name}, {self.unit} {line}, column "{column}", value "{value[:80]}"'


def is_private(column: str) -> bool:
    """IP addresses, the places found from them, and user agents, which are never stored."""
    return _PRIVATE.search(column) is not None


def column_names(headers: Sequence[str | None], name: str) -> list[str]:
    """Headers in snake case, none empty and no two alike."""
    if len(headers) > MOST_COLUMNS:
        raise VoicerankError(f"{name} has {len(headers):,} columns, and the limit is {MOST_COLUMNS:,}.")
    names: list[str] = []
    for place, header in enumerate(headers, start=1):
        names.append(unused_name(snake_case(header or "") or f"column_{place}", names))
    return names


def unused_name(name: str, taken: Iterable[str]) -> str:
    used, number = set(taken), 2
    candidate = name
    while candidate in used:
        candidate, number = f"{name}_{number}", number + 1
    return candidate


def from_frame(frame: pl.DataFrame, name: str, unit: str = "row") -> Table:
    """A table from a frame of any types. Its rows are numbered from 1 unless it has `LINE`."""

    def batches(rows: int) -> Iterator[Batch]:
        for start in range(0, max(frame.height, 1), rows):
            yield (
                as_text(frame.slice(start, rows), name, start),
                min(1, (start + rows) / max(frame.height, 1)),
            )

    written = [header for header in frame.columns if header != LINE]
    return Table(name, batches, unit, headers=dict(zip(column_names(written, name), written, strict=True)))


def from_any_frame(frame: Any, name: str) -> Table:
    """From polars, pandas or Arrow."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    elif hasattr(frame, "select_dtypes"):
        # A pandas column may mix types, and its index may be the id.
        frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
        mixed = [c for c, cells in frame.items() if cells.dtype == object and cells.dropna().map(type).nunique() > 1]
        frame = pl.from_pandas(frame.astype(dict.fromkeys(mixed, "string")))
    elif not hasattr(frame, "__arrow_c_stream__"):
        raise VoicerankError(
            f"Cannot import a {type(frame).__name__}: give a path, or a polars, pandas or Arrow frame."
        )
    return from_frame(pl.DataFrame(frame), name)


def as_text(frame: pl.DataFrame, name: str, rows_before: int) -> pl.DataFrame:
    """Every cell as text, with nested records spread over columns and bytes (audio) left out."""
    lines = frame.get_column(LINE, default=pl.int_range(1, frame.height + 1, eager=True) + rows_before)
    columns = [leaf for column in frame.drop(LINE, strict=False) for leaf in _leaves(column)]
    names = column_names([column.name for column in columns], name)
    texts = [_text(column).alias(header) for column, header in zip(columns, names, strict=True)]
    return pl.DataFrame([*texts, lines.cast(pl.Int64).alias(LINE)])


def list_as_text(items: Sequence[object]) -> str:
    """Plain values joined by commas; anything else as JSON, without private fields."""
    if all(isinstance(item, str | int | float) for item in items):
        return ", ".join(map(str, items))

    def public(value: object) -> object:
        if isinstance(value, dict):
            return {key: public(held) for key, held in value.items() if not is_private(snake_case(key))}
        return [public(held) for held in value] if isinstance(value, list) else value

    return json.dumps(public(list(items)), ensure_ascii=False, default=str)


def _leaves(column: pl.Series) -> Iterator[pl.Series]:
    if isinstance(column.dtype, pl.Struct):
        for inner in column.struct.unnest():
            yield from _leaves(inner.alias(f"{column.name}.{inner.name}"))
    elif column.dtype != pl.Binary:
        yield column


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        # An id column with gaps comes out of pandas as floats: 7.0 is the id 7.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(column.dtype, pl.Duration):
        return (column.dt.total_microseconds() / 1e6).cast(pl.String)
    if column.dtype.is_nested() or column.dtype == pl.Object:
        texts = [list_as_text(cell) if isinstance(cell, list) else cell and str(cell) for cell in column.to_list()]
        return pl.Series(texts, dtype=pl.String)
    return column.cast(pl.String)
