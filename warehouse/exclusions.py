"""The record of which raters the user has left out. `derive` applies it to their answers."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError, unknown
from voicerank.sql import NOW
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.queries.slices import MISSING
from voicerank.warehouse.storage.snapshot import Snapshot

_CHOSEN = "from store.rater_names as chosen where code in (select unnest(?))"
_ACTIVE = "rater = chosen.name and excluded.test is not distinct from chosen.test and restored_at is null"


def find_raters(snapshot: Snapshot, raters: Sequence[tuple[str, str | None]], excluded: bool = False) -> list[int]:
    """One code for each of these ids with its test. With `excluded`, each must be excluded now.

    An id without a test means the rater who answered outside any test, or else the only one with that id.
    """
    known = _entries(snapshot, [rater for rater, _ in raters]).rows_by_key("name", named=True)
    codes = []
    for rater, test in raters:
        if rater not in known:
            raise unknown("rater", rater, snapshot.query("select name from store.rater_names limit 10000")["name"])
        found = _meant(known[rater], test, excluded)
        tests = ", ".join(entry["test"] or MISSING for entry in found or known[rater])
        if not found:
            raise VoicerankError(f'The test {test} has no rater "{rater}". These tests do: {tests}.')
        if len(found) > 1:
            raise VoicerankError(f'The tests {tests} each have a rater "{rater}". Name one with `test`.')
        if excluded and not found[0]["excluded"]:
            named = "".join(f" of the test {entry['test']}" for entry in found if entry["test"])
            raise VoicerankError(f"Not excluded: {rater}{named}. See who is with: voicerank excluded-raters")
        codes.append(found[0]["code"])
    return codes


def _entries(snapshot: Snapshot, names: list[str]) -> pl.DataFrame:
    """A file of raters describes an id in every test, and so makes an entry without a test that has not `answered`."""
    answering = [kind.name for kind in KINDS.values() if "rater" in kind.by_name and not kind.describes]
    answered = " or ".join(f"code in (select rater_code from store.{kind})" for kind in answering)
    return snapshot.query(
        f"""select name, test, code, coalesce({answered}, false) as answered,
            exists (from store.rater_exclusions as excluded where {_ACTIVE}) as excluded
        from store.rater_names as chosen where name in (select unnest(?::varchar[])) order by test nulls first""",
        [names],
    )


def _meant(entries: list[dict[str, Any]], test: str | None, excluded: bool) -> list[dict[str, Any]]:
    if test is not None:
        return [entry for entry in entries if (entry["test"] or MISSING) == test]
    candidates = [entry for entry in entries if entry["answered"] or (excluded and entry["excluded"])] or entries
    untested = [entry for entry in candidates if entry["test"] is None]
    return untested or [entry for entry in candidates if excluded and entry["excluded"]] or candidates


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
