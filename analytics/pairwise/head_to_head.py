"""Each pair's observed win rate beside the one that the ratings predict."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Floats, Ints, sigmoid
from voicerank.analytics.graph import same
from voicerank.analytics.inference.student import ALPHA, p_value
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.pairwise.losses import FEWEST_VOTES, skew_allowance
from voicerank.analytics.pairwise.votes import decisive, points

_LEAST_FREEDOM = 1e-3


def matchups(board: Board) -> pl.DataFrame:
    """A row for each system and each opponent in its group, in the order of the board.

    A pair is `tested` when it has some votes and other votes predict it too. It is `surprising` when its votes depart
    from the prediction by more than chance explains, given the number of pairs tested and the design effect.
    """
    comparable = same(board.group) & ~np.eye(len(board.systems), dtype=bool)
    first, second = (board.order[side] for side in np.nonzero(comparable[np.ix_(board.order, board.order)]))
    scored, won = points(board.tally), decisive(board.tally)
    wins, losses, votes = won[first, second], won[second, first], (scored + scored.T)[first, second]
    gap, spread = board.rating[first] - board.rating[second], board.uncertainty.of_gaps(first, second)
    margin = spread.margin()
    predicted, low, high = (sigmoid(value / POINTS_PER_LOG_ODDS) for value in (gap, gap - margin, gap + margin))
    observed, freedom = scored[first, second] / np.maximum(votes, 1), _freedom(board, first, second)
    tested = (votes >= FEWEST_VOTES) & (freedom > _LEAST_FREEDOM)
    # Squares about the prediction rather than the pair's own mean, so that a short sweep is no certainty.
    squares = wins * (1 - predicted) ** 2 + losses * predicted**2 + (votes - wins - losses) * (0.5 - predicted) ** 2
    decided = (won.sum() + 1) / (scored.sum() + 1)
    by_model = votes * predicted * (1 - predicted) * decided * skew_allowance(observed, predicted)
    variance = (
        np.maximum(squares, by_model) * freedom * (spread.measured / np.maximum(spread.independent, 1e-12)).clip(1)
    )
    departure = votes * (observed - predicted) / np.sqrt(np.maximum(variance, 1e-12))
    names = pl.Series(board.systems)
    counts = {"votes": votes, "wins": wins, "losses": losses, "ties": votes - wins - losses}
    columns = {
        "system": names.gather(first),
        "opponent": names.gather(second),
        **{name: count.round().astype(np.int64) for name, count in counts.items()},
        "observed": np.where(votes > 0, observed, np.nan),
        "predicted": predicted,
        "low": low,
        "high": high,
        "surprising": tested & (p_value(departure, spread.degrees) * tested.sum() / 2 < ALPHA),
        "tested": tested,
    }
    return pl.DataFrame(columns).fill_nan(None)


def _freedom(board: Board, first: Ints, second: Ints) -> Floats:
    """One minus each pair's leverage: 0 where the fit repeats the pair's own result, as for a sweep or a bridge."""
    scored, chance = points(board.tally), board.fit.win_chance
    covariance = bradley_terry.bread_of(scored, board.fit)[0]
    of_gap = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    leverage = ((scored + scored.T) * chance * chance.T)[first, second] * of_gap
    return np.where(board.fit.block[first] == board.fit.block[second], 1 - leverage, 0)
