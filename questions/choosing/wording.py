"""A shortlist's limits, and its recommendation in words. No sentence claims more than the rank ranges do."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank.analytics.arrays import sigmoid
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.pricing.choice import Selection
from voicerank.analytics.pricing.quotes import dollars
from voicerank.errors import VoicerankError
from voicerank.questions.choosing.speed import per_second
from voicerank.wording import counted, listed


@dataclass(frozen=True)
class Limits:
    max_price: float | None = None
    min_speed: float | None = None
    open_weights: bool = False
    provider: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for option, limit in (("max_price", self.max_price), ("min_speed", self.min_speed)):
            if limit is not None and not 0 <= limit < math.inf:
                raise VoicerankError(f"`{option}` takes a number of 0 or more, not {limit}.")

    @property
    def phrases(self) -> list[str]:
        phrases = [] if self.max_price is None else [f"at up to {dollars(self.max_price)} per million characters"]
        phrases += [] if self.min_speed is None else [f"at {self.min_speed:,g} characters a second or more"]
        phrases += ["with open weights"] if self.open_weights else []
        return phrases + ([f"from {' or '.join(self.provider)}"] if self.provider else [])

    @property
    def opening(self) -> str:
        return "".join(f"{phrase}, " for phrase in self.phrases)

    @property
    def ruled_out(self) -> pl.Expr:
        """Why a row is outside the limits, or null. What is not known to meet a limit does not meet it."""
        price, speed = pl.col("price_per_million"), pl.col("chars_per_second")
        tests = []
        if self.max_price is not None:
            tests += [(price.is_null(), "no price"), (price > self.max_price, "over the budget")]
        if self.min_speed is not None:
            tests += [(speed.is_null(), "not timed"), (speed < self.min_speed, "too slow")]
        if self.open_weights:
            tests.append((~pl.col("open_weights").fill_null(False), "no open weights"))
        if self.provider:
            tests.append((~pl.col("provider").is_in(self.provider).fill_null(False), "another provider"))
        return pl.coalesce(*(pl.when(fails).then(pl.lit(why)) for fails, why in tests), pl.lit(None, pl.String))


def recommendation(board: Board, offers: pl.DataFrame, choice: Selection | None, limits: Limits) -> str:
    """`offers` follows the board's order of systems."""
    opening = limits.opening
    if choice is None:
        said = f"{opening}no system qualifies.{_nearest(offers, limits)}"
    else:
        said = opening + _advice(board, offers, choice, limits)
        if board.provisional[choice.pick]:
            said += " This is provisional."
        if limits.phrases:
            said += " " + _given_up(board, offers, choice, limits)
        if board.group.max() > 1:
            said += f" This holds within group {board.group[choice.pick]}: no votes compare it with the others."
    return said


def _advice(board: Board, offers: pl.DataFrame, choice: Selection, limits: Limits) -> str:
    prices, pick = offers["price_per_million"], board.systems[choice.pick]
    unit = " per million characters" if limits.max_price is None else ""
    cost = "" if prices[choice.pick] is None else f" ({dollars(prices[choice.pick])}{unit})"
    if len(choice.tied) == 1:
        alone = offers["ruled_out"].null_count() == 1
        why = "it is the only system that qualifies" if alone else "listeners clearly prefer it"
        why += " to the others that qualify" if offers["ruled_out"].count() and not alone else ""
        return f"choose {pick}{cost}: {why}."
    said = f"{listed(board.systems[index] for index in choice.tied)} are too close to call"
    if len(set(board.rating[list(choice.tied)].round(6))) > 1:
        passed_over = not board.provisional[choice.pick] and board.provisional[list(choice.tied)].any()
        said += f": {'of those with enough votes, ' if passed_over else ''}{pick} rates highest{cost}"
    elif choice.cheapest is not None:
        lowest = f"{dollars(prices[choice.cheapest])}{unit}"
        return f"{said}; none has a lower price than {board.systems[choice.cheapest]} ({lowest})."
    if choice.cheapest is not None and choice.cheapest != choice.pick:
        costs = "costs least" if cost else "has the lowest price"
        said += (
            f", and {board.systems[choice.cheapest]} {costs} ({dollars(prices[choice.cheapest])}{'' if cost else unit})"
        )
    return said + "."


def _given_up(board: Board, offers: pl.DataFrame, choice: Selection, limits: Limits) -> str:
    only_price = limits == Limits(limits.max_price)
    gives_up = "The budget gives up" if only_price else "The limits give up"
    if choice.forgone is None:
        return f"{gives_up} nothing: no system that is ruled out rates higher."
    better, pick = offers.row(choice.forgone, named=True), board.systems[choice.pick]
    why = better["ruled_out"]
    if why == "over the budget":
        why = dollars(better["price_per_million"])
    gap, low, high = (float(values[choice.forgone]) for values in board.gaps_to(choice.pick))
    if not board.clearly_above[choice.forgone, choice.pick]:
        most = counted(math.ceil(high), "point")
        return (
            f"{gives_up} {better['system']} ({why}), which may be no better than {pick} and is at most {most} better."
        )
    share = sigmoid(np.array([gap / POINTS_PER_LOG_ODDS]))[0]
    return (
        f"{gives_up} {better['system']} ({why}), which rates {gap:.0f} points above {pick} "
        f"({low:.0f} to {high:.0f}) and would be preferred {share:.0%} of the time."
    )


def _nearest(offers: pl.DataFrame, limits: Limits) -> str:
    said = ""
    if limits.max_price is not None and (cheapest := offers["price_per_million"].arg_min()) is not None:
        said += f" The cheapest is {offers['system'][cheapest]}, at {dollars(offers['price_per_million'][cheapest])}."
    if limits.min_speed is not None and (fastest := offers["chars_per_second"].arg_max()) is not None:
        said += f" The fastest is {offers['system'][fastest]}, at {per_second(offers['chars_per_second'][fastest])}."
    return said
