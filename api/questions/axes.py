"""On which qualities does each system win?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.axes import GOOD, WON, Rates, adjusted_rates, observed_rate, observed_rates
from voicerank.analytics.leaderboard import Board, rank
from voicerank.analytics.ranks import status
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, require_choice, unknown
from voicerank.questions import board_wording
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.parts import by_leader, joint_headline, joint_notes, setting_of
from voicerank.warehouse.rows import Rows
from voicerank.wording import listed, spoken

if TYPE_CHECKING:
    from voicerank.answer import Chart

RATES = {"adjusted": "Adjusted win rate", "raw": "Raw win rate", "good": "Good rate"}
SHOWN_AT_FIRST = 4
_MEANING = (
    "The adjusted win rate is the fitted rate had every system met every other equally often. The raw win rate is "
    "against the opponents that a system met, with ties as halves. The good rate is how often it was better or both "
    "were good. Higher is always better, for noise and hallucinations too."
)


@dataclass(frozen=True, eq=False)
class Profile:
    """The boards of one part of the votes, one for each axis that was judged in it."""

    labels: dict[str, str]
    rows: Rows
    boards: dict[str, Board]

    @cached_property
    def table(self) -> pl.DataFrame:
        return _by_system(pl.concat(_axis_table(axis, board) for axis, board in self.boards.items()))

    @property
    def headline(self) -> str:
        return _headline(self)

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
    profiles: tuple[Profile, ...]
    palette: tuple[str, ...]

    @cached_property
    def systems(self) -> list[str]:
        """Every system, by its mean adjusted win rate, with those that are provisional on every axis last."""
        table = _by_system(pl.concat(profile.table for profile in self.profiles))
        table = table.sort((pl.col("status") == "provisional").all().over("system"), maintain_order=True)
        return table["system"].unique(maintain_order=True).to_list()

    def rates(self, rate: str = "adjusted") -> pl.DataFrame:
        """The "adjusted", "raw" or "good" rate with its own interval: `system axis rate low high`."""
        return stacked((profile.labels, profile.rates(rate)) for profile in self.profiles)

    def chart(self, systems: Sequence[str] | None = None, rate: str = "adjusted") -> Chart:
        """A radar of the `rate` for these systems, by default the best four. Under three axes, a plot of intervals."""
        from voicerank.charts.axes import radars

        return radars(self, self._shown(systems), rate)

    def interval_chart(self, systems: Sequence[str] | None = None, rate: str = "adjusted") -> Chart:
        """The numbers of the radar with their intervals."""
        from voicerank.charts.axes import intervals

        return intervals(self, self._shown(systems), rate)

    def _shown(self, systems: Sequence[str] | None) -> list[str]:
        chosen = [systems] if isinstance(systems, str) else list(systems or self.systems[:SHOWN_AT_FIRST])
        for name in chosen:
            if name not in self.systems:
                raise unknown("system", name, self.systems)
        return chosen


class AxisQuestions(StudyBase):
    def axes(self, *, by: By = None, **filters: Unpack[Filters]) -> Axes:
        """Each system's win rate on each axis, such as expressiveness or noise.

        `adjusted_win_rate`, between `low` and `high`, is fitted as if every system had met every other equally
        often. `win_rate` is as observed, and `good_rate` is how often the system was better or both were good.
        """
        rows, axes = self._rows("votes", **filters), self._judged_axes()
        profiles = tuple(
            Profile(labels, part, boards)
            for labels, part in self._vote_parts(rows, by, ["outcome", *axes])
            if (boards := {axis: rank(votes) for axis in axes if len(votes := part.votes(axis))})
        )
        if not profiles:
            raise no_axes_in(rows)
        return Axes(
            table=stacked((profile.labels, profile.table) for profile in profiles),
            headline=joint_headline([profile.headline for profile in profiles]),
            notes=(_MEANING, *joint_notes([(profile.labels, _notes(profile)) for profile in profiles])),
            rows=rows,
            profiles=profiles,
            palette=tuple(self.system_names()),
        )

    def _judged_axes(self) -> list[str]:
        if not (axes := self.axis_names()):
            raise NoData(
                "These votes were not judged on any axis. Import votes with a column for each axis, such as "
                "expressiveness or noise, that holds a, b, both_good or both_bad."
            )
        return axes


def no_axes_in(rows: Rows) -> NoData:
    return NoData(f"No vote that matches {str(rows.slice) or 'the filters'} was judged on an axis. Widen the filters.")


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


def _headline(profile: Profile) -> str:
    led, undecided = by_leader(
        (spoken(axis), board_wording.sole_leader(board)) for axis, board in profile.boards.items()
    )

    def places(axes: list[str], all_of_them: str) -> str:
        return all_of_them if len(axes) == len(profile.boards) > 1 else listed(axes, most=6)

    setting = setting_of(profile.rows)
    unconnected = led.pop(board_wording.UNCONNECTED, [])
    clauses = [f"{who} leads on {places(axes, 'every axis')}" for who, axes in led.items()]
    if undecided:
        clauses.append(
            f"{'no' if clauses or setting else 'No'} system clearly leads on {places(undecided, 'any axis')}"
        )
    if unconnected:
        opening = "the" if clauses or setting else "The"
        clauses.append(f"{opening} votes do not connect all the systems on {places(unconnected, 'any axis')}")
    return f"{setting}{'; '.join(clauses)}.{board_wording.reservation(profile.boards.values())}"


def _notes(profile: Profile) -> tuple[str, ...]:
    return joint_notes([({"axis": spoken(axis)}, board_wording.notes(board)) for axis, board in profile.boards.items()])
