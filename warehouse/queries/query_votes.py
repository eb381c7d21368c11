"""The votes that a SQL query returns, read as an import would read them."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from voicerank.errors import NoData, VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.derive import derive
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.load import load_all
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.recognising import NotRecognised, recognise
from voicerank.warehouse.importing.table import from_frame
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.queries.console import QueryLimits, run_query
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import Slice
from voicerank.warehouse.refusals import Refusal
from voicerank.warehouse.storage.snapshot import Snapshot
from voicerank.warehouse.storage.workspace import Workspace, warehouse_in_memory

_USED = ("system_a", "system_b", "outcome", "rater", "sentence", "test", "language")
_NAME = "The query's result"
_NO_VOTES = "The query returns no votes that count."
_OPTIONS = Options(kind="votes", keep_duplicates=True)


def votes_of_query(workspace: Workspace, query: str, by: Sequence[str]) -> Rows:
    """In a warehouse of their own, which lives in memory. `by` names further columns to keep."""
    layout = _layout_of(run_query(workspace, query, QueryLimits()), [labels.snake_case(name) for name in by])
    connection = warehouse_in_memory()
    try:
        load_all(connection, [layout], _OPTIONS)
    except Refusal as refusal:
        # Its remedies are options of an import, which a query does not take.
        raise VoicerankError(refusal.cause) from None
    derive(connection)
    if (rows := Rows(Snapshot(None, connection), "votes", Slice())).is_empty:
        raise NoData(_NO_VOTES)
    return rows


def looks_like_votes(result: pl.DataFrame) -> bool:
    try:
        recognise(from_frame(result, _NAME), _OPTIONS)
    except VoicerankError:
        return False
    return True


def _layout_of(result: pl.DataFrame, by: Sequence[str]) -> Layout:
    try:
        layout = recognise(from_frame(result, _NAME), _OPTIONS)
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
    if result.is_empty():
        raise NoData(_NO_VOTES)
    return replace(layout, columns={name: column for name, column in layout.columns.items() if name in wanted})
