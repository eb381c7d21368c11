"""One answer that was sent several times: the first counts, and the rest are excluded."""

import re
from collections.abc import Collection

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.sql import identifier, literal
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.repeats.matching import ROW_NUMBERS, hash_of
from voicerank.warehouse.kinds.fields import ANSWERS
from voicerank.warehouse.undoing import restate_holders

REASON = "a repeated click"
_SECONDS = 5
"""Nobody hears a trial again in less."""
_OF_ONE_CLICK = re.compile(
    rf"{ROW_NUMBERS.pattern}|vote_id|id|uuid|rt|seconds_taken|(\w+_)?(time|timestamp|duration)\w*"
)


def exclude_repeats(connection: DuckDBPyConnection, layout: Layout, filled: Collection[str], import_id: int) -> None:
    kind, time = layout.kind, layout.kind.time
    is_heard, is_named = bool({"sentence", "clip", "audio_a"}.intersection(filled)), "rater" in filled
    if "rater" not in kind.by_name or time not in filled or layout.is_tally or not (is_heard or is_named):
        return
    names = [name for name in sorted(filled) if name != time and not _OF_ONE_CLICK.fullmatch(name)]
    answers = [name for name in names if name in ANSWERS or layout.fields[name].type == "outcome"]
    row, trial = ([identifier(layout.fields[n].column) for n in names if n not in left] for left in ((), answers))
    rows = f"from store.{kind.name} where last_import_id = {import_id} and source_reason is null and {time} is not null"
    # Few rows share their trial with another, which their hashes show sooner than a window over all rows does.
    is_certain = is_heard and is_named
    suspect = hash_of(trial if is_certain else [*row, f"date_trunc('second', {time})"])
    hashes = np.sort(connection.sql(f"select {suspect} {rows}").pl().to_series().to_numpy())
    if not len(twice := hashes[1:][hashes[1:] == hashes[:-1]]):
        return
    connection.register("suspects", pl.DataFrame({"hash": twice}).unique().to_arrow())
    # Without both rater and sentence, equal rows within a minute may be chance. Within a day, any may.
    coarsest = "day" if is_certain else "minute"
    second, rater = f"date_trunc('second', {time})", "rater_code" if is_named else "0"
    connection.execute(f"""
        create or replace temp table clicks as
        with suspected as (
            select row_id, {rater} as who, {second} as sent_at,
                row_number() over (partition by {", ".join(row)}, {second} order by row_id) as nth,
                epoch({time} - lag({time}) over (partition by {", ".join(trial)} order by {time}, row_id)) as gap
            {rows} and {rater} is not null and {suspect} in (from suspects)
        ),
        -- A form gives all its answers one time. A trial that it puts twice is no repeat unless all come twice.
        sent_twice as (
            select {rater}, {second} {rows} and {second} in (select sent_at from suspected where nth > 1)
            group by 1, 2
            having count(*) >= 2 * count(distinct {hash_of(row)}) or {not is_named}
        )
        select row_id from suspected
        where (nth > 1 and (who, sent_at) in (from sent_twice) or {is_certain} and gap > 0 and gap <= {_SECONDS})
            and exists ({rows} and {time} != date_trunc('{coarsest}', {time}))""")
    connection.execute(f"""
        update store.import_rows set source_reason = {literal(REASON)}
        where import_id = {import_id} and row_id in (from clicks)""")
    restate_holders(connection, kind.name, "from clicks")
