"""Which system do listeners prefer?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.pairwise.leaderboard import Board, Settings, rank
from voicerank.errors import VoicerankError
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters, as_list
from voicerank.questions.leading import who_leads_where
from voicerank.questions.parts import name_of, noun_of, pooling_notes
from voicerank.questions.preference import board_wording
from voicerank.warehouse import labels
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.warehouse.queries.votes import language_codes


@dataclass(frozen=True, eq=False, kw_only=True)
class Standing(Part):
    """One fitted board among those of an answer."""

    board: Board

    @property
    def leaders(self) -> list[str]:
        return board_wording.leaders(self.board)

    def groups(self) -> list[tuple[str, pl.DataFrame]]:
        """The title and the rows of each connected group, since nothing compares across them."""
        if self.board.group.max() == 1:
            return [(self.name, self.table)]
        groups = self.table.partition_by("group")
        return [(name_of(self.labels | {"#": f"Group {table['group'][0]}"}), table) for table in groups]

    @cached_property
    def detailed(self) -> pl.DataFrame:
        """The table with each system's `tier`, and its `ranks` as text such as "2–3"."""
        return self.table.with_columns(tier=self.board.tier[self.board.order], ranks=board_wording.RANKS)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Leaderboard(Answer):
    parts: tuple[Standing, ...]

    @cached_property
    def systems(self) -> list[str]:
        """Every system on any of the boards, by its mean rating."""
        means = pl.concat(s.table for s in self.parts).group_by("system").agg(pl.col("rating").mean())
        return means.sort("rating", "system", descending=[True, False])["system"].to_list()

    def chart(self) -> charts.Chart:
        """Each rating with its interval."""
        title = "Rating, with its 95% interval"
        plots = [
            (name, charts.intervals.interval_plot(table, "rating", title, palette=self.palette))
            for part in self.parts
            for name, table in part.groups()
        ]
        return charts.style.panels(plots, self.simulated)

    def shift_chart(self) -> charts.Chart:
        """How the order changes from one board to the next."""
        boards = [(part.name, part.detailed.filter(group=1)) for part in self.parts]
        return self._labelled(charts.boards.rank_shifts(boards, self.palette, self.systems))


def leaderboard(
    context: Context,
    *,
    by: By = None,
    interval: str = defaults.INTERVAL,
    resamples: int | None = None,
    anchor: str | None = None,
    min_votes: int = defaults.MIN_VOTES,
    model: str = defaults.MODEL,
    weights: str = defaults.WEIGHTS,
    axis: str | None = None,
    voices: bool = False,
    query: str | None = None,
    pool_tests: bool = False,
    seed: int = defaults.SEED,
    **filters: Unpack[Filters],
) -> Leaderboard:
    """Bradley-Terry ratings with 95% intervals and rank ranges.

    `interval` is "auto" (allows for raters and sentences), "rater", "sentence", or "vote": the ordinary
    bootstrap, with `resamples` refits. `anchor` makes one system read 1000. `axis` ranks on one axis,
    `voices` ranks each system's voices, and `query` ranks the votes that a SQL query returns.

    `model` may also be "davidson", which models ties, or "thurstone". `weights` may be "pair" or "language",
    to give each pair of systems or each language the same weight. Listening tests that disagree beyond chance get
    boards of their own, unless `pool_tests` is set.
    """
    settings = Settings(interval, resamples, min_votes, seed, model, weights)
    if weights == "language" and voices:
        raise VoicerankError('`weights="language"` does not apply to `voices`.')
    if query is None:
        rows = context.rows("votes", **filters)
    elif any(filters.values()) or axis or voices:
        raise VoicerankError("A query chooses its own votes: put the filters and the axis in its SQL.")
    else:
        from voicerank.warehouse.queries.query_votes import votes_of_query

        context.require_owner()
        rows = votes_of_query(context.workspace, query, as_list(by))
    if weights == "language" and "language" not in rows.fields:
        raise VoicerankError('`weights="language"` does not apply: these votes name no language.')
    outcome = context.outcome(axis)
    subsets = context.split(rows, by, [] if pool_tests else [outcome])
    boards = [(named, board) for named, part in subsets if (board := _board(part, outcome, voices, settings))]
    if not boards:
        raise nothing_in(rows)
    if interval in ("rater", "sentence") and not any(board.uncertainty.named[interval] for _, board in boards):
        raise VoicerankError(f'`interval="{interval}"` does not apply: these votes name no {interval}.')
    if anchor is not None:
        anchor = _anchor(context, anchor, {name for _, board in boards for name in board.systems})
    parts = [_standing(named, board, anchor) for named, board in boards]
    return Leaderboard.of(context, parts, rows if query is None else None, headline=_summary(parts))


def _anchor(context: Context, name: str, ranked: set[str]) -> str:
    found = labels.find(name, ranked) or context.system(name)
    if found not in ranked:
        raise VoicerankError(f"{found} has no votes in this slice, so it cannot be the anchor.")
    return found


def _board(rows: Rows, outcome: str, voices: bool, settings: Settings) -> Board | None:
    votes = rows.voices(outcome) if voices else rows.votes(outcome)
    language = language_codes(rows, outcome) if settings.weights == "language" else None
    return rank(votes, settings, language) if len(votes) else None


def _standing(named: dict[str, str], board: Board, anchor: str | None) -> Standing:
    notes = board_wording.notes(board)
    if anchor in board.systems:
        notes.append(f"{anchor} is fixed at 1000, and the intervals in its group are those of the gap to it.")
    elif anchor is not None:
        notes.append(f"{anchor} has no votes here, so these ratings are centred on 1000 instead.")
    table = board.table(anchor if anchor in board.systems else None)
    return Standing(named, table, board_wording.headline(board), notes, board=board)


def _summary(parts: Sequence[Standing]) -> str | None:
    """None where each board's own headline says more: for one board, or for two sets of tests."""
    if len(parts) == 1 or (len(parts) == 2 and pooling_notes(part.labels for part in parts)):
        return None
    leaders = [(part.name, board_wording.sole_leader(part.board)) for part in parts]
    said = who_leads_where(leaders, noun_of(parts[0].labels, "board"))
    return said + board_wording.reservation(part.board for part in parts)
