"""On which qualities does each system win?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.inference.ranks import status
from voicerank.analytics.pairwise.axes import GOOD, WON, Rates, adjusted_rates, observed_rate, observed_rates
from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.errors import NoData, require_choice, unknown
from voicerank.questions.answer import Answer, Part, stacked
from voicerank.questions.context import By, Context, Filters, as_list
from voicerank.questions.leading import who_leads_where
from voicerank.questions.parts import joint_notes
from voicerank.questions.preference import board_wording
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import spoken

RATES = {"adjusted": "Adjusted win rate", "raw": "Raw win rate", "good": "Good rate"}
SHOWN_AT_FIRST = 4
FEWEST_SPOKES = 3
_MEANING = (
    "The adjusted win rate is the fitted rate had every system met every other equally often. The raw win rate is "
    "against the opponents that a system met, with ties as halves. The good rate is how often it was better or both "
    "were good. Higher is always better, for noise and hallucinations too."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile(Part):
    """The boards of one part of the votes, one for each axis that was judged in it."""

    rows: Rows
    boards: dict[str, Board]

    def by_axis(self, systems: Sequence[str], rate: str) -> pl.DataFrame:
        """These systems' rates, each with the `spoke` of its axis."""
        spoke = pl.col("axis").replace_strict(list(self.boards), range(len(self.boards)), return_dtype=pl.Int64)
        shown = self.rates(rate).filter(pl.col("system").is_in(systems), pl.col("rate").is_not_null())
        return shown.with_columns(spoke=spoke).sort("spoke", maintain_order=True)

    def rates(self, rate: str) -> pl.DataFrame:
        """The columns `system axis rate low high` for one of `RATES`."""
        require_choice("rate", rate, RATES)
        if rate == "adjusted":
            return self.table.select("system", "axis", pl.col("adjusted_win_rate").alias("rate"), "low", "high")
        return self._raw if rate == "raw" else self._good

    @cached_property
    def _raw(self) -> pl.DataFrame:
        return self._listed({axis: observed_rates(self.rows.votes(axis), WON) for axis in self.boards})

    @cached_property
    def _good(self) -> pl.DataFrame:
        return self._listed({axis: observed_rates(self.rows.votes(axis), GOOD) for axis in self.boards})

    def _listed(self, found: dict[str, Rates]) -> pl.DataFrame:
        frame = pl.concat(
            pl.DataFrame({"system": self.boards[axis].systems, "axis": axis, **vars(rates)})
            for axis, rates in found.items()
        )
        in_order = self.table.select("system", "axis")
        return in_order.join(frame.fill_nan(None), ["system", "axis"], maintain_order="left")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Axes(Answer):
    parts: tuple[Profile, ...]

    @cached_property
    def systems(self) -> list[str]:
        """Every system, by its mean adjusted win rate, with those that are provisional on every axis last."""
        table = _by_system(pl.concat(profile.table for profile in self.parts))
        table = table.sort((pl.col("status") == "provisional").all().over("system"), maintain_order=True)
        return table["system"].unique(maintain_order=True).to_list()

    def rates(self, rate: str = "adjusted") -> pl.DataFrame:
        """The "adjusted", "raw" or "good" rate with its own interval: `system axis rate low high`."""
        return stacked((profile.labels, profile.rates(rate)) for profile in self.parts)

    def chart(self, systems: Sequence[str] | None = None, rate: str = "adjusted") -> charts.Chart:
        """A radar of the `rate` for these systems, by default the best four. Under three axes, a plot of intervals."""
        shown, is_alone = self._shown(systems), len(self.parts) == 1

        def plot(profile: Profile) -> charts.Chart:
            return charts.axes.radar(profile.by_axis(shown, rate), list(profile.boards), self.palette, shown, is_alone)

        if all(len(profile.boards) >= FEWEST_SPOKES for profile in self.parts):
            return self._panels(plot)
        return self.interval_chart(shown, rate)

    def interval_chart(self, systems: Sequence[str] | None = None, rate: str = "adjusted") -> charts.Chart:
        """The numbers of the radar with their intervals."""
        shown = self._shown(systems)
        return self._panels(lambda p: charts.axes.intervals(p.by_axis(shown, rate), self.palette, shown, RATES[rate]))

    def _shown(self, systems: Sequence[str] | None) -> list[str]:
        chosen = as_list(systems) or self.systems[:SHOWN_AT_FIRST]
        for name in chosen:
            if name not in self.systems:
                raise unknown("system", name, self.systems)
        return chosen


def axes(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> Axes:
    """Each system's win rate on each axis, such as expressiveness or noise.

    `adjusted_win_rate`, between `low` and `high`, is fitted as if every system had met every other equally
    often. `win_rate` is as observed, and `good_rate` is how often the system was better or both were good.
    """
    rows, axes = context.rows("votes", **filters), judged_axes(context)
    profiles = tuple(
        _profile(labels, part, boards)
        for labels, part in context.split(rows, by, ["outcome", *axes])
        if (boards := {axis: rank(votes) for axis in axes if len(votes := part.votes(axis))})
    )
    if not profiles:
        raise NoData(
            f"No vote that matches {str(rows.slice) or 'the filters'} was judged on an axis. Widen the filters."
        )
    return Axes.of(context, profiles, rows, before=[_MEANING])


def judged_axes(context: Context) -> list[str]:
    if not (axes := context.axis_names()):
        raise NoData(
            "These votes were not judged on any axis. Import votes with a column for each axis, such as "
            "expressiveness or noise, that holds a, b, both_good or both_bad."
        )
    return axes


def _axis_table(axis: str, board: Board) -> pl.DataFrame:
    adjusted = adjusted_rates(board)
    columns = {
        "system": board.systems,
        "axis": axis,
        "adjusted_win_rate": adjusted.rate,
        "low": adjusted.low,
        "high": adjusted.high,
        "win_rate": board.win_rate,
        "good_rate": observed_rate(board.tally, GOOD),
        "votes": board.votes,
        "group": board.group,
        "status": status(board.provisional),
    }
    return pl.DataFrame(columns).fill_nan(None)


def _by_system(table: pl.DataFrame) -> pl.DataFrame:
    mean = pl.col("adjusted_win_rate").mean().over("system").round(9)
    return table.sort(mean, "system", descending=[True, False], maintain_order=True)


def _profile(labels: dict[str, str], rows: Rows, boards: dict[str, Board]) -> Profile:
    table = _by_system(pl.concat(_axis_table(axis, board) for axis, board in boards.items()))
    leaders = [(spoken(axis), board_wording.sole_leader(board)) for axis, board in boards.items()]
    said = who_leads_where(leaders, "axis", preposition="on", most_named=6, opens=False)
    notes = joint_notes([({"axis": spoken(axis)}, board_wording.notes(board)) for axis, board in boards.items()])
    return Profile(labels, table, said + board_wording.reservation(boards.values()), notes, rows=rows, boards=boards)
