"""One generation of the warehouse, open for reading."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.queries.slices import MISSING
from voicerank.warehouse.storage.generations import MARK, Generation, naming_damage
from voicerank.warehouse.views import descriptions

FEW = 200


class Snapshot:
    """Safe to share between threads. Its data never changes, so what it has looked up stays true."""

    def __init__(self, files: Generation | None, connection: DuckDBPyConnection) -> None:
        self.files = files
        self.generation = files.path.name if files else ""
        self._connection = connection
        self.catalog = Catalog(connection)
        self._values: dict[tuple[str, str], list[str]] = {}
        self._few: dict[tuple[str, str], bool] = {}

    def query(self, sql: str, parameters: Sequence[object] = ()) -> pl.DataFrame:
        with naming_damage(self.files), self._connection.cursor() as cursor:
            # Through Arrow's C interface, which spares a command the import of pyarrow.
            return pl.DataFrame(cursor.sql(sql, params=list(parameters) or None))

    @cached_property
    def mark(self) -> int:
        """The last entry of the journal that it holds."""
        return int(self.query(MARK).item())

    @cached_property
    def entries_in_tail(self) -> int:
        return self.mark - self.query("from base.store.journal_mark").item() if self.files and self.files.tail else 0

    @cached_property
    def system_names(self) -> tuple[str, ...]:
        """Indexed by code; empty where no system has that code."""
        names = dict(self.query("select code, name from store.system_names").iter_rows())
        return tuple(names.get(code, "") for code in range(max(names, default=0) + 1))

    @cached_property
    def merged(self) -> dict[str, str]:
        """Each alias with the system that it stands for."""
        codes = self.query("select code, system_code from store.merged_systems order by code").iter_rows()
        return {self.system_names[alias]: self.system_names[system] for alias, system in codes}

    @cached_property
    def schema(self) -> pl.DataFrame:
        """A row for each column of each view, with what both mean."""
        found = self.query("""
            select table_name, column_name, lower(data_type) from duckdb_columns()
            where database_name = current_database() and schema_name = 'main' and not internal
            order by table_name, column_index""")
        types: dict[str, dict[str, str]] = {}
        for view, column, type_ in found.iter_rows():
            types.setdefault(view, {})[column] = type_
        rows = [
            (view, column, types[view][column], about, row_is)
            for view, (row_is, columns) in descriptions(self.catalog, {v: list(c) for v, c in types.items()}).items()
            for column, about in columns.items()
        ]
        return pl.DataFrame(rows, schema=["view", "column", "type", "about", "about_view"], orient="row")

    def values(self, kind: str, field: str) -> list[str]:
        """The values of a field among the rows that count, in order, with `MISSING` last."""
        if (kind, field) not in self._values:
            self._values[kind, field] = (
                self.query(f"""
                select coalesce(value::varchar, '{MISSING}') from (
                    select distinct {self.catalog.columns(kind)[field].sql} as value
                    from {self.catalog.source(kind, [field])} where t.reason is null
                ) order by try_cast(value as double), lower(value::varchar), value""")
                .to_series()
                .to_list()
            )
        return self._values[kind, field]

    def has_few_values(self, kind: str, field: str) -> bool:
        """Without listing the values of a column of ids or free text."""
        if (kind, field) not in self._few:
            first_rows = f"select {self.catalog.columns(kind)[field].sql} from {self.catalog.source(kind, [field])}"
            at_first = self.query(f"select count(distinct columns(*)) from ({first_rows} limit 5000)").item()
            self._few[kind, field] = at_first <= FEW and len(self.values(kind, field)) <= FEW
        return self._few[kind, field]
