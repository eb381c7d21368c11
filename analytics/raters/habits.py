"""Each rater's votes against what the others would have said, with room for the rater's own preferences.

A habit is reported only when it is both extreme and beyond what chance and ordinary preferences explain.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import scipy

from voicerank.analytics.arrays import Bools, Floats, Ints, numbered, sigmoid, sum_by
from voicerank.analytics.inference.student import normal_multiplier
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, dispersion
from voicerank.analytics.raters.consensus import expected_scores, rater_weights

ONE_SIDED, ALWAYS_TIED, FAVOURED = 0.85, 0.95, 0.9
"""The shares from which picking one side, calling a tie and preferring one system count as habits."""
RARE = 0.002
"""How seldom an honest rater may show such a habit."""
RARELY_OUT_OF_STEP = 0.01
_GUESSING = 1 / 3
"""A rater who follows the others less than this, where 1 is usual and 0 is chance, may be guessing."""
_USUAL_RATER_SD = 0.35
FEWEST_VOTES = 8


def habits(votes: Votes, order: Ints, language: Ints | None = None) -> pl.DataFrame:
    """A row for each rater code in use. `order` is 1 where A played first, −1 where B did and 0 if unknown."""
    weight_of_rater = rater_weights(votes)
    panel = _Panel(votes, weight_of_rater, expected_scores(votes, weight_of_rater[votes.rater], language))
    on_screen = panel.side_habit(np.abs(order))
    in_time = panel.side_habit(order) if (order < 0).any() else on_screen
    leaning = np.where(np.abs(panel.lean) > 1e-9, np.sign(panel.lean), 0) * np.sign(panel.score - 0.5)
    judged, tied = panel.total(leaning != 0), panel.total(panel.score == 0.5)
    usual_ties = (panel.of_others(tied) + 1) / (panel.of_others(panel.votes) + 2)
    columns = {
        "rater_code": np.arange(len(panel.votes)),
        "votes": panel.votes.astype(np.int64),
        "judged": judged.astype(np.int64),
        "agreement": _share(panel.total(leaning > 0), judged),
        "usual_agreement": (leaning > 0).sum() / max(np.count_nonzero(leaning), 1),
        **panel.out_of_step(),
        **{f"side_{name}": column for name, column in on_screen.items()},
        **{f"first_{name}": column for name, column in in_time.items()},
        "tie_share": _share(tied, panel.votes),
        "ties_habit": (tied >= ALWAYS_TIED * panel.votes) & (at_least(tied, panel.votes, usual_ties) < RARE / 10),
    }
    table = pl.DataFrame(columns).filter(pl.col("rater_code") > 0, pl.col("votes") > 0).fill_nan(None)
    return table.join(panel.favourites(), on="rater_code", how="left")


def at_least(count: Floats, trials: Floats, chance: Floats | float) -> Floats:
    """The binomial chance of `count` or more."""
    return scipy.special.bdtrc(count - 1, trials.astype(np.int64), chance)


@dataclass(frozen=True, eq=False)
class _Panel:
    """Arrays by vote, by rater code, and by cell: one rater on one system."""

    cast: Votes
    weight_of_rater: Floats
    expected: Floats

    @cached_property
    def score(self) -> Floats:
        return SCORE_OF_A[self.cast.outcome]

    @cached_property
    def lean(self) -> Floats:
        return self.expected - 0.5

    @cached_property
    def information(self) -> Floats:
        return self.expected * (1 - self.expected)

    @cached_property
    def votes(self) -> Floats:
        return sum_by(self.cast.rater, None, 0)

    @cached_property
    def noise(self) -> Floats:
        """The variance of each vote's score."""
        return dispersion(self.score, self.expected) * self.information

    @cached_property
    def cells(self) -> tuple[Ints, Ints, Ints]:
        """Each cell's rater and system, and the cell of each side of each vote."""
        size, rater = len(self.cast.systems), np.tile(self.cast.rater, 2).astype(np.int64)
        keys, cell = numbered(rater * size + np.concatenate([self.cast.a, self.cast.b]))
        return keys // size, keys % size, cell

    def total(self, values: Floats | Bools) -> Floats:
        return sum_by(self.cast.rater, values.astype(np.float64), 0)

    def of_others(self, totals: Floats) -> Floats:
        return self.weight_of_rater @ totals - self.weight_of_rater * totals

    def by_cell(self, for_a: Floats, for_b: Floats) -> Floats:
        return sum_by(self.cells[2], np.concatenate([for_a, for_b]), 0)

    def exposure(self, effect: Floats) -> Floats:
        """The variance that preferences of variance 1 add to a rater's total, if a gap moves each vote by `effect`."""
        return sum_by(self.cells[0], self.by_cell(effect, -effect) ** 2, 0)

    @cached_property
    def surplus(self) -> tuple[Floats, Floats, Floats]:
        """For each cell: the excess points, their sampling variance, and their exposure to the rater variance."""
        residual, rater = self.score - self.expected, self.cells[0]
        systems = sum_by(rater, None, 0)[rater]
        exposure = self.by_cell(self.information, self.information) ** 2 * systems / (systems - 1)
        return self.by_cell(residual, -residual), self.by_cell(self.noise, self.noise), exposure

    @cached_property
    def rater_variance(self) -> float:
        """The variance of a rater's liking for a system, by moments, leaving out the cells that stand out."""
        surplus, noise, exposure = self.surplus
        variance = _USUAL_RATER_SD**2
        for _ in range(4):
            usual = (surplus**2 < 9 * (noise + variance * exposure)) & (self.cells[0] > 0)
            weight = usual * exposure / (noise + variance * exposure) ** 2
            variance = max(
                _USUAL_RATER_SD**2, float(weight @ (surplus**2 - noise)) / (float(weight @ exposure) + 1e-12)
            )
        return variance

    def out_of_step(self) -> dict[str, Bools]:
        """From the slope of a rater's scores on the others' lean, which is 0 for a guesser and negative backwards."""
        followed, possible = self.total(self.lean * (self.score - 0.5)), self.total(self.lean**2)
        usual = (
            min(float(self.weight_of_rater @ followed) / (float(self.weight_of_rater @ possible) + 1e-12), 1.0)
            * possible
        )
        between = self.rater_variance * self.exposure(self.lean * self.information)
        error = np.sqrt(self.total(self.lean**2 * self.noise) + between)
        behind = usual - followed > normal_multiplier(1 - 2 * RARELY_OUT_OF_STEP) * error
        out = behind & (followed < _GUESSING * usual) & (self.votes >= FEWEST_VOTES)
        backwards = followed < -normal_multiplier(0.9) * np.sqrt(self.total((self.lean * (self.score - 0.5)) ** 2))
        return {"backwards": out & backwards, "at_chance": out & ~backwards}

    def side_habit(self, side: Ints) -> dict[str, Floats | Bools]:
        """How often the decisive votes went to the side that `side` names: 1 for A, −1 for B, 0 for neither."""
        sign = side * (self.score != 0.5).astype(np.float64)
        count, chosen = self.total(sign != 0), self.total(sign * (self.score - 0.5) > 0)
        # Among decisive votes the favourite wins more often than its expected score, which counts ties.
        stretch = 1 / max(float(np.mean(self.score != 0.5)), 0.2)
        expected = self.total(np.abs(sign) * (0.5 + np.clip(stretch * sign * self.lean, -0.49, 0.49)))
        # Preferences look like a side habit as far as the same systems keep to the same side.
        room = 2 * stretch * np.sqrt(self.rater_variance * self.exposure(sign)) / np.maximum(count, 1)
        # What the others share, such as a file that lists the winner first, is no habit of this rater's.
        others = self.of_others(count)
        shared = _log_odds(self.of_others(chosen), others) - _log_odds(self.of_others(expected), others)
        usual = _log_odds(expected, count) + shared
        habit = np.zeros(len(count), dtype=bool)
        for picks, lean in ((chosen, usual), (count - chosen, -usual)):
            habit |= (picks >= ONE_SIDED * count) & (at_least(picks, count, sigmoid(lean + room)) < RARE)
        return {"votes": count, "share": _share(chosen, count), "habit": habit}

    def favourites(self) -> pl.DataFrame:
        """For the raters who have one, the system that they nearly always prefer beyond what preferences explain."""
        (rater, system, _), (surplus, noise, exposure) = self.cells, self.surplus
        heard, scored = sum_by(self.cells[2], None, 0), self.by_cell(self.score, 1 - self.score)
        excess = surplus / np.sqrt(noise + self.rater_variance * exposure)
        bar = normal_multiplier(1 - 2 * RARE / float(sum_by(rater, None, 0)[rater].mean()))
        columns = {
            "rater_code": rater,
            "favourite": pl.Series(self.cast.systems).gather(system),
            "favourite_votes": heard.astype(np.int64),
            "favourite_rate": scored / heard,
            "favourite_expected": (scored - surplus) / heard,
            "excess": excess,
        }
        found = pl.DataFrame(columns).filter((excess > bar) & (scored >= FAVOURED * heard) & (heard >= FEWEST_VOTES))
        return found.sort("excess").unique("rater_code", keep="last").drop("excess")


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)


def _log_odds(part: Floats, whole: Floats) -> Floats:
    return np.log((part + 0.5) / (whole - part + 0.5))
