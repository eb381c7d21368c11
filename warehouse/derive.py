"""What every write ends with: bring aliases, exclusions, attributes and views in line with the data."""

from duckdb import DuckDBPyConnection

from voicerank.sql import identifier, literal
from voicerank.warehouse.aliases import apply_aliases
from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import Kind
from voicerank.warehouse.sentence_ids import forget_whole_ids, split_by_language
from voicerank.warehouse.views import publish_views

RATER_EXCLUDED = "rater excluded"
_EXCLUDED_RATERS = """
    select code from store.rater_names as names
    join store.rater_exclusions as excluded
        on excluded.rater = names.name and excluded.test is not distinct from names.test
    where restored_at is null"""


def derive(connection: DuckDBPyConnection, has_all_rows: bool = True) -> None:
    catalog = Catalog(connection)
    apply_aliases(connection)
    if split_by_language(connection, catalog) and has_all_rows:
        forget_whole_ids(connection)
    for kind in KINDS.values():
        if kind.describes:
            _describe(connection, catalog, kind)
    for kind in KINDS.values():
        if not kind.describes and catalog.filled(kind.name):
            reason = reason_sql(kind)
            connection.execute(f"update store.{kind.name} set reason = {reason} where reason is distinct from {reason}")
    publish_views(connection, catalog)


def reason_sql(kind: Kind) -> str:
    """Why a row of the kind's table does not count, or null."""
    causes = dict(kind.exclusions)
    if "rater" in kind.by_name and not kind.describes:
        causes = {RATER_EXCLUDED: f"rater_code in ({_EXCLUDED_RATERS})"} | causes
    cases = "".join(f" when {condition} then {literal(reason)}" for reason, condition in causes.items())
    return f"(case when source_reason is not null then source_reason{cases} end)"


def _describe(connection: DuckDBPyConnection, catalog: Catalog, kind: Kind) -> None:
    """One row per system, sentence or rater, with the latest value of each attribute."""
    entity, columns = kind.describes, catalog.columns(kind.name)
    attributes = [name for name in columns if name not in (entity, "test")]
    told = "".join(f", {columns[name].sql} as {identifier(name)}" for name in attributes)
    values = {name: f'arg_max(told.{identifier(name)}, told."#order")' for name in attributes}
    if entity == "sentence":
        values["language"] = f"coalesce(any_value(names.language), {values['language']})"
    latest = "".join(f", {value} as {identifier(name)}" for name, value in values.items())
    in_use = "where names.code not in (select code from store.merged_systems)" if entity == "system" else ""
    own_language = "and coalesce(told.language = names.language, true)" * (entity == "sentence")
    # What is said without naming a test holds in every test. With nothing said, a view spares the copy.
    relation = "table" if catalog.filled(kind.name) else "view"
    _drop(connection, f"described_{kind.name}")
    connection.execute(f"""
        create {relation} store.described_{kind.name} as
        with told as (
            select {entity}_name.name as "#name", {entity}_name.test as "#test",
                t.last_import_id::bigint * 1000000000000 + t.row_id as "#order" {told}
            from {catalog.source(kind.name, columns)}
        )
        select names.code as {entity}_code, names.name as {entity}, names.test {latest}
        from store.{entity}_names as names
        left join told on told."#name" = names.name and coalesce(told."#test" = names.test, told."#test" is null)
            {own_language}
        {in_use}
        group by names.code, names.name, names.test""")


def _drop(connection: DuckDBPyConnection, name: str) -> None:
    found = "select count(*) from duckdb_tables() where schema_name = 'store' and table_name = ?"
    [(is_table,)] = connection.execute(found, [name]).fetchall()
    connection.execute(f"drop {'table' if is_table else 'view'} if exists store.{name}")
