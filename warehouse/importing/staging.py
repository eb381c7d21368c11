"""The relation `staged`, in which an import's rows wait until it is known which of them are new."""

import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection

from voicerank.warehouse.kinds.fields import LINE

_MOST_HELD_BYTES = 400_000_000


class Staging:
    """Rows stay in memory, where DuckDB can read them as they are, until there are too many."""

    def __init__(self, connection: DuckDBPyConnection, kind: str) -> None:
        self._connection, self._held = connection, list[pl.DataFrame]()
        empty = f'select *, 0::bigint as "{LINE}" from store.{kind} limit 0'
        connection.execute(f"drop view if exists staged; create or replace temp table spilled as {empty}")

    def add(self, rows: pl.DataFrame) -> None:
        self._held.append(rows)
        if sum(frame.estimated_size() + 16 * frame.height * frame.width for frame in self._held) > _MOST_HELD_BYTES:
            self._spill()

    def finish(self, searched: bool) -> None:
        """Rows that will be `searched` for repeats all go into the table `spilled`, from which some can be deleted."""
        if searched:
            self._spill()
        held = f" union all by name from {self._registered()}" if self._held else ""
        self._connection.execute(f"create temp view staged as from spilled{held}")

    def _spill(self) -> None:
        if self._held:
            self._connection.execute(f"insert into spilled by name from {self._registered()}")
            self._connection.unregister("held")
            self._held = []

    def _registered(self) -> str:
        # In pieces of one row group, which DuckDB's threads write side by side.
        pieces = pl.concat(self._held, how="diagonal").iter_slices(122_880)
        tables = [piece.to_arrow(compat_level=pl.CompatLevel.newest()) for piece in pieces]
        self._connection.register("held", pa.concat_tables(tables))
        return "held"
