"""Counts of what a study holds, and its records of imports, exclusions and listeners."""

from datetime import date
from pathlib import Path

import polars as pl

from voicerank.sql import identifier
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import MISSING
from voicerank.warehouse.storage import journal
from voicerank.warehouse.storage.snapshot import Snapshot

_LISTENERS = """
    select test, rater,
        count(answer) filter (where role in ('test', 'check')) as answers,
        finished_at is not null as finished,
        consented_at is not null as consented,
        datetime(joined_at, 'unixepoch') as joined_at
    from listeners left join trials on listener = listeners.id
    group by listeners.id order by test, listeners.joined_at"""


def extent(rows: Rows) -> tuple[dict[str, int], list[date]]:
    """The numbers of rows, raters and sentences, each under its noun, and the first and last day if any."""
    kind = KINDS[rows.kind]
    units = [unit for unit in ("rater", "sentence") if unit in rows.fields]
    times = [kind.time] if kind.time and kind.time in rows.fields else []
    measures = ["count(*)", *(f"count(distinct {unit}_code)" for unit in units)]
    measures += [f"{end}({time})::date" for time in times for end in ("min", "max")]
    found = rows.query(f"select {', '.join(measures)} from rows", [*(f"{unit}_code" for unit in units), *times]).row(0)
    return dict(zip([kind.noun, *units], found, strict=False)), list(filter(None, found[1 + len(units) :]))


def last_imported(snapshot: Snapshot, kind: str) -> date:
    latest = "select max(imported_at)::date from store.imports where undone_at is null and kind = ?"
    day: date = snapshot.query(latest, [kind]).item()
    return day


def vote_counts(rows: Rows) -> pl.DataFrame:
    return rows.query(
        """select count(*) as votes,
            (select count(*) from (select system_a_code from rows union select system_b_code from rows)) as systems,
            count(distinct rater_code) as raters, count(distinct sentence_code) as sentences,
            avg((outcome not in ('a', 'b'))::int) as tie_share
        from rows""",
        ["system_a_code", "system_b_code", "rater_code", "sentence_code", "outcome"],
    )


def votes_by_pair(rows: Rows) -> pl.DataFrame:
    return rows.query(
        """select least(system_a, system_b) as system, greatest(system_a, system_b) as opponent, count(*) as votes
        from rows group by all order by all""",
        ["system_a", "system_b"],
    )


def raters_by_value(rows: Rows, field: str) -> pl.DataFrame:
    value = identifier(field)
    return rows.query(
        f"""select coalesce({value}, '{MISSING}') as value, count(distinct rater_code) as raters, count(*) as votes
        from rows group by {value} order by try_cast({value} as double), {value}""",
        [field, "rater_code"],
    )


def excluded_by_day(rows: Rows) -> pl.DataFrame:
    by_day = """
        select reason, coalesce(voted_at, imported_at)::date as date, count(*) as votes
        from rows join store.imports using (import_id) group by all order by all"""
    return rows.query(by_day, ["reason", "voted_at", "import_id"], counted=False)


def all_imports(snapshot: Snapshot) -> pl.DataFrame:
    return snapshot.query("from imports order by import_id").rename({"import_id": "id"})


def rejects_of(snapshot: Snapshot, import_id: int) -> pl.DataFrame:
    return snapshot.query("select * exclude (import_id) from rejects where import_id = ? order by line", [import_id])


def rater_exclusions(snapshot: Snapshot) -> pl.DataFrame:
    return snapshot.query("from rater_exclusions order by excluded_at desc, rater")


def rater_names(snapshot: Snapshot) -> pl.DataFrame:
    return snapshot.query("select code::bigint as rater_code, name as rater, test from store.rater_names")


def any_listener(folder: Path) -> bool:
    return bool(journal.read(folder, "select 1 from listeners limit 1"))


def all_listeners(folder: Path) -> pl.DataFrame:
    columns = {"test": str, "rater": str, "answers": int, "finished": int, "consented": int, "joined_at": str}
    table = pl.DataFrame(journal.read(folder, _LISTENERS), columns, orient="row")
    return table.with_columns(pl.col("finished", "consented").cast(bool), pl.col("joined_at").str.to_datetime())
