"""Where an import's rows wait to be stored."""

from collections.abc import Callable

import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection

from voicerank.warehouse.kinds.fields import LINE

ROW_GROUP = 122_880
"""DuckDB's unit of storage. Its threads write whole ones side by side, and scans are slower over partly filled ones."""
_GROUPS_AT_ONCE = 8


class Staging:
    """Passes rows on as they arrive, so that memory does not grow with the file.

    If they go to `store`, it is called with the name of each lot. Otherwise they gather in the table `staged`,
    where repeats can be looked for.
    """

    def __init__(self, connection: DuckDBPyConnection, kind: str, store: Callable[[str], None] | None) -> None:
        self._connection, self._store, self._held = connection, store, pl.DataFrame()
        empty = f'select * exclude (import_id, last_import_id), 0::bigint as "{LINE}" from store.{kind} limit 0'
        connection.execute(f"create or replace temp table staged as {empty}")

    def add(self, rows: pl.DataFrame) -> None:
        self._held = pl.concat([self._held, rows], how="diagonal_relaxed")
        if self._held.height >= _GROUPS_AT_ONCE * ROW_GROUP:
            self._pass_on(self._held.height // ROW_GROUP * ROW_GROUP)

    def finish(self) -> None:
        if self._held.height:
            self._pass_on(self._held.height)

    def _pass_on(self, count: int) -> None:
        pieces, self._held = self._held.head(count).iter_slices(ROW_GROUP), self._held.slice(count)
        tables = [piece.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()) for piece in pieces]
        self._connection.register("held", pa.concat_tables(tables))
        if self._store:
            self._store("held")
        else:
            self._connection.execute("insert into staged by name from held")
        self._connection.unregister("held")
