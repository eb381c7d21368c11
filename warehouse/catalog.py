"""Which fields a warehouse has, and the SQL that reads each from its coded tables."""

from collections.abc import Iterable
from dataclasses import dataclass

import duckdb

from voicerank.sql import identifier, literal
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import Field

INHERITS_FROM = {"sentences": "", "raters": "rater_"}
"""The kinds whose attributes other rows take on, with the prefix that they get there."""


@dataclass(frozen=True)
class Column:
    field: Field
    sql: str
    """Over the kind's table, called `t`."""
    joins: tuple[str, ...] = ()


class Catalog:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._added = connection.execute("select kind, name, type from store.added_fields").fetchall()
        imports = connection.execute(
            "select kind, fields, simulated from store.imports where undone_at is null"
        ).fetchall()
        self.simulated = any(simulated for _, _, simulated in imports)
        self._filled: dict[str, set[str]] = {kind: set() for kind in KINDS}
        for kind, names, _ in imports:
            self._filled[kind].update(names)
        tables = " union all ".join(f"select '{kind}', name from pragma_table_info('store.{kind}')" for kind in KINDS)
        self._in_table = set(connection.execute(tables).fetchall())
        self._columns: dict[str, dict[str, Column]] = {}

    def stored(self, kind: str) -> dict[str, Field]:
        """The fields in the kind's own table."""
        standard = {field.name: field for field in KINDS[kind].fields if field.stored}
        about = {"kept": "A column of the imported file.", "outcome": "An axis of this study; like outcome."}
        added = {name: Field(name, type_, about[type_]) for owner, name, type_ in self._added if owner == kind}
        return standard | added

    def has_column(self, kind: str, field: Field) -> bool:
        """An optional field may have no column until an import fills it."""
        return (kind, field.column) in self._in_table

    def filled(self, kind: str) -> list[str]:
        """The fields, its own or inherited, in which some import of the kind holds a value."""
        filled = self._filled[kind] | {name for name, _, _ in self._inherited(kind)}
        filled |= {field.name for field in KINDS[kind].fields if field.default is not None}
        return [name for name in self.columns(kind) if name in filled] if self._filled[kind] else []

    def fills_itself(self, kind: str, *names: str) -> bool:
        """Whether the kind's own rows hold values in all these fields, without inheriting them."""
        return self._filled[kind].issuperset(names)

    def added(self, kind: str) -> list[str]:
        return [name for name in self.columns(kind) if name not in KINDS[kind].by_name]

    def columns(self, kind: str) -> dict[str, Column]:
        """Every field of the kind, with the attributes of its sentences and raters."""
        if kind not in self._columns:
            columns = {name: _own(field, self.has_column(kind, field)) for name, field in self.stored(kind).items()}
            for name, field, owner in self._inherited(kind):
                code = f"{KINDS[owner].describes}_code"
                join = f"left join store.described_{owner} as {owner} on {owner}.{code} = t.{code}"
                inherited = f"{owner}.{identifier(field.name)}"
                if (own := columns.get(name)) is None:
                    about = f"An attribute of the {KINDS[owner].describes}."
                    columns[name] = Column(Field(name, field.type, about), inherited, (join,))
                elif own.field.type not in ("number", "time", "flag", "outcome"):
                    columns[name] = Column(own.field, f"coalesce({own.sql}, {inherited})", (*own.joins, join))
            self._columns[kind] = columns
        return self._columns[kind]

    def source(self, kind: str, names: Iterable[str]) -> str:
        """The FROM clause with just the joins that these fields need: DuckDB does not drop unused ones."""
        columns = self.columns(kind)
        joins = dict.fromkeys(join for name in names if name in columns for join in columns[name].joins)
        return " ".join([f"store.{kind} as t", *joins])

    def _inherited(self, kind: str) -> list[tuple[str, Field, str]]:
        return [
            (name if name.startswith(prefix) else prefix + name, field, owner)
            for owner, prefix in INHERITS_FROM.items()
            if KINDS[kind].describes is None and KINDS[owner].describes in self._filled[kind]
            for name, field in self.stored(owner).items()
            if name in self._filled[owner] and name not in (KINDS[owner].describes, "test")
        ]


def sql_type(field: Field) -> str:
    return {"outcome": "outcome", "number": "double", "time": "timestamp", "flag": "boolean"}.get(field.type, "varchar")


def _own(field: Field, has_column: bool) -> Column:
    if field.dictionary:
        alias = f"{field.name}_name"
        join = f"left join store.{field.dictionary}_names as {alias} on {alias}.code = t.{field.column}"
        return Column(field, f"{alias}.name", (join,))
    stored = f"t.{identifier(field.name)}" if has_column else f"null::{sql_type(field)}"
    if field.default is not None:
        stored = f"coalesce({stored}, {literal(field.default)})"
    return Column(field, f"{stored}::varchar" if field.type in ("outcome", "choice") else stored)
