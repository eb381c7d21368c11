"""Does it help to be played first?"""

from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.pairwise.first_played import Advantage, first_played_advantage
from voicerank.errors import NoData
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.preference import board_wording
from voicerank.questions.preference.compare_wording import signed_span
from voicerank.warehouse.queries.votes import heard_first


class FirstPlayed(Answer):
    def chart(self) -> charts.Chart:
        """The advantage with its interval."""
        table = self.table.with_columns(name=pl.Series(part.name or "Played first" for part in self.parts))
        return self._labelled(charts.gaps.signed_plot(table, "advantage", "Points gained by playing first"))


def first_played(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> FirstPlayed:
    """The `advantage` of being played first, in rating points, with the systems' strengths held equal.

    `preference` is the expected score of the first clip between equal systems. Unless a file has a
    `first_played` column, side A is taken to have played first.
    """
    rows = context.rows("votes", **filters)
    parts = [
        _part(labels, advantage)
        for labels, part in context.split(rows, by)
        if (advantage := first_played_advantage(part.votes(), heard_first(part)))
    ]
    if not parts:
        raise NoData(
            "The effect of playing first cannot be measured here: it needs votes that say which side was "
            "played first, with the same systems heard in both orders. A file that lists the winner first does not."
        )
    side_a = "Side A is taken to have played first, unless the file has a first_played column."
    return FirstPlayed.of(context, parts, rows, after=[side_a])


def _part(labels: dict[str, str], found: Advantage) -> Part:
    row = {"advantage": found.points} | {name: getattr(found, name) for name in ("low", "high", "preference", "votes")}
    return Part(labels, pl.DataFrame([row]), order_sentence(found), [board_wording.allowance(found.uncertainty)])


def order_sentence(found: Advantage) -> str:
    span = signed_span(found.points, found.low, found.high)
    if found.low <= 0 <= found.high:
        return f"being played first makes no clear difference: {span}."
    return (
        f"being played first {'helps' if found.points > 0 else 'hurts'}: {span}, so between equal systems the first "
        f"clip scores {found.preference:.1%}."
    )
