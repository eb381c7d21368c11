"""Which system do listeners prefer?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.arrays import DEFAULT_SEED
from voicerank.analytics.leaderboard import Board, Settings, rank
from voicerank.analytics.models import DEFAULT_MODEL
from voicerank.analytics.votes import Votes
from voicerank.answer import Answer, stacked
from voicerank.errors import VoicerankError, unknown
from voicerank.questions import board_wording
from voicerank.questions.base import By, Filters, StudyBase, fields_of, nothing_in
from voicerank.questions.parts import joint_notes, leaders_by_part, name_of, pooling_notes
from voicerank.questions.pooling import votes_of_frames
from voicerank.questions.vote_fields import language_codes
from voicerank.warehouse import labels
from voicerank.warehouse.rows import Rows

if TYPE_CHECKING:
    from voicerank.answer import Chart


@dataclass(frozen=True, eq=False)
class Standing:
    """One fitted board among those of an answer."""

    labels: dict[str, str]
    """The values that set it apart from the others, such as {"language": "Tamil"}."""
    board: Board
    table: pl.DataFrame
    headline: str
    notes: tuple[str, ...]

    @property
    def name(self) -> str:
        return name_of(self.labels)

    @property
    def leaders(self) -> list[str]:
        return board_wording.leaders(self.board)

    @cached_property
    def detailed(self) -> pl.DataFrame:
        """The table with each system's `tier`, and its `ranks` as text such as "2–3"."""
        return self.table.with_columns(tier=self.board.tier[self.board.order], ranks=board_wording.RANKS)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Leaderboard(Answer):
    standings: tuple[Standing, ...]
    palette: tuple[str, ...]
    """All of the study's systems, in the order that fixes their colours."""

    @cached_property
    def systems(self) -> list[str]:
        """Every system on any of the boards, by its mean rating."""
        means = pl.concat(s.table for s in self.standings).group_by("system").agg(pl.col("rating").mean())
        return means.sort("rating", "system", descending=[True, False])["system"].to_list()

    def chart(self) -> Chart:
        """Each rating with its interval."""
        from voicerank.charts.boards import interval_charts

        return interval_charts(self)

    def shift_chart(self) -> Chart:
        """How the order changes from one board to the next."""
        from voicerank.charts.boards import rank_shifts

        return rank_shifts(self)


class LeaderboardQuestions(StudyBase):
    def leaderboard(
        self,
        *,
        by: By = None,
        interval: str = "auto",
        resamples: int | None = None,
        anchor: str | None = None,
        min_votes: int = 30,
        model: str = DEFAULT_MODEL,
        weights: str = "none",
        axis: str | None = None,
        voices: bool = False,
        query: str | None = None,
        pool_tests: bool = False,
        seed: int = DEFAULT_SEED,
        **filters: Unpack[Filters],
    ) -> Leaderboard:
        """Bradley-Terry ratings with 95% intervals and rank ranges.

        `interval` is "auto" (allows for raters and sentences), "rater", "sentence", or "vote": the ordinary
        bootstrap, with `resamples` refits. `anchor` makes one system read 1000. `axis` ranks on one axis,
        `voices` ranks each system's voices, and `query` ranks the votes that a SQL query returns.

        `model` may also be "davidson", which models ties, or "thurstone". `weights` may be "pair" or "language",
        to give each pair of systems or each language the same say. Listening tests that disagree beyond chance get
        boards of their own, unless `pool_tests` is set.
        """
        settings = Settings(interval, resamples, min_votes, seed, model, weights)
        if weights == "language" and (voices or query is not None):
            raise VoicerankError("--weights language does not apply to --voices or --query.")
        if query is not None:
            if any(filters.values()) or axis or voices:
                raise VoicerankError("A query chooses its own votes: put the filters and the axis in its SQL.")
            rows, where = None, {}
            boards = [(named, rank(votes, settings)) for named, votes in self._votes_of_query(query, by, pool_tests)]
        else:
            rows, outcome = self._rows("votes", **filters), self._outcome_field(axis)
            where = rows.slice.labels
            if weights == "language" and "language" not in rows.fields:
                raise VoicerankError("--weights language does not apply: these votes name no language.")
            parts = self._parts(rows, by) if pool_tests else self._vote_parts(rows, by, [outcome])
            found = ((named, _board(part, outcome, voices, settings)) for named, part in parts)
            boards = [(named, board) for named, board in found if board is not None]
        if rows is not None and not boards:
            raise nothing_in(rows)
        if interval in ("rater", "sentence") and not any(board.uncertainty.named[interval] for _, board in boards):
            raise VoicerankError(f"--interval {interval} does not apply: these votes name no {interval}.")
        if anchor is not None:
            anchor = self._anchor(anchor, {name for _, board in boards for name in board.systems})
        standings = tuple(_standing(named, board, anchor, where) for named, board in boards)
        return Leaderboard(
            table=stacked((standing.labels, standing.table) for standing in standings),
            headline=_headline(standings),
            notes=joint_notes([(standing.labels, standing.notes) for standing in standings]),
            rows=rows,
            is_simulated=self.simulated,
            standings=standings,
            palette=tuple(self.system_names()),
        )

    def _outcome_field(self, axis: str | None) -> str:
        if axis is None:
            return "outcome"
        if labels.snake_case(axis) not in self.axis_names():
            raise unknown("axis", axis, self.axis_names())
        return labels.snake_case(axis)

    def _anchor(self, name: str, ranked: set[str]) -> str:
        found = labels.find(name, ranked) or self._system(name)
        if found not in ranked:
            raise VoicerankError(f"{found} has no votes in this slice, so it cannot be the anchor.")
        return found

    def _votes_of_query(self, query: str, by: By, pool_tests: bool) -> Iterator[tuple[dict[str, str], Votes]]:
        from voicerank.warehouse.query_votes import votes_of_query

        self._require_owner()
        return votes_of_frames(list(votes_of_query(self._workspace, query, fields_of(by))), pool_tests)


def _board(rows: Rows, outcome: str, voices: bool, settings: Settings) -> Board | None:
    votes = rows.voices(outcome) if voices else rows.votes(outcome)
    language = language_codes(rows, outcome) if settings.weights == "language" else None
    return rank(votes, settings, language) if len(votes) else None


def _standing(named: dict[str, str], board: Board, anchor: str | None, where: dict[str, tuple[str, ...]]) -> Standing:
    notes = board_wording.notes(board)
    if anchor in board.systems:
        notes.append(f"{anchor} is fixed at 1000, and the intervals in its group are those of the gap to it.")
    elif anchor is not None:
        notes.append(f"{anchor} has no votes here, so these ratings are centred on 1000 instead.")
    setting = board_wording.setting_of(where | {field: (value,) for field, value in named.items()})
    table = board.table(anchor if anchor in board.systems else None)
    return Standing(named, board, table, board_wording.headline(board, setting), tuple(notes))


def _headline(standings: Sequence[Standing]) -> str:
    if len(standings) == 1:
        return standings[0].headline
    if len(standings) == 2 and pooling_notes(each.labels for each in standings):
        return " ".join(each.headline for each in standings)
    leaders = [(each.labels, board_wording.sole_leader(each.board)) for each in standings]
    return leaders_by_part(leaders, "leads") + board_wording.reservation(each.board for each in standings)
