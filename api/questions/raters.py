"""Can the raters be trusted?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics import rater_flags
from voicerank.analytics.concordance import matches
from voicerank.analytics.rater_flags import IS_FLAGGED
from voicerank.analytics.rater_habits import FEWEST_VOTES, habits
from voicerank.analytics.votes import Votes
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions import vote_fields
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.parts import joint_headline, joint_notes, opened, without_tests
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Slice
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_TIMES = """
    select rater_code, median(seconds_taken) as median_seconds, count(seconds_taken + audio_seconds) as timed,
        count(*) filter (seconds_taken < audio_seconds) as fast
    from rows group by all"""
_CHECKS = """
    select rater_code, count(*) as checks, count(*) filter (reason = 'attention check failed') as checks_failed
    from rows where reason in ('attention check passed', 'attention check failed') group by all"""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Raters(Answer):
    @property
    def flagged(self) -> pl.DataFrame:
        return self.table.filter(IS_FLAGGED)

    @property
    def flagged_ids(self) -> list[tuple[str, str | None]]:
        """Each flagged rater with their test, as `exclusion_preview` and `exclude_raters` take them."""
        return list(dict.fromkeys((row["rater"], row.get("test")) for row in self.flagged.iter_rows(named=True)))

    def chart(self) -> Chart:
        """Each rater's agreement with the others against their number of votes."""
        from voicerank.charts.raters import agreement_funnel

        return agreement_funnel(self)


class RaterQuestions(StudyBase):
    def raters(self, *, by: By = None, **filters: Unpack[Filters]) -> Raters:
        """Each rater's `flags` with their `evidence` and the statistics behind them, the flagged raters first.

        `agreement` is the share of the rater's decisive votes that went the way of the other raters. A flag
        excludes nobody: see `exclusion_preview` and `exclude_raters`.
        """
        self._require_owner()
        rows = self._rows("votes", **filters)
        names = rows.snapshot.query("select code::bigint as rater_code, name as rater, test from store.rater_names")
        tables, headlines, notes = [], [], []
        for labels, part in self._vote_parts(rows, by):
            if (votes := part.votes().without_absent_systems()).rater.any():
                table = _shown(screened(part, votes).join(names, on="rater_code"), "test" in rows.fields)
                tables.append((without_tests(labels), table))
                headlines.append(opened(part, _headline(table) + _unjudged(table)))
                notes.append((labels, _panel_notes(votes)))
        if not tables:
            raise NoData("No vote here names its rater. Import votes with a rater column, or widen the filters.")
        return Raters(
            table=stacked(tables),
            headline=joint_headline(headlines),
            notes=(*joint_notes(notes), "A flag excludes nobody, and a rater with few votes can rarely earn one."),
            rows=rows,
        )


def screened(rows: Rows, votes: Votes) -> pl.DataFrame:
    """All that is known of each rater code in these votes, with `flags` and `evidence`."""
    language = vote_fields.language_codes(rows) if "language" in rows.fields else None
    times = rows.query(_TIMES, ["rater_code", "seconds_taken", "audio_seconds"])
    # A check belongs to no language or domain, so a rater's checks count in every slice.
    checks = replace(rows, slice=Slice()).query(_CHECKS, ["rater_code", "reason"], counted=False)
    known = habits(votes, vote_fields.first_played(rows), language)
    for more in (times, checks):
        known = known.join(more.cast({"rater_code": pl.Int64}), on="rater_code", how="left")
    return rater_flags.flagged(known.with_columns(pl.col("checks", "checks_failed").fill_null(0)))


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
