"""The record of which raters the user has left out. `derive` applies it to their answers."""

from collections.abc import Sequence

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError, unknown
from voicerank.sql import NOW
from voicerank.warehouse.snapshot import Snapshot

_CHOSEN = "from store.rater_names as chosen where code in (select unnest(?))"
_ACTIVE = "rater = chosen.name and excluded.test is not distinct from chosen.test and restored_at is null"


def find_raters(snapshot: Snapshot, raters: Sequence[tuple[str, str | None]]) -> list[int]:
    """The codes of these ids, each with its test. The test may be None unless several tests use the id."""
    stored = snapshot.query("select name, test, code from store.rater_names")
    known = stored.filter(pl.col("name").is_in([rater for rater, _ in raters])).rows_by_key("name")
    codes = []
    for rater, test in raters:
        found = [(held, code) for held, code in known.get(rater, ()) if test in (None, held)]
        if not found:
            raise unknown("rater", rater, stored["name"].head(10_000))
        # An entry without a test may only come from a raters file, which describes the id in every test.
        if len(tests := [held for held, _ in found if held is not None]) > 1:
            raise VoicerankError(f'The tests {", ".join(tests)} each have a rater "{rater}". Name one with --test.')
        codes += [code for _, code in found]
    return codes


def exclude(connection: DuckDBPyConnection, codes: list[int], note: str) -> None:
    connection.execute(
        f"""insert into store.rater_exclusions select test, name, ?, {NOW}, null {_CHOSEN}
            and not exists (from store.rater_exclusions as excluded where {_ACTIVE})""",
        [note, codes],
    )


def restore(connection: DuckDBPyConnection, codes: list[int]) -> None:
    connection.execute(
        f"update store.rater_exclusions as excluded set restored_at = {NOW} where exists ({_CHOSEN} and {_ACTIVE})",
        [codes],
    )
