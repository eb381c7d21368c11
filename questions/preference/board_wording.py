"""What a board says in words. No sentence claims more than the rank ranges do."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools
from voicerank.analytics.graph import same
from voicerank.analytics.inference.uncertainty import Uncertainty
from voicerank.analytics.pairwise.leaderboard import DEFAULT_RESAMPLES, INTERVALS, Board
from voicerank.analytics.pairwise.weights import PAIR_FLOOR
from voicerank.questions.leading import UNCONNECTED, provisional_among, who_leads
from voicerank.wording import counted, listed

RANKS = pl.concat_str(
    "rank", pl.when(pl.col("rank_worst") != pl.col("rank")).then("rank_worst"), separator="–", ignore_nulls=True
)
"""A board's rank ranges as text, such as "2–3"."""
_OF_METHOD = {
    "davidson": "Fitted with Davidson's model of ties. A gap gives the odds among votes that are not ties, so it is "
    "wider than on the usual board.",
    "thurstone": "Fitted with Thurstone's model, scaled so that a small gap means what it does on the usual board.",
    "pair": f"Each pair of systems with {PAIR_FLOOR} votes or more has the same total weight. Votes and win rates "
    "are unweighted.",
    "language": "Each language has the same total weight, so one with few votes widens the intervals. Votes and win "
    "rates are unweighted.",
}


def leaders(board: Board) -> list[str]:
    """The systems of the largest group that may be first. Newcomers that only may be are left to `outsiders`."""
    return _names(board, _unbeaten(board, _contenders(board)))


def outsiders(board: Board) -> list[str]:
    """The newcomers that `leaders` leaves out although they may be first."""
    return _names(board, _unbeaten(board, board.group == 1) & ~_contenders(board))


def sole_leader(board: Board) -> str | None:
    """None where first place is too close to call, and `UNCONNECTED` where the votes form several groups."""
    if (board.group[~board.newcomer] > 1).any():
        return UNCONNECTED
    first = leaders(board)
    return first[0] if len(first) == 1 else None


def reservation(boards: Iterable[Board]) -> str:
    """What follows a sentence on who leads these boards, if it passes over newcomers."""
    apart = (
        _names(board, board.newcomer & (board.group > 1)) + outsiders(board) for board in boards if sole_leader(board)
    )
    passed_over = dict.fromkeys(name for names in apart for name in names)
    return f" Where votes are few, {listed(passed_over)} could still be first." if passed_over else ""


def headline(board: Board) -> str:
    first, waiting = leaders(board), outsiders(board)
    rest = (_contenders(board) if waiting else board.group == 1) & ~np.isin(board.systems, first)
    verb = "leads the systems with enough votes" if waiting else "leads"
    said = who_leads(first, bool(rest.any()), verb, second=_names(board, _unbeaten(board, rest)))
    said += provisional_among(first, _names(board, board.provisional))
    said += f" With few votes, {listed(waiting)} could still be first." if waiting else ""
    if (groups := int(board.group.max())) > 1:
        return f"the votes form {groups} groups that cannot be compared. In the largest, {said}"
    return said


def allowance(uncertainty: Uncertainty, asked: tuple[str, ...] = INTERVALS["auto"], noun: str = "vote") -> str:
    """What the intervals allow for, and what they could not."""
    allowed = [f"{unit}s" for unit in uncertainty.by_unit]
    said = (
        f"allow for differences between {' and between '.join(allowed)}" if allowed else f"treat {noun}s as independent"
    )
    lacking = [
        f"{'only one' if uncertainty.named[unit] else 'no'} {unit}" for unit in asked if unit not in uncertainty.by_unit
    ]
    return f"The 95% intervals {said}" + (f"; the data names {' and '.join(lacking)}." if lacking else ".")


def notes(board: Board) -> list[str]:
    settings = board.settings
    if settings.interval == "vote":
        said = [
            f"The 95% intervals are a bootstrap of {settings.resamples or DEFAULT_RESAMPLES:,} resamples that treats "
            "votes as independent. They are too narrow if a rater or a sentence has many votes."
        ]
    else:
        said = [allowance(board.uncertainty, INTERVALS[settings.interval])]
    said += [_OF_METHOD[method] for method in (settings.model, settings.weights) if method in _OF_METHOD]
    for unit, lone in board.uncertainty.lone.items():
        if lone.any():
            said.append(
                f"Judged by little more than one {unit}, so with a wider interval: {listed(_names(board, lone))}."
            )
    if board.unbounded.any():
        said.append(
            "Provisional, because they never lost to or never beat the rest, so that the size of the gap is "
            f"a guess: {listed(_names(board, board.unbounded))}."
        )
    if (thin := board.provisional & ~board.unbounded).any():
        said.append(
            f"Provisional, with fewer than {counted(settings.min_votes, 'vote')}: {listed(_names(board, thin))}."
        )
    if (alone := ~board.provisional & ((same(board.group) & ~board.provisional).sum(axis=1) == 1)).any():
        said.append(
            f"Fixed at 1000 for want of another ranked system, so with no interval: {listed(_names(board, alone))}. "
            "The other intervals are those of the gap to it."
        )
    if board.group.max() > 1:
        said.append(
            f"No chain of votes connects the {board.group.max()} groups. Each is ranked and centred by itself, "
            "and ratings do not compare across groups."
        )
    return said


def _contenders(board: Board) -> Bools:
    """The largest group without its newcomers, unless one of them is shown to be above a leader of the rest."""
    main: Bools = board.group == 1
    established = main & ~board.newcomer
    is_enough = established.sum() > 1 and not board.clearly_above[:, _unbeaten(board, established)].any()
    return established if is_enough else main


def _unbeaten(board: Board, among: Bools) -> Bools:
    unbeaten: Bools = among & ~board.clearly_above[among].any(axis=0)
    return unbeaten


def _names(board: Board, chosen: Bools) -> list[str]:
    return [board.systems[index] for index in board.order if chosen[index]]
