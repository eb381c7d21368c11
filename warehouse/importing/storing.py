"""From staged rows to the kind's table, and to the record of which import holds which row."""

from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import identifier
from voicerank.warehouse.catalog import Catalog, sql_type
from voicerank.warehouse.derive import reason_sql
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.undoing import restate_holders


@dataclass
class Store:
    connection: DuckDBPyConnection
    layout: Layout
    import_id: int
    filled: set[str] = field(default_factory=set)
    """The stored fields in which the import holds a value."""

    def make_room_for(self, names: list[str]) -> None:
        """Give each of these fields a column, if it has none."""
        connection, layout, kind = self.connection, self.layout, self.layout.kind.name
        if not (new := [layout.fields[name] for name in names if name not in self.filled]):
            return
        self.filled.update(names)
        catalog = Catalog(connection)
        stored = catalog.stored(kind)
        for wanted in new:
            name, column = wanted.name, identifier(wanted.name)
            if name not in stored:
                connection.execute("insert into store.added_fields values (?, ?, ?)", [kind, name, wanted.type])
            elif stored[name].type != wanted.type:
                held, now = ("an axis", "other values") if wanted.type == "kept" else ("plain text", "an axis")
                raise VoicerankError(
                    f'The workspace holds "{name}" as {held}, but {layout.table.name} has {now}. Rename the column.'
                )
            if name not in stored or not catalog.has_column(kind, wanted):
                for table in (f"store.{kind}", "staged"):
                    # An undone import leaves its emptied column behind, perhaps with another type.
                    connection.execute(f"alter table {table} drop column if exists {column}")
                    connection.execute(f"alter table {table} add column {column} {sql_type(wanted)}")

    def keep(self, staged: str) -> None:
        """Add the rows of this relation that are not `matched`, and let the import hold those that are."""
        connection, number = self.connection, self.import_id
        [(matches,)] = connection.execute("select count(*) from matched").fetchall()
        connection.execute(f"""
            insert into store.{self.layout.kind.name} by name
            select * exclude ("{LINE}") replace (nullif(source_reason, '') as source_reason),
                {number} as import_id, {number} as last_import_id
            from {staged} {"where row_id not in (select staged_id from matched) order by row_id" if matches else ""}""")
        if matches:
            self._hold_with_matches()
        else:
            held = f"select {number}, row_id, row_id, source_reason from {staged}"
            connection.execute(f"insert into store.import_rows {held}")

    def new_rows(self, first_row: int) -> tuple[int, int]:
        """How many of the rows that were added count, and how many do not."""
        kind = self.layout.kind
        counts = f"select count(*), count({reason_sql(kind)}) from store.{kind.name} where row_id >= {first_row}"
        [(total, excluded)] = self.connection.execute(counts).fetchall()
        return total - excluded, excluded

    def _hold_with_matches(self) -> None:
        connection, kind, number = self.connection, self.layout.kind.name, self.import_id
        connection.execute(f"""
            delete from store.import_rows where import_id = {number} and row_id in (select stored_id from matched);
            insert into store.import_rows
            select {number}, coalesce(stored_id, row_id), row_id, source_reason
            from staged left join matched on staged_id = row_id order by row_id""")
        restate_holders(connection, kind, "select stored_id from matched")
        # A later export may know more about a row: a new column, or axes that were answered afterwards.
        columns = [identifier(self.layout.fields[name].column) for name in sorted(self.filled)]
        knows_more = " or ".join(f"(old.{column} is null and new.{column} is not null)" for column in columns)
        connection.execute(f"""
            update store.{kind} as old set {", ".join(f"{c} = coalesce(old.{c}, new.{c})" for c in columns)}
            from matched join staged as new on new.row_id = staged_id
            where old.row_id = stored_id and ({knows_more})""")
