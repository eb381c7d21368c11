"""What boards of mean scores and of pronunciation share: their parts, and how they are put into words."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from voicerank.answer import Answer, stacked
from voicerank.questions.board_wording import provisional_among, setting_of
from voicerank.questions.parts import joint_notes, leaders_by_part, name_of, noun_of
from voicerank.warehouse.rows import Rows
from voicerank.wording import capitalised, counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_MOST_SPELLED_OUT = 3


@dataclass(frozen=True, eq=False)
class Section:
    """The part of an answer for one value of `by`, one scale and one axis."""

    labels: dict[str, str]
    table: pl.DataFrame
    finding: str
    """A sentence that can follow "In Tamil, "."""
    notes: Sequence[str] = ()
    scale: tuple[float, float] = (0.0, 1.0)

    @property
    def name(self) -> str:
        return name_of(self.labels)

    @property
    def format(self) -> str:
        return score_format(self.scale)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Sectioned(Answer):
    sections: tuple[Section, ...]
    palette: tuple[str, ...]
    """All of the study's systems, in the order that fixes their colours."""

    @property
    def is_side_by_side(self) -> bool:
        """Whether its chart draws several sections on one axis, rather than one under another."""
        return False

    def only(self, section: Section) -> Self:
        """One section as an answer of its own, to be charted by itself."""
        return replace(self, table=section.table, headline=_by_itself(section), notes=(), sections=(section,))

    def _drawn(self, plot: Callable[[Section, Sequence[str]], Any]) -> Chart:
        from voicerank.charts.panels import panels

        return panels([(s.labels, plot(s, self.palette)) for s in self.sections], self.simulated)


def assembled(
    sections: Sequence[Section], rows: Rows, palette: Sequence[str], notes: Sequence[str] = (), summary: str = ""
) -> dict[str, Any]:
    """The fields of a `Sectioned` answer. `summary` is its headline where the sections are too many to spell out."""
    if len(sections) <= _MOST_SPELLED_OUT:
        where = dict(rows.slice.where)
        headline = " ".join(_in_setting(where, section) for section in sections)
    else:
        headline = summary or f"Answered for each of {counted(len(sections), noun_of(sections[0].labels, 'slice'))}."
    own = joint_notes([(section.labels, section.notes) for section in sections])
    return {
        "table": stacked((section.labels, section.table) for section in sections),
        "headline": headline,
        "notes": (*own, *notes),
        "rows": rows,
        "sections": tuple(sections),
        "palette": tuple(palette),
    }


def score_format(scale: tuple[float, float]) -> str:
    return ".2f" if scale[1] - scale[0] <= 10 else ".1f"


def leaders_of(board: pl.DataFrame) -> list[str]:
    return board.filter(pl.col("rank") == 1, pl.nth(1).is_not_null())["system"].to_list()


def who_leads(board: pl.DataFrame, verb: str, value: Callable[[float], str]) -> str:
    """From a board's ranks, as in "Aurora scores highest, with 4.21 out of 5"."""
    first, best = leaders_of(board), value(board[0, 1])
    if board.height == 1:
        said = f"{first[0]} scores {best}."
    elif len(first) == 1:
        said = f"{first[0]} {verb}, with {best}."
    else:
        place = " for first place" if len(first) < board.height else ""
        said = f"{listed(first)} are too close to call{place}; the top score is {best}."
    return said + provisional_among(first, board.filter(status="provisional")["system"].to_list())


def who_leads_where(sections: Sequence[Section], verb: str) -> str:
    """One sentence on several boards."""
    leaders = ((section.labels, leaders_of(section.table)) for section in sections)
    return leaders_by_part([(labels, first[0] if len(first) == 1 else None) for labels, first in leaders], verb)


def _in_setting(where: Mapping[str, tuple[str, ...]], section: Section) -> str:
    setting = setting_of({**where, **{field: (value,) for field, value in section.labels.items()}})
    return setting + section.finding if setting else _by_itself(section)


def _by_itself(section: Section) -> str:
    """A system's name keeps its own spelling, even at the start of a sentence."""
    sentence = section.finding
    if "system" in section.table.columns and sentence.startswith(tuple(section.table["system"])):
        return sentence
    return capitalised(sentence)
