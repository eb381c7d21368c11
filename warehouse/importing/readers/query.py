"""A table reshaped by the user's own SQL, in which it is called `file`."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.table import BATCH_ROWS, OVERFLOW, Table, from_frame, is_private, unused_name
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.queries.console import QueryLimits, query_database
from voicerank.warehouse.storage.generations import ENGINE_SETTINGS


def queried(table: Table, query: str) -> Table:
    with TemporaryDirectory(prefix="voicerank-") as folder:
        _write(table, path := Path(folder) / "import.duckdb")
        try:
            result = query_database(path, query, QueryLimits())
        except VoicerankError as error:
            raise VoicerankError(f"The query failed on {table.name}. {error}") from error
    if result.is_empty():
        raise VoicerankError(f"The query returns no rows from {table.name}.")
    read = from_frame(result, table.name, "query row")
    return replace(read, digest=table.digest, path=table.path, sheet=table.sheet)


def _write(table: Table, path: Path) -> None:
    """All text, under its own headers, with blanks as null."""
    headers: dict[str, str] = {}
    for column in (column for column in table.columns if not is_private(column)):
        # SQL does not tell two headers apart by their case.
        header, taken = table.header(column), [name.lower() for name in headers.values()]
        headers[column] = unused_name(column, taken) if header.lower() in taken else header
    with duckdb.connect(path, config=ENGINE_SETTINGS) as connection:
        for place, (batch, _) in enumerate(table.batches(BATCH_ROWS)):
            if OVERFLOW in batch.columns and (long := batch.drop_nulls(OVERFLOW)).height:
                raise VoicerankError(f"{table.name}, {table.unit} {long[LINE][0]} has more cells than the header.")
            rows = batch.select(pl.col(column).replace("", None).alias(header) for column, header in headers.items())
            connection.register("batch", rows.to_arrow())
            connection.execute("insert into file from batch" if place else "create table file as from batch")
