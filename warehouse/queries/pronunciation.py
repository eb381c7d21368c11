"""Verdicts on spans: one by one, by system and by span."""

from dataclasses import replace

import polars as pl

from voicerank.warehouse.queries.ratings import strata_fields
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in

_SENTENCE = "coalesce(sentence_code::varchar, 'span ' || span)"
"""A span that names no sentence stands for its own."""


_TALLIES = ", ".join(f"count(*) filter (verdict = '{verdict}') as {verdict}" for verdict in ("yes", "no", "unclear"))


def scored_verdicts(rows: Rows) -> pl.DataFrame:
    """The yes and no verdicts as scores of 1 and 0, with a `sentence_code` for each span."""
    return rows.query(
        f"""select * exclude (verdict, span, sentence_code), (verdict = 'yes')::double as score,
            dense_rank() over (order by {_SENTENCE}, span) as sentence_code
        from rows where verdict != 'unclear'""",
        ["system_code", "rater_code", "verdict", "sentence_code", "span", *strata_fields(rows)],
    )


def verdicts_by_system(rows: Rows, fewest_reviewers: int) -> pl.DataFrame:
    """`coverage` is the share of all the sentences on which a system has enough reviewers."""
    counts = rows.query(
        f"""select system, count(*) filter (reviewers >= {fewest_reviewers}) as covered,
            sum(yes)::bigint as yes, sum(no)::bigint as no, sum(unclear)::bigint as unclear
        from (select system, count(distinct rater_code) as reviewers, {_TALLIES} from rows group by system, {_SENTENCE})
        group by system order by system""",
        ["system", "rater_code", "sentence_code", "span", "verdict"],
    )
    if counts.is_empty():
        raise nothing_in(rows)
    sentences = _of_all_systems(rows).query(f"select count(distinct {_SENTENCE}) from rows", ["sentence_code", "span"])
    # polars multiplies by the reciprocal, which could round exactly 95% to below the gate.
    return counts.with_columns(coverage=counts["covered"].to_numpy() / sentences.item())


def verdicts_by_span(rows: Rows) -> pl.DataFrame:
    spans = _of_all_systems(rows).query(
        f"""select system, span, sentence, min(text) as text, min(category) as category, {_TALLIES}, sentence_code
        from rows group by system, span, sentence, sentence_code""",
        ["system", "span", "sentence", "sentence_code", "text", "category", "verdict"],
    )
    no, judged, span = pl.col("no"), pl.col("no") + pl.col("yes"), ("sentence_code", "span")
    spans = spans.with_columns(
        failure_rate=no / judged,
        others_failure_rate=((no.sum().over(span) - no) / (judged.sum().over(span) - judged)).fill_nan(None),
    )
    chosen = dict(rows.slice.where).get("system")
    return (spans.filter(pl.col("system").is_in(chosen)) if chosen else spans).drop("sentence_code")


def _of_all_systems(rows: Rows) -> Rows:
    """Looking at one system alone must not raise its coverage, or hide how the others fare."""
    return replace(rows, slice=rows.slice.without("system"))
