"""What boards of mean scores and of pronunciation share: their parts, and how they are put into words."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from voicerank import charts
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import Context
from voicerank.questions.leading import provisional_among, who_leads, who_leads_where
from voicerank.questions.parts import GROUP, noun_of
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import counted, listed, titled


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredPart(Part):
    """The part of an answer for one value of `by`, one scale and one axis."""

    scale: tuple[float, float] = (0.0, 1.0)

    @property
    def format(self) -> str:
        return score_format(self.scale)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ScoreBoards(Answer):
    parts: tuple[ScoredPart, ...]

    @classmethod
    def of(cls, context: Context, parts: Iterable[Part], rows: Rows | None, *, summary: str = "", **more: Any) -> Self:
        parts = list(parts)
        summary = summary or f"Answered for each of {counted(len(parts), noun_of(parts[0].labels, 'slice'))}."
        preface = "The systems form groups that cannot be compared. " * any(GROUP in part.labels for part in parts)
        return super().of(context, parts, rows, summary=summary, **more | {"preface": preface})

    @property
    def is_side_by_side(self) -> bool:
        """Whether its chart draws several parts on one axis, rather than one under another."""
        return False

    def _side_by_side(self, value: str, title: str, format: str) -> charts.Chart:
        data = pl.concat(p.table.select("system", value, "low", "high", part=pl.lit(p.name)) for p in self.parts)
        names, key = [part.name for part in self.parts], titled(" and ".join(self.parts[0].labels))
        return self._labelled(charts.scores.side_by_side(data, names, key, value, title, format))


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


def leader_of(board: pl.DataFrame, verb: str, value: Callable[[float], str]) -> str:
    """From a board with the best first and its score second, as in "Aurora scores highest, with 4.21 out of 5"."""
    field = contestants(board)
    if field.is_empty():
        return "only references and anchors have a score."
    best, (close, unplaced) = value(field[0, 1]), _contenders(field)
    if field.height == 1:
        said = f"{close[0]} scores {best}."
    elif len(close) == 1 and unplaced.height:
        said = f"{close[0]} has the top score, {best}."
    else:
        said = who_leads(close, len(close) < field.height, verb, best)
    if "status" in field.columns:
        said += provisional_among(close, field.filter(status="provisional")["system"].to_list())
    if unplaced.height:
        named = listed((f"{system} ({value(score)})" for system, score, *_ in unplaced.iter_rows()), 3)
        said += f" Further behind, but too uncertain to place: {named}."
    return said


def leaders_of(boards: Sequence[Part], verb: str) -> str:
    """One sentence on several boards. A system that is alone on its board leads nothing."""
    contested = [board for board in boards if contestants(board.table).height > 1]
    if not contested:
        return f"None of the {len(boards):,} boards has two systems to compare."
    alone = len(boards) - len(contested)
    said = who_leads_where(
        [(part.name, sole_leader(part.table)) for part in contested], noun_of(contested[0].labels, "board"), verb
    )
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
