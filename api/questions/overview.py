"""What does the study hold?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters, StudyBase, nothing_in
from voicerank.sql import identifier
from voicerank.warehouse.slices import MISSING
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Pairs(Answer):
    def chart(self) -> Chart:
        """The number of votes on each pair of systems."""
        from voicerank.charts.overview import pair_counts

        return pair_counts(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Demographics(Answer):
    def chart(self) -> Chart:
        """The raters with each attribute."""
        from voicerank.charts.overview import rater_shares

        return rater_shares(self)


class OverviewQuestions(StudyBase):
    def counts(self, *, by: By = None, **filters: Unpack[Filters]) -> Answer:
        """The numbers of votes, systems, raters and sentences, and the share of ties."""
        rows = self._rows("votes", **filters)
        measures = """
            select count(*) as votes,
                (select count(*) from (select system_a_code from rows union select system_b_code from rows)) as systems,
                count(distinct rater_code) as raters, count(distinct sentence_code) as sentences,
                avg((outcome not in ('a', 'b'))::int) as tie_share
            from rows"""
        uses = ["system_a_code", "system_b_code", "rater_code", "sentence_code", "outcome"]
        total = rows.query(measures, uses)
        votes, systems, raters, sentences, _ = total.row(0)
        if not votes:
            raise nothing_in(rows)
        named = [counted(number, noun) for number, noun in ((raters, "rater"), (sentences, "sentence")) if number]
        headline = (
            f"{counted(votes, 'vote')} on {counted(systems, 'system')}{', with ' + listed(named) if named else ''}."
        )
        table = stacked(
            (labels, part.query(measures, uses) if labels else total) for labels, part in self._parts(rows, by)
        )
        return Answer(table=table, headline=headline, rows=rows)

    def pairs(self, *, by: By = None, **filters: Unpack[Filters]) -> Pairs:
        """Which systems have met and how often: a row for each pair that has."""
        rows = self._rows("votes", **filters)
        met = """
            select least(system_a, system_b) as system, greatest(system_a, system_b) as opponent, count(*) as votes
            from rows group by all order by all"""
        table = stacked((labels, part.query(met, ["system_a", "system_b"])) for labels, part in self._parts(rows, by))
        if table.is_empty():
            raise nothing_in(rows)
        systems = pl.concat([table["system"], table["opponent"]]).n_unique()
        meetings = table.group_by("system", "opponent").agg(pl.col("votes").sum())["votes"]
        fewest, most = min(meetings), max(meetings)
        span = (f"{fewest:,} to " if fewest < most else "") + counted(most, "vote")
        headline = f"{len(meetings):,} of {counted(systems * (systems - 1) // 2, 'possible pair')} met, in {span} each."
        return Pairs(table=table, headline=headline, rows=rows)

    def demographics(self, **filters: Unpack[Filters]) -> Demographics:
        """Raters and votes for each value of each rater attribute."""
        rows = self._rows("votes", **filters)
        attributes = [
            field
            for field in self.fields()
            if field.startswith("rater_") and rows.snapshot.has_few_values("votes", field)
        ]
        if not attributes:
            raise NoData(
                "Nothing is known about the raters. Import a file with a rater column and a column for each attribute."
            )
        tables = []
        for field in attributes:
            value = identifier(field)
            shares = f"""
                select coalesce({value}, '{MISSING}') as value, count(distinct rater_code) as raters, count(*) as votes
                from rows group by {value} order by try_cast({value} as double), {value}"""
            tables.append(({"attribute": field.removeprefix("rater_")}, rows.query(shares, [field, "rater_code"])))
        return Demographics(table=stacked(tables), rows=rows)

    def exclusions(self, **filters: Unpack[Filters]) -> Answer:
        """The votes that are stored but do not count, by reason and date."""
        rows = self._rows("votes", **filters)
        by_day = """
            select reason, coalesce(voted_at, imported_at)::date as date, count(*) as votes
            from rows join store.imports using (import_id) group by all order by all"""
        table = rows.query(by_day, ["reason", "voted_at", "import_id"], counted=False)
        reasons = table.group_by("reason").agg(pl.col("votes").sum()).sort("votes", "reason", descending=True)
        said = listed(f"{reason} ({votes:,})" for reason, votes in reasons.iter_rows())
        headline = f"{counted(int(table['votes'].sum()), 'vote')} excluded: {said}." if said else "No vote is excluded."
        return Answer(table=table, headline=headline, rows=rows)
