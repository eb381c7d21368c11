"""What does the study hold?"""

from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.errors import NoData
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.warehouse.queries.overview import excluded_by_day, raters_by_value, vote_counts, votes_by_pair
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted, listed


class Pairs(Answer):
    def chart(self) -> charts.Chart:
        """The number of votes on each pair of systems."""
        return self._labelled(charts.overview.pair_counts(self.table))


class Demographics(Answer):
    def chart(self) -> charts.Chart:
        """The raters with each attribute."""
        return self._labelled(charts.overview.rater_shares(self.table))


def counts(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Answer:
    """The numbers of votes, systems, raters and sentences, and the share of ties."""
    rows = context.rows("votes", **filters)
    total = vote_counts(rows)
    votes, systems, raters, sentences, _ = total.row(0)
    if not votes:
        raise nothing_in(rows)
    named = [counted(number, noun) for number, noun in ((raters, "rater"), (sentences, "sentence")) if number]
    headline = f"{counted(votes, 'vote')} on {counted(systems, 'system')}{', with ' + listed(named) if named else ''}."
    parts = [
        Part(labels, vote_counts(part) if labels else total) for labels, part in context.split(rows, by, outcomes=())
    ]
    return Answer.of(context, parts, rows, headline=headline)


def pairs(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Pairs:
    """Which systems have met and how often: a row for each pair that has."""
    rows = context.rows("votes", **filters)
    parts = [Part(labels, votes_by_pair(part)) for labels, part in context.split(rows, by, outcomes=())]
    if (table := pl.concat(part.table for part in parts)).is_empty():
        raise nothing_in(rows)
    systems = pl.concat([table["system"], table["opponent"]]).n_unique()
    meetings = table.group_by("system", "opponent").agg(pl.col("votes").sum())["votes"]
    fewest, most = min(meetings), max(meetings)
    span = (f"{fewest:,} to " if fewest < most else "") + counted(most, "vote")
    headline = f"{len(meetings):,} of {counted(systems * (systems - 1) // 2, 'possible pair')} met, in {span} each."
    return Pairs.of(context, parts, rows, headline=headline)


def demographics(context: Context, **filters: Unpack[Filters]) -> Demographics:
    """Raters and votes for each value of each rater attribute."""
    rows = context.rows("votes", **filters)
    attributes = [
        field
        for field in context.fields()
        if field.startswith("rater_") and rows.snapshot.has_few_values("votes", field)
    ]
    if not attributes:
        raise NoData(
            "Nothing is known about the raters. Import a file with a rater column and a column for each attribute."
        )
    parts = (Part({"attribute": field.removeprefix("rater_")}, raters_by_value(rows, field)) for field in attributes)
    return Demographics.of(context, parts, rows)


def exclusions(context: Context, **filters: Unpack[Filters]) -> Answer:
    """The votes that are stored but do not count, by reason and date."""
    rows = context.rows("votes", **filters)
    table = excluded_by_day(rows)
    reasons = table.group_by("reason").agg(pl.col("votes").sum()).sort("votes", "reason", descending=True)
    said = listed(f"{reason} ({votes:,})" for reason, votes in reasons.iter_rows())
    headline = f"{counted(int(table['votes'].sum()), 'vote')} excluded: {said}." if said else "No vote is excluded."
    return Answer(table=table, headline=headline, rows=rows)
