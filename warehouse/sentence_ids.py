"""Sentence ids that start again in each language.

An id holds within its test. Where its rows give it other texts in other languages, it holds within its language too:
it then has a code for each. The evidence may come with any import, so every write looks for it.
"""

from duckdb import DuckDBPyConnection

from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.kinds import KINDS

_OWN = (
    "own.name = misplaced.name and own.test is not distinct from misplaced.test and own.language = misplaced.language"
)


def split_by_language(connection: DuckDBPyConnection, catalog: Catalog) -> None:
    kinds = [kind for kind in KINDS if catalog.fills_itself(kind, "sentence", "language")]
    with_texts = [kind for kind in kinds if catalog.fills_itself(kind, "text")]
    if not with_texts:
        return
    told = " union ".join(
        f"select distinct sentence_code, language, text_code from store.{kind}" for kind in with_texts
    )
    connection.execute(f"""
        create or replace temp table restarted as
        select names.test, names.name from store.sentence_names as names left join ({told}) as told on sentence_code = code
        group by names.test, names.name
        having bool_or(names.language is not null) or (
            count(distinct told.language) filter (text_code is not null) > 1
            and count(distinct text_code) filter (told.language is not null) > 1
        )""")
    if not connection.execute("from restarted limit 1").fetchall():
        return
    used = " union ".join(f"select distinct sentence_code, language from store.{kind}" for kind in kinds)
    # What a table of sentences says without naming a test holds for the id in every test.
    connection.execute(f"""
        create or replace temp table misplaced as
        select names.code, names.test, names.name, used.language
        from ({used}) as used join store.sentence_names as names on names.code = sentence_code
        where names.language is null and used.language is not null and exists (
            from restarted where restarted.name = names.name and coalesce(restarted.test = names.test, restarted.test is null)
        );
        insert into store.sentence_names by name
        select test, name, language, (select max(code) from store.sentence_names) + row_number() over (order by code, language) as code
        from misplaced where not exists (from store.sentence_names as own where {_OWN})""")
    for kind in kinds:
        connection.execute(f"""
            update store.{kind} as t set sentence_code = own.code
            from misplaced join store.sentence_names as own on {_OWN}
            where t.sentence_code = misplaced.code and t.language = misplaced.language""")
    coded = " union ".join(
        f"select sentence_code from store.{name}" for name, k in KINDS.items() if "sentence" in k.by_name
    )
    connection.execute(f"""
        delete from store.sentence_names as names
        where language is null and name in (select name from restarted)
            and not exists (from ({coded}) where sentence_code = names.code)""")
