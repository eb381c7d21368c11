"""Can the raters be trusted?"""

from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.raters.flags import IS_FLAGGED, with_flags
from voicerank.analytics.raters.habits import FEWEST_VOTES, habits
from voicerank.analytics.raters.matches import matches
from voicerank.errors import NoData
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.warehouse.queries.overview import rater_names
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.votes import checks_by_rater, language_codes, play_order, times_by_rater
from voicerank.wording import counted, listed


class Raters(Answer):
    @property
    def flagged(self) -> pl.DataFrame:
        return self.table.filter(IS_FLAGGED)

    @property
    def flagged_ids(self) -> list[tuple[str, str | None]]:
        """Each flagged rater with their test, as `exclusion_preview` and `exclude_raters` take them."""
        return list(dict.fromkeys((row["rater"], row.get("test")) for row in self.flagged.iter_rows(named=True)))

    def chart(self) -> charts.Chart:
        """Each rater's agreement with the others against their number of votes."""
        return self._labelled(charts.raters.agreement_funnel(self.table))


def raters(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Raters:
    """Each rater's `flags` with their `evidence` and the statistics behind them, the flagged raters first.

    `agreement` is the share of the rater's decisive votes that went the way of the other raters. A flag
    excludes nobody: see `exclusion_preview` and `exclude_raters`.
    """
    context.require_owner()
    rows = context.rows("votes", **filters)
    names, parts = rater_names(rows.snapshot), []
    for labels, part in context.split(rows, by):
        if (votes := part.votes().without_absent_systems()).rater.any():
            table = _shown(screened(part, votes).join(names, on="rater_code"), "test" in rows.fields)
            parts.append(Part(labels, table, _headline(table) + _unjudged(table), _panel_notes(votes)))
    if not parts:
        raise NoData("No vote here names its rater. Import votes with a rater column, or widen the filters.")
    return Raters.of(
        context, parts, rows, after=["A flag excludes nobody, and a rater with few votes can rarely earn one."]
    )


def screened(rows: Rows, votes: Votes) -> pl.DataFrame:
    """All that is known of each rater code in these votes, with `flags` and `evidence`."""
    language = language_codes(rows) if "language" in rows.fields else None
    known = habits(votes, play_order(rows), language)
    for more in (times_by_rater(rows), checks_by_rater(rows)):
        known = known.join(more, on="rater_code", how="left")
    return with_flags(known.with_columns(pl.col("checks", "checks_failed").fill_null(0)))


def flags_among(raters: pl.DataFrame) -> str:
    """Each flag with the number of these raters who have it, the commonest first."""
    counts = raters["flags"].explode().drop_nulls().value_counts().sort("count", "flags", descending=[True, False])
    return listed((f"{flag} ({count:,})" for flag, count in counts.rows()), 7)


def _shown(known: pl.DataFrame, with_test: bool) -> pl.DataFrame:
    return known.sort(-pl.col("flags").list.len().cast(pl.Int64), "rater", "test").select(
        "rater",
        *(["test"] if with_test else []),
        *("votes", "flags", "agreement"),
        pl.col("side_share").alias("side_a_share"),
        pl.col("first_share").alias("first_played_share"),
        *("tie_share", "median_seconds"),
        pl.when(pl.col("timed") > 0).then(pl.col("fast") / pl.col("timed")).alias("fast_share"),
        *("checks", "checks_failed", "evidence"),
    )


def _headline(table: pl.DataFrame) -> str:
    flagged = table.filter(IS_FLAGGED)
    if flagged.is_empty():
        return f"no rater is flagged, out of {table.height:,}."
    share = int(flagged["votes"].sum()) / int(table["votes"].sum())
    return (
        f"{flagged.height:,} of {counted(table.height, 'rater')} {'is' if flagged.height == 1 else 'are'} flagged, "
        f"with {share:.1%} of the votes: {flags_among(flagged)}."
    )


def _unjudged(table: pl.DataFrame) -> str:
    if not (few := table.filter(~IS_FLAGGED, pl.col("votes") < FEWEST_VOTES).height):
        return ""
    return f" With under {FEWEST_VOTES} votes each, {counted(few, 'rater')} could not be checked against the others."


def _panel_notes(votes: Votes) -> list[str]:
    if (found := matches(votes)) is None or found.kappa is None:
        return []
    return [
        f"Two raters who judged the same sentence and systems gave the same answer {found.share:.0%} of the time, "
        f"where chance gives {found.by_chance:.0%} (kappa {found.kappa:.2f}, from {counted(found.couples, 'couple')} "
        "of votes)."
    ]
