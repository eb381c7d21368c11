"""Stored machine scores."""

import polars as pl

from voicerank.warehouse.queries.ratings import strata_fields
from voicerank.warehouse.queries.rows import Rows


def clip_scores(rows: Rows) -> pl.DataFrame:
    """A row for each clip and measure. Where a tool scored only the segments, their mean stands for the clip."""
    keys = list(
        dict.fromkeys(["system", "sentence", "sentence_code", "test", "language", "measure", *strata_fields(rows)])
    )
    value = "coalesce(avg(value) filter (segment_start is null), avg(value)) as value, count(segment_start) as segments"
    return rows.query(
        f"select {', '.join(keys)}, {value} from rows group by all order by all", [*keys, "value", "segment_start"]
    )


def segment_scores(rows: Rows) -> pl.DataFrame:
    columns = ["system", "sentence", "segment_start", "measure", "value", "sentence_code"]
    return rows.query("from rows where segment_start is not null order by all", columns)


def measures_by_segment(rows: Rows) -> set[str]:
    taken = "select distinct measure from rows where segment_start is not null"
    return set(rows.query(taken, ["measure", "segment_start"])["measure"])


def measured_clips(rows: Rows) -> pl.DataFrame:
    """The clips that `measure` has scored, under the names that their systems came with."""
    return rows.query(
        """select distinct name as system, sentence, rows.test, language, clip
        from rows join store.system_names on code = system_given where fingerprint is not null order by all""",
        ["system_given", "sentence", "test", "language", "clip", "fingerprint"],
    )


def measured_scores(rows: Rows) -> pl.DataFrame:
    """The scores of those clips as wholes."""
    return rows.query(
        """select name as system, sentence, rows.test, measure, value, fingerprint
        from rows join store.system_names on code = system_given
        where fingerprint is not null and segment_start is null""",
        ["system_given", "sentence", "test", "measure", "value", "fingerprint", "segment_start"],
    )
