"""Does it help to be played first?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.first_played import Advantage, first_played_advantage
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions import board_wording, vote_fields
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.compare_wording import signed_span
from voicerank.questions.parts import joint_headline, joint_notes, name_of, opened

if TYPE_CHECKING:
    from voicerank.answer import Chart


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class FirstPlayed(Answer):
    row_names: tuple[str, ...]

    def chart(self) -> Chart:
        """The advantage with its interval."""
        from voicerank.charts.raters import advantage_chart

        return advantage_chart(self)


class FirstPlayedQuestions(StudyBase):
    def first_played(self, *, by: By = None, **filters: Unpack[Filters]) -> FirstPlayed:
        """The `advantage` of being played first, in rating points, with the systems' strengths held equal.

        `preference` is the expected score of the first clip between equal systems. Unless a file has a
        `first_played` column, side A is taken to have played first.
        """
        rows = self._rows("votes", **filters)
        found = [
            (labels, part, advantage)
            for labels, part in self._vote_parts(rows, by)
            if (advantage := first_played_advantage(part.votes(), vote_fields.heard_first(part)))
        ]
        if not found:
            raise NoData(
                "The effect of playing first cannot be measured here: it needs votes that say which side was "
                "played first, with the same systems heard in both orders. A file that lists the winner first does not."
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


def order_sentence(found: Advantage) -> str:
    span = signed_span(found.points, found.low, found.high)
    if found.low <= 0 <= found.high:
        return f"being played first makes no clear difference: {span}."
    return (
        f"being played first {'helps' if found.points > 0 else 'hurts'}: {span}, so between equal systems the first "
        f"clip scores {found.preference:.1%}."
    )
