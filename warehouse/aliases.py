"""One system under several names. Rows keep the name that they came with, so a merge can be taken back."""

import re

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError, unknown
from voicerank.sql import NOW
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS


def add_alias(connection: DuckDBPyConnection, alias: str, system: str) -> None:
    names = connection.sql("select name from store.system_names").pl()["name"]
    found = []
    for name in (alias, system):
        if (spelled := labels.find(name, names)) is None:
            raise unknown("system", name, names)
        found.append(spelled)
    if found[0] == found[1]:
        raise VoicerankError(f'"{alias}" and "{system}" are the same name already.')
    connection.execute("delete from store.aliases where alias = ?", [found[0]])
    connection.execute(f"insert into store.aliases values (?, ?, {NOW})", found)


def remove_alias(connection: DuckDBPyConnection, alias: str) -> None:
    made = connection.sql("select alias from store.aliases").pl()["alias"]
    if (spelled := labels.find(alias, made)) is None:
        hint = "An alias from a systems file goes when that import is undone."
        raise VoicerankError(f"{unknown('alias', alias, made)} {hint}")
    connection.execute("delete from store.aliases where alias = ?", [spelled])


def apply_aliases(connection: DuckDBPyConnection) -> None:
    """Point every row at the system that its name stands for."""
    names = connection.sql("select code, name from store.system_names").pl()
    code_of = dict(zip(labels.keys(names["name"]), names["code"], strict=True))
    name_of = dict(zip(names["code"], names["name"], strict=True))
    stands_for: dict[int, int] = {}
    for alias, system in _declared(connection):
        source, target = code_of.get(labels.key(alias)), code_of.get(labels.key(system))
        if source and target and source != target:
            stands_for[source] = target
    merged = {}
    for code in stands_for:
        chain = [code]
        while chain[-1] in stands_for:
            chain.append(stands_for[chain[-1]])
            if chain[-1] in chain[:-1]:
                circle = " → ".join(name_of[link] for link in chain)
                raise VoicerankError(f"These aliases go in a circle: {circle}. Remove one of them.")
        merged[code] = chain[-1]
    before = dict(connection.execute("select code, system_code from store.merged_systems").fetchall())
    if not merged and not before:
        return
    connection.execute("delete from store.merged_systems")
    rows = pl.DataFrame(list(merged.items()), schema={"code": pl.Int32, "system": pl.Int32}, orient="row")
    connection.from_arrow(rows.to_arrow()).insert_into("store.merged_systems")
    for kind in KINDS.values():
        for name in (field.name for field in kind.fields if field.type == "system"):
            lookup = f"select merged.system_code from store.merged_systems as merged where code = {name}_given"
            target_sql = f"coalesce(({lookup}), {name}_given)"
            connection.execute(
                f"update store.{kind.name} set {name}_code = {target_sql} where {name}_code != {target_sql}"
            )


def _declared(connection: DuckDBPyConnection) -> list[tuple[str, str]]:
    """Aliases from systems files, then those made by hand, which overrule them."""
    listed = connection.execute("""
        select arg_max(aliases, last_import_id), name
        from store.systems join store.system_names on code = system_given
        where aliases is not null
        group by name""").fetchall()
    from_files = [(alias.strip(), system) for text, system in listed for alias in re.split(r"[,;|]", text)]
    return from_files + connection.execute("select alias, system from store.aliases order by made_at").fetchall()
