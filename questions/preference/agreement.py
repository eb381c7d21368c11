"""Do two sets of votes agree: people and an automatic judge, or native and other listeners?"""

from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.pairwise.two_sets import Contrast, contrast
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.pooling import like_tests
from voicerank.questions.preference import board_wording
from voicerank.warehouse.queries.rows import Rows, Subset
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.warehouse.queries.slices import MISSING, Slice, Where
from voicerank.wording import counted, listed


class Agreement(Answer):
    def chart(self) -> charts.Chart:
        """How much higher the second set rates each system."""
        title = "Points higher in the second set"
        return self._panels(lambda p: charts.gaps.signed_plot(p.table.with_columns(name="system"), "difference", title))


def agreement(
    context: Context,
    field: str | None = None,
    *,
    first: Where | Slice | None = None,
    second: Where | Slice | None = None,
    by: By = None,
    **filters: Unpack[Filters],
) -> Agreement:
    """Each system's rating under two sets of votes, and whether the `difference` is beyond chance.

    Name a `field` with two values, such as "judge_kind" or "rater_native", or give `first` and `second` as
    filters, such as {"judge_kind": "human"}. Spearman's ρ, the share of pairs in the same order, and the
    agreement of votes on the same sentences are columns too.
    """
    rows = context.rows("votes", **filters)
    if field and not (first or second):
        first, second = _two_values(context, rows, field)
    elif field or not (first and second):
        raise VoicerankError("Name a field with two values, or give filters as both `first` and `second`.")
    own = [context.rows("votes", where=chosen).slice for chosen in (first, second)]
    if own[0] == own[1]:
        raise VoicerankError("The two sets are the same. Give `first` and `second` different filters.")
    sides = [context.split(_within(rows, chosen), by, outcomes=()) for chosen in own]
    matched = [each for labels, *pair in _matched(*sides) for each in like_tests(labels, pair, context.shows("test"))]
    parts = [
        Part(labels, _table(found), _headline(found), _notes(found))
        for labels, pair in matched
        if (found := _contrast(*pair))
    ]
    if not parts:
        raise NoData("The two sets of votes have no two connected systems in common, so they cannot be compared.")
    sets = str(own[0]), str(own[1])
    key = (
        f"The first set is “{sets[0]}” and the second “{sets[1]}”. A difference is the second minus the first, "
        "and its interval allows for the number of systems."
    )
    return Agreement.of(context, parts, rows, before=[key])


def _two_values(context: Context, rows: Rows, name: str) -> tuple[Where, Where]:
    """The one with more votes first."""
    values = rows.commonest(field := context.field(rows, name))
    values = [value for value in values if value != MISSING or len(values) == 2]
    if not values:
        raise NoData(f"No vote here has a {field}. Widen the filters.")
    if len(values) != 2:
        raise VoicerankError(
            f"{field} has {counted(len(values), 'value')} here ({listed(values)}), not two. "
            f"Name the sets with `first` and `second`, each a filter on {field}."
        )
    return {field: values[0]}, {field: values[1]}


def _within(rows: Rows, chosen: Slice) -> Rows:
    """A set's own filters take the place of the shared ones on the same field."""
    where = dict(rows.slice.where) | dict(chosen.where)
    both = Slice.of(where, chosen.since or rows.slice.since, chosen.until or rows.slice.until)
    return Rows(rows.snapshot, rows.kind, both)


def _matched(first: list[Subset], second: list[Subset]) -> list[tuple[dict[str, str], Rows, Rows]]:
    """Each part of one set with each of the other that has the same value in any field that they share."""
    return [
        (ours | theirs, one, other)
        for ours, one in first
        for theirs, other in second
        if all(theirs.get(field, value) == value for field, value in ours.items())
    ]


def _contrast(first: Rows, second: Rows) -> Contrast | None:
    sets = first.votes(), second.votes()
    for rows, votes in zip((first, second), sets, strict=True):
        if not len(votes):
            raise nothing_in(rows)
    return contrast(*sets)


def _table(found: Contrast) -> pl.DataFrame:
    return found.table.with_columns(
        spearman=pl.lit(found.spearman, pl.Float64),
        same_order=found.same_order,
        same_answer=pl.lit(found.matches and found.matches.share, pl.Float64),
        kappa=pl.lit(found.matches and found.matches.kappa, pl.Float64),
    )


def _headline(found: Contrast) -> str:
    if found.spearman is None:
        order = "one of the sets rates all the systems level"
    elif found.same_order == 1:
        order = "the two sets put the systems in the same order"
    else:
        rho = f" (Spearman's ρ {found.spearman:.2f})"
        order = f"the two sets order {min(found.same_order, 0.99):.0%} of the pairs of systems alike{rho}"
    differing = found.table.filter("differs").sort(pl.col("difference").abs(), descending=True)["system"]
    if differing.is_empty():
        ranked = found.table.filter(status="ranked")
        widest = (
            (ranked if ranked.height else found.table).select(pl.max_horizontal(-pl.col("low"), "high").max()).item()
        )
        one = "a ranked system's" if 0 < ranked.height < found.table.height else "one"
        return f"{order}. No rating differs beyond chance, though {one} could by up to {widest:,.0f} points."
    return f"{order}. They clearly differ on {listed(differing)}."


def _notes(found: Contrast) -> list[str]:
    said = [board_wording.allowance(found.board.uncertainty)]
    if same := found.matches:
        kappa = "" if same.kappa is None else f" (kappa {same.kappa:.2f})"
        said.append(
            f"On the same sentence and systems, the two gave the same answer in {same.share:.0%} of "
            f"{counted(same.couples, 'couple')} of votes, where chance gives {same.by_chance:.0%}{kappa}."
        )
    if found.left_out:
        said.append(f"Left out, since the two sets do not both connect them with the rest: {listed(found.left_out)}.")
    return said
