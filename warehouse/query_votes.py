"""The votes that a SQL query returns, read as an import would read them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from voicerank.errors import NoData, VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.console import Limits, run_query
from voicerank.warehouse.importing.interpret import read_whole
from voicerank.warehouse.importing.options import MOST_SYSTEMS, Options
from voicerank.warehouse.importing.recognising import NotRecognised, recognise
from voicerank.warehouse.importing.table import from_frame
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.rows import MOST_PARTS
from voicerank.warehouse.slices import MISSING
from voicerank.warehouse.workspace import Workspace

_USED = ("system_a", "system_b", "outcome", "rater", "sentence", "test")
_NAME = "The query's result"


def votes_of_query(
    workspace: Workspace, query: str, by: Sequence[str]
) -> Iterator[tuple[dict[str, str], pl.DataFrame]]:
    """The votes for each value of the `by` columns, with unlike things kept apart."""
    frame = _as_votes(run_query(workspace, query, Limits()), by := [labels.snake_case(name) for name in by])
    fields = [*by, *(f for f in UNPOOLED if f not in by and f in frame.columns and frame[f].n_unique() > 1)]
    if not fields:
        yield {}, frame
        return
    parts = frame.with_columns(pl.col(fields).cast(pl.String).fill_null(MISSING)).partition_by(fields, as_dict=True)
    if len(parts) > MOST_PARTS:
        raise VoicerankError(f"{' and '.join(fields)} has over {MOST_PARTS:,} values: too many to answer for.")
    for values in sorted(parts):
        yield dict(zip(fields, values, strict=True)), parts[values]


def looks_like_votes(result: pl.DataFrame) -> bool:
    try:
        recognise(from_frame(result, _NAME), Options(kind="votes"))
    except VoicerankError:
        return False
    return True


def _as_votes(result: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    table, options = from_frame(result, _NAME), Options(kind="votes")
    try:
        layout = recognise(table, options)
    except NotRecognised:
        raise VoicerankError(
            f"{_NAME} is not votes: it needs system_a, system_b and outcome, and takes rater and sentence. "
            f"Its columns are {', '.join(result.columns)}."
        ) from None
    for name in by:
        if name not in layout.columns:
            raise unknown("column", name, layout.columns)
    wanted = {*_USED, *UNPOOLED, *by, *layout.form.needs, *(field.name for field in layout.form.helpers), "count"}
    wanted |= set() if "sentence" in layout.columns else {"text"}
    layout = replace(layout, columns={name: column for name, column in layout.columns.items() if name in wanted})
    if (frame := read_whole(layout, options)).height:
        frame = frame.filter(pl.col("outcome").is_not_null(), pl.col("system_a") != pl.col("system_b"))
    if frame.is_empty():
        raise NoData("The query returns no votes that count.")
    if pl.concat([frame["system_a"], frame["system_b"]]).n_unique() > MOST_SYSTEMS:
        raise VoicerankError(f"{_NAME} names more than the limit of {MOST_SYSTEMS:,} systems.")
    return frame
