"""What boards of mean scores and of pronunciation share: their parts, and how they are put into words."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from voicerank.answer import Answer, stacked
from voicerank.questions.board_wording import provisional_among, setting_of
from voicerank.questions.parts import joint_notes, leaders_by_part, name_of, noun_of
from voicerank.questions.strata_wording import GROUP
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
    if any(GROUP in section.labels for section in sections):
        headline = f"The systems form groups that cannot be compared. {headline}"
    own = joint_notes([(section.labels, section.notes) for section in sections])
    return {
        "table": stacked((section.labels, section.table) for section in sections),
        "headline": headline,
        "notes": (*own, *notes),
        "rows": rows,
        "sections": tuple(sections),
        "palette": tuple(palette),
    }


def control_notes(board: pl.DataFrame) -> list[str]:
    controls = board.filter(pl.col("rank").is_null())["system"]
    return [f"Shown but not ranked, as references or anchors: {listed(controls)}."] if len(controls) else []


def score_format(scale: tuple[float, float]) -> str:
    return ".2f" if scale[1] - scale[0] <= 10 else ".1f"


def contestants(board: pl.DataFrame) -> pl.DataFrame:
    """Without references, anchors and systems that have no score."""
    return board.filter(pl.col("rank").is_not_null(), pl.nth(1).is_not_null())


def sole_leader(board: pl.DataFrame) -> str | None:
    first = contestants(board).filter(rank=1)["system"]
    return first[0] if len(first) == 1 else None


def who_leads(board: pl.DataFrame, verb: str, value: Callable[[float], str]) -> str:
    """From a board with the best first and its score second, as in "Aurora scores highest, with 4.21 out of 5"."""
    field = contestants(board)
    if field.is_empty():
        return "only references and anchors have a score."
    best, (close, unplaced) = value(field[0, 1]), _contenders(field)
    if field.height == 1:
        said = f"{close[0]} scores {best}."
    elif len(close) > 1:
        place = " for first place" if len(close) < field.height else ""
        said = f"{listed(close)} are too close to call{place}; the top score is {best}."
    elif unplaced.height:
        said = f"{close[0]} has the top score, {best}."
    else:
        said = f"{close[0]} {verb}, with {best}."
    if "status" in field.columns:
        said += provisional_among(close, field.filter(status="provisional")["system"].to_list())
    if unplaced.height:
        named = listed((f"{system} ({value(score)})" for system, score, *_ in unplaced.iter_rows()), 3)
        said += f" Further behind, but too uncertain to place: {named}."
    return said


def who_leads_where(sections: Sequence[Section], verb: str) -> str:
    """One sentence on several boards. A system that is alone on its board leads nothing."""
    contested = [section for section in sections if contestants(section.table).height > 1]
    if not contested:
        return f"None of the {len(sections):,} boards has two systems to compare."
    alone = len(sections) - len(contested)
    said = leaders_by_part([(section.labels, sole_leader(section.table)) for section in contested], verb)
    return said + (f" That leaves out {counted(alone, 'board')} with no two systems to compare." if alone else "")


def _contenders(field: pl.DataFrame) -> tuple[list[str], pl.DataFrame]:
    """The systems that may be first: the names of those near the top, and the rows of those that only doubt keeps in.

    One ruined clip or a single rating gives a poor system an interval that reaches any place.
    """
    score, width = pl.nth(1), (pl.col("high") - pl.col("low")).fill_null(math.inf)
    is_far = ((score - score.first()).abs() > width.first()) & (width > 2 * width.first())
    is_behind = is_far | (pl.col("rank").cum_max() > 1)
    first = field.with_columns(is_behind=is_behind).filter(rank=1)
    return first.remove("is_behind")["system"].to_list(), first.filter("is_behind")


def _in_setting(where: Mapping[str, tuple[str, ...]], section: Section) -> str:
    labels = dict(section.labels)
    group = labels.pop(GROUP, None)
    setting = setting_of({**where, **{field: (value,) for field, value in labels.items()}})
    setting = capitalised(f"{setting}in {group}, ") if group else setting
    return setting + section.finding if setting else _by_itself(section)


def _by_itself(section: Section) -> str:
    """A system's name keeps its own spelling, even at the start of a sentence."""
    sentence = section.finding
    if "system" in section.table.columns and sentence.startswith(tuple(section.table["system"])):
        return sentence
    return capitalised(sentence)
