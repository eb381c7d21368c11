"""Can the raters be trusted?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics import rater_flags
from voicerank.analytics.concordance import matches
from voicerank.analytics.first_played import Advantage, first_played_advantage
from voicerank.analytics.rater_habits import habits
from voicerank.analytics.votes import Votes
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions import board_wording, vote_fields
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.compare_wording import signed_span
from voicerank.questions.parts import joint_headline, joint_notes, name_of, opened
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
        return self.table.filter(pl.col("flags").list.len() > 0)

    @property
    def flagged_ids(self) -> list[tuple[str, str | None]]:
        """Each flagged rater with their test, as `exclusion_preview` and `exclude_each` take them."""
        return list(dict.fromkeys((row["rater"], row.get("test")) for row in self.flagged.iter_rows(named=True)))

    def chart(self) -> Chart:
        """Each rater's agreement with the others against their number of votes."""
        from voicerank.charts.raters import agreement_funnel

        return agreement_funnel(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class FirstPlayed(Answer):
    row_names: tuple[str, ...]

    def chart(self) -> Chart:
        from voicerank.charts.raters import advantage_chart

        return advantage_chart(self)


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
        for labels, part in self._parts(rows, by):
            if (votes := part.votes().without_absent_systems()).rater.any():
                table = _shown(screened(part, votes).join(names, on="rater_code"), "test" in rows.fields)
                tables.append((labels, table))
                headlines.append(opened(part, _headline(table)))
                notes.append((labels, _panel_notes(votes)))
        if not tables:
            raise NoData("No vote here names its rater. Import votes with a rater column, or widen the filters.")
        return Raters(
            table=stacked(tables),
            headline=joint_headline(headlines),
            notes=(*joint_notes(notes), "A flag excludes nobody, and a rater with few votes can rarely earn one."),
            rows=rows,
        )

    def first_played(self, *, by: By = None, **filters: Unpack[Filters]) -> FirstPlayed:
        """The `advantage` of being played first, in rating points, with the systems' strengths held equal.

        `preference` is the expected score of the first clip between equal systems. Unless a file has a
        `first_played` column, side A is taken to have played first.
        """
        rows = self._rows("votes", **filters)
        found = [
            (labels, part, advantage)
            for labels, part in self._parts(rows, by)
            if (advantage := first_played_advantage(part.votes(), vote_fields.first_played(part)))
        ]
        if not found:
            raise NoData(
                "The effect of playing first cannot be measured here: it needs votes that say which side was "
                "played first, with the same systems heard in both orders."
            )
        columns = {"advantage": "points", **{name: name for name in ("low", "high", "preference", "votes")}}
        return FirstPlayed(
            table=stacked(
                (labels, pl.DataFrame([{name: getattr(advantage, held) for name, held in columns.items()}]))
                for labels, _, advantage in found
            ),
            headline=joint_headline([opened(part, order_sentence(advantage)) for _, part, advantage in found]),
            notes=(
                *joint_notes([(labels, [board_wording.allowance(one.uncertainty)]) for labels, _, one in found]),
                "Side A is taken to have played first, unless the file has a first_played column.",
            ),
            rows=rows,
            row_names=tuple(name_of(labels) or "Played first" for labels, _, _ in found),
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


def order_sentence(found: Advantage) -> str:
    span = signed_span(found.points, found.low, found.high)
    if found.low <= 0 <= found.high:
        return f"being played first makes no clear difference: {span}."
    return (
        f"being played first {'helps' if found.points > 0 else 'hurts'}: {span}, so between equal systems the first "
        f"clip scores {found.preference:.1%}."
    )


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
    flagged = table.filter(pl.col("flags").list.len() > 0)
    if flagged.is_empty():
        return f"no rater is flagged, out of {table.height:,}."
    kinds = flagged["flags"].explode().value_counts().sort("count", "flags", descending=[True, False])
    share = int(flagged["votes"].sum()) / int(table["votes"].sum())
    return (
        f"{flagged.height:,} of {counted(table.height, 'rater')} {'is' if flagged.height == 1 else 'are'} flagged, "
        f"with {share:.1%} of the votes: {listed((f'{flag} ({count:,})' for flag, count in kinds.rows()), 7)}."
    )


def _panel_notes(votes: Votes) -> list[str]:
    if (found := matches(votes)) is None or found.kappa is None:
        return []
    return [
        f"Two raters who judged the same sentence and systems gave the same answer {found.share:.0%} of the time, "
        f"where chance gives {found.by_chance:.0%} (kappa {found.kappa:.2f}, from {counted(found.couples, 'couple')} "
        "of votes)."
    ]
