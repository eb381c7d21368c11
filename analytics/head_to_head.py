"""Each pair's observed win rate beside the one that the ratings predict."""

import numpy as np
import polars as pl

from voicerank.analytics.arrays import sigmoid
from voicerank.analytics.bradley_terry import POINTS_PER_LOG_ODDS
from voicerank.analytics.graph import same
from voicerank.analytics.leaderboard import Board
from voicerank.analytics.student import joint_level, t_multiplier
from voicerank.analytics.votes import decisive, points

_FEWEST_EXPECTED = 5


def matchups(board: Board) -> pl.DataFrame:
    """A row for each system and each opponent in its group, in the order of the board.

    A pair is `surprising` when its votes depart from the prediction by more than chance explains, given the number
    of pairs and the design effect of raters and sentences on that gap.
    """
    comparable = same(board.group) & ~np.eye(len(board.systems), dtype=bool)
    first, second = (board.order[side] for side in np.nonzero(comparable[np.ix_(board.order, board.order)]))
    scored, won = points(board.tally), decisive(board.tally)
    wins, losses, votes = won[first, second], won[second, first], (scored + scored.T)[first, second]
    gap, spread = board.rating[first] - board.rating[second], board.uncertainty.of_gaps(first, second)
    margin = spread.margin()
    predicted, low, high = (sigmoid(value / POINTS_PER_LOG_ODDS) for value in (gap, gap - margin, gap + margin))
    # Squares about the prediction rather than the pair's own mean, so that a short sweep is no certainty.
    squares = wins * (1 - predicted) ** 2 + losses * predicted**2 + (votes - wins - losses) * (0.5 - predicted) ** 2
    design_effect = spread.measured / np.maximum(spread.independent, 1e-12)
    tested = votes * np.minimum(predicted, 1 - predicted) >= _FEWEST_EXPECTED
    allowed = t_multiplier(spread.degrees, joint_level(int(tested.sum()) // 2)) * np.sqrt(squares * design_effect)
    names = pl.Series(board.systems)
    counts = {"votes": votes, "wins": wins, "losses": losses, "ties": votes - wins - losses}
    columns = {
        "system": names.gather(first),
        "opponent": names.gather(second),
        **{name: count.round().astype(np.int64) for name, count in counts.items()},
        "observed": scored[first, second] / np.where(votes > 0, votes, np.nan),
        "predicted": predicted,
        "low": low,
        "high": high,
        "surprising": tested & (np.abs(scored[first, second] - votes * predicted) > allowed + 1e-6),
    }
    return pl.DataFrame(columns).fill_nan(None)
