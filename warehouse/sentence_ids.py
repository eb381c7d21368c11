"""Sentence ids that start again in each language.

An id holds within its test. Where its rows give it other texts in other languages, it holds within its language too,
and has a code for each. The evidence may come with any import, so every write looks for it.
"""

from duckdb import DuckDBPyConnection

from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.kinds import KINDS

_OWN = "(own.name, own.language, own.test) is not distinct from (misplaced.name, misplaced.language, misplaced.test)"


def split_by_language(connection: DuckDBPyConnection, catalog: Catalog) -> bool:
    """Returns whether there are any such ids."""
    kinds = [kind for kind in KINDS if catalog.fills_itself(kind, "sentence", "language")]
    if not _find_restarted(connection, [kind for kind in kinds if catalog.fills_itself(kind, "text")]):
        return False
    # What a table of sentences says without naming a test holds for the id in every test.
    connection.execute(f"""
        create or replace temp table misplaced as
        select names.code, names.test, names.name, used.language
        from ({_distinct("sentence_code, language", kinds)}) as used
        join store.sentence_names as names on names.code = sentence_code
        where names.language is null and used.language is not null and exists (
            from restarted
            where restarted.name = names.name and coalesce(restarted.test = names.test, restarted.test is null)
        );
        insert into store.sentence_names by name
        select test, name, language,
            (select max(code) from store.sentence_names) + row_number() over (order by code, language) as code
        from misplaced where not exists (from store.sentence_names as own where {_OWN})""")
    for kind in kinds:
        connection.execute(f"""
            update store.{kind} as t set sentence_code = own.code
            from misplaced join store.sentence_names as own on {_OWN}
            where t.sentence_code = misplaced.code and t.language = misplaced.language""")
    return True


def forget_whole_ids(connection: DuckDBPyConnection) -> None:
    """After a split: the entries without a language that no row uses."""
    used = _distinct("sentence_code", [name for name, kind in KINDS.items() if "sentence" in kind.by_name])
    connection.execute(f"""
        delete from store.sentence_names as names
        where language is null and name in (select name from restarted)
            and not exists (from ({used}) where sentence_code = names.code)""")


def _find_restarted(connection: DuckDBPyConnection, kinds: list[str]) -> bool:
    """Lists them in the table `restarted`, from the kinds whose rows give id, language and text."""
    if not kinds:
        return False
    [(count,)] = connection.execute(f"""
        create or replace temp table restarted as
        select names.test, names.name from store.sentence_names as names
        left join ({_distinct("sentence_code, language, text_code", kinds)}) as told
            on sentence_code = code and told.language is not null and text_code is not null
        group by names.test, names.name
        having count(names.language) > 0
            or (min(told.language) < max(told.language) and min(text_code) < max(text_code))""").fetchall()
    return bool(count)


def _distinct(columns: str, kinds: list[str]) -> str:
    return " union ".join(f"select distinct {columns} from store.{kind}" for kind in kinds)
