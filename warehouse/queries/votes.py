"""Further fields of votes. Arrays are in the order of `Rows.votes`."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Ints
from voicerank.analytics.pairwise.votes import A_WINS, B_WINS
from voicerank.warehouse import labels
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import MISSING, Slice
from voicerank.warehouse.storage.snapshot import Snapshot

_WINNER_FIRST = """
    select import_id from rows group by all
    having count(*) filter (outcome = 'a') >= 10 and count(*) filter (outcome = 'b' or first_played = 'b') = 0"""


def coded(column: pl.Series) -> tuple[list[str], Ints]:
    """A column's values in order, and each row's place among them."""
    text = column.cast(pl.String).fill_null(MISSING)
    values = text.unique().sort()
    return values.to_list(), text.cast(pl.Enum(values)).to_physical().to_numpy().astype(np.intp)


def value_codes(rows: Rows, field: str) -> tuple[list[str], Ints]:
    """A field's values among the votes, and each vote's place among them. The votes that have none share one."""
    return coded(rows.select(field).to_series())


def is_judged(rows: Rows, outcome: str) -> Bools | slice:
    """Selects the votes that `Rows.votes` gives for this outcome from all the votes."""
    return slice(None) if outcome == "outcome" else rows.select(outcome).to_series().is_not_null().to_numpy()


def language_codes(rows: Rows, outcome: str = "outcome") -> Ints:
    return value_codes(rows, "language")[1][is_judged(rows, outcome)]


def play_order(rows: Rows) -> Ints:
    """1 where side A was played first, −1 where side B was, and 0 where the source does not say."""
    order = f"case enum_code(t.first_played) when {A_WINS} then 1 when {B_WINS} then -1 else 0 end::tinyint"
    return rows.fetch({"order": order}).to_series().to_numpy()


def heard_first(rows: Rows) -> Ints:
    """`play_order`, but 0 for a file in which side A always wins, since such a file lists the winner first."""
    sorted_files = replace(rows, slice=Slice()).query(_WINNER_FIRST, ["import_id", "outcome", "first_played"])
    is_sorted = rows.select("import_id").to_series().is_in(sorted_files.to_series().to_list())
    return np.where(is_sorted.to_numpy(), 0, play_order(rows))


def rows_by_value(column: pl.Series) -> dict[Any, Ints]:
    """The positions at which each value stands, in the order of the values. Empty cells are left out."""
    found = column.rename("value").to_frame().with_row_index("row").drop_nulls().group_by("value").agg("row")
    values, rows = found.sort("value")
    return {value: positions.to_numpy() for value, positions in zip(values, rows, strict=True)}


def days_of(rows: Rows) -> pl.Series:
    return rows.query("select distinct voted_at::date from rows", ["voted_at"]).to_series().drop_nulls()


def times_by_rater(rows: Rows) -> pl.DataFrame:
    return rows.query(
        """select rater_code::bigint as rater_code, median(seconds_taken) as median_seconds,
            count(seconds_taken + audio_seconds) as timed, count(*) filter (seconds_taken < audio_seconds) as fast
        from rows group by all""",
        ["rater_code", "seconds_taken", "audio_seconds"],
    )


def checks_by_rater(rows: Rows) -> pl.DataFrame:
    """A check belongs to no language or domain, so a rater's checks count in every slice."""
    checks = """
        select rater_code::bigint as rater_code, count(*) as checks,
            count(*) filter (reason = 'attention check failed') as checks_failed
        from rows where reason in ('attention check passed', 'attention check failed') group by all"""
    return replace(rows, slice=Slice()).query(checks, ["rater_code", "reason"], counted=False)


def decisive_votes(rows: Rows) -> pl.DataFrame:
    """Each as the `system` that beat the `loser`, where the vote names a sentence."""
    return rows.query(
        """select if(outcome = 'a', system_a, system_b) as system, if(outcome = 'a', system_b, system_a) as loser,
            sentence, test, language, coalesce(rater_code, 0) as rater, sentence_code as heard
        from rows where outcome in ('a', 'b') and sentence_code is not null""",
        ["system_a", "system_b", "outcome", "sentence", "test", "language", "rater_code", "sentence_code"],
    )


def outcomes_in_arena(snapshot: Snapshot, arena: str | None) -> pl.DataFrame:
    """People's votes, counted by language, pair and outcome. Each system is given as its key."""
    return snapshot.query(
        """select language, system_a, system_b, outcome::varchar as outcome, count(*) as votes from votes
        where judge_kind = 'human' and lower(arena) is not distinct from lower(?::varchar) group by all""",
        [arena],
    ).with_columns(pl.col("system_a", "system_b").cast(pl.String).map_batches(labels.keys, pl.String))
