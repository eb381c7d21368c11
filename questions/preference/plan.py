"""How many more raters or sentences, and at what cost?"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, isfinite
from typing import Any, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools
from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.analytics.pairwise.votes import Votes
from voicerank.analytics.planning.forecast import MOST_GROWTH, Forecast, detectable_gaps, margins
from voicerank.analytics.planning.power import POWER
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters, as_list
from voicerank.questions.preference import board_wording
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted, listed

_USUAL_AIM = 0.7
_SCHEMA = {
    "add": pl.String,
    **dict.fromkeys(("raters", "sentences", "votes"), pl.Int64),
    **dict.fromkeys(("cost", "now", "target", "limit"), pl.Float64),
}
_ASSUMPTION = (
    "New raters or sentences are taken to be like today's, with as many votes each, spread over the same pairs. "
    "The limit is the best that adding only these could ever reach."
)


@dataclass(frozen=True)
class _Goal:
    margin: float | None
    gap: float | None
    systems: list[str]
    prices: dict[str, float]


def plan(
    context: Context,
    *,
    margin: float | None = None,
    gap: float | None = None,
    systems: Sequence[str] = (),
    cost_per_vote: float | None = None,
    cost_per_rater: float | None = None,
    cost_per_sentence: float | None = None,
    by: By = None,
    **filters: Unpack[Filters],
) -> Answer:
    """The further raters, sentences and votes that a target needs: a row for each way to add them.

    The target is that every rating is within ± `margin` points (by default about 70% of today's widest), or that
    two systems truly `gap` points apart get a verdict in 80% of studies. `systems` limits it to those.
    A row with no numbers cannot reach the target.
    """
    given = {"votes": cost_per_vote, "raters": cost_per_rater, "sentences": cost_per_sentence}
    prices = {name: price for name, price in given.items() if price is not None}
    if margin is not None and gap is not None:
        raise VoicerankError("Plan for `margin` or for `gap`, not both.")
    if any(points is not None and not (isfinite(points) and points > 0) for points in (margin, gap)):
        raise VoicerankError("`margin` and `gap` take a number of points above 0.")
    if not all(isfinite(price) and price >= 0 for price in prices.values()):
        raise VoicerankError("A cost is a number of 0 or more.")
    named = dict.fromkeys(map(context.system, as_list(systems)))
    if gap is not None and len(named) == 1:
        raise VoicerankError("A gap lies between two systems: name a second, or none for every pair.")
    rows, goal = context.rows("votes", **filters), _Goal(margin, gap, list(named), prices)
    parts = []
    for labels, part in context.split(rows, by):
        if not len(votes := part.votes()):
            raise nothing_in(part)
        board = rank(votes)
        if (forecast := _forecast(board, goal)) is not None:
            table, notes = _table(forecast, goal, len(votes)), _notes(board, goal) + _unnamed(board, votes)
            parts.append(Part(labels, table, _headline(table, goal, board), notes))
    if not parts:
        raise NoData(f"This slice has no votes that compare {listed(named) or 'two systems'}. Widen the filters.")
    return Answer.of(context, parts, rows, before=[_ASSUMPTION])


def _forecast(board: Board, goal: _Goal) -> Forecast | None:
    if not set(goal.systems) <= set(board.systems):
        return None
    aimed_at = np.isin(board.systems, goal.systems) if goal.systems else ~_left_out(board)
    return (margins if goal.gap is None else detectable_gaps)(board, np.flatnonzero(aimed_at))


def _left_out(board: Board) -> Bools:
    """Growing the whole study is no way to give a newcomer its votes."""
    thin = board.provisional | board.newcomer
    return thin if (~thin).sum() >= 2 else np.zeros_like(thin)


def _table(forecast: Forecast, goal: _Goal, votes: int) -> pl.DataFrame:
    now, held = forecast.precision(), tuple(forecast.uncertainty.by_unit)
    target = goal.gap or goal.margin or float(f"{_USUAL_AIM * now:.1g}")
    found = []
    for units in dict.fromkeys([*((unit,) for unit in held), held]):
        row: dict[str, Any] = {"add": listed(f"{unit}s" for unit in units) or "votes", "now": now, "target": target}
        if (growth := forecast.growth_for(units, target)) is not None:
            sizes = {f"{unit}s": forecast.uncertainty.named[unit] for unit in units}
            added = {name: ceil((growth - 1) * size) for name, size in sizes.items()}
            # Whole raters and sentences bring all their votes.
            share = max((added[name] / size for name, size in sizes.items()), default=growth - 1)
            row |= {"raters": 0, "sentences": 0, **added, "votes": ceil(share * votes)}
            row["cost"] = sum(price * row[name] for name, price in goal.prices.items()) if goal.prices else None
        found.append(row | {"limit": 0.0 if units == held else forecast.precision(units, MOST_GROWTH)})
    return pl.DataFrame(found, schema=_SCHEMA)


def _headline(table: pl.DataFrame, goal: _Goal, board: Board) -> str:
    others = listed(np.array(board.systems)[_left_out(board)], 3)
    but = f", leaving out {others}," if others and not goal.systems else ""
    best = table.sort("cost", "votes", nulls_last=True, maintain_order=True).row(0, named=True)
    if goal.gap is None:
        who, today = listed(goal.systems) or f"every rating{but}", f"±{best['now']:.1f} today"
        aim = f"to have {who} within ±{best['target']:g} points ({today})"
    else:
        who = listed(goal.systems) or f"any two systems{but}"
        aim = f"to tell {who} apart {POWER:.0%} of the time if they differ by {goal.gap:g} points"
    if best["votes"] is None:
        return f"no study of a feasible size is enough {aim}."
    if best["votes"] == 0:
        return f"the study is already large enough {aim}."
    added = listed(counted(best[f"{unit}s"], unit) for unit in ("rater", "sentence") if best[f"{unit}s"])
    votes = counted(best["votes"], "vote")
    said = f"{aim}, add {f'{added}, with {votes}' if added else votes}"
    said += "." if best["cost"] is None else f", at a cost of {best['cost']:,.2f}."
    if futile := " or ".join(table.filter(pl.col("votes").is_null())["add"]):
        said += f" More {futile} alone will not get there."
    return said


def _unnamed(board: Board, votes: Votes) -> list[str]:
    return [
        f"Some votes name no {unit}. The plan's votes include as large a share of those as today's."
        for unit in board.uncertainty.by_unit
        if not getattr(votes, unit).all()
    ]


def _notes(board: Board, goal: _Goal) -> list[str]:
    said = [board_wording.allowance(board.uncertainty)]
    names = np.array(board.systems)
    if not goal.systems and _left_out(board).any():
        said.append(f"The plan leaves out systems that need votes of their own: {listed(names[_left_out(board)])}.")
    elif thin := [name for name in names[board.provisional] if name in goal.systems or not goal.systems]:
        said.append(f"The plan is rough, because these are provisional: {listed(thin)}.")
    return said
