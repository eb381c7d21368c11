"""What would leaving out these raters change, and who has been left out?"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.analytics.pairwise.robustness import Shift, placed, shift
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.warehouse import exclusions
from voicerank.warehouse.queries.overview import rater_exclusions
from voicerank.warehouse.queries.slices import MISSING
from voicerank.wording import counted, listed

Rater = str | tuple[str, str | None]
"""An id, or an id and its test."""
_NO_BOARD = "They have no votes here, so no leaderboard changes."


class ExcludedRaters(Answer):
    def active(self, test: str | None = None) -> list[tuple[str, str | None]]:
        """Each rater who is excluded now, with their test."""
        now = self.table.filter(pl.col("restored_at").is_null()).select("rater", "test").rows()
        return [(rater, held) for rater, held in now if test in (None, held or MISSING)]


def exclusion_preview(
    context: Context,
    raters: str | Sequence[Rater],
    *,
    test: str | None = None,
    by: By = None,
    **filters: Unpack[Filters],
) -> Answer:
    """The board before and after leaving out these raters. Nothing is changed: `exclude_raters` does that.

    A rater may also be given as (id, test). An id without a `test` means the rater who answered outside any
    test, or else the only one with that id.
    """
    context.require_owner()
    codes = exclusions.find_raters(context.snapshot(), _with_tests(raters, test))
    if not context.has("votes"):
        return Answer(table=pl.DataFrame(), headline=_NO_BOARD)
    rows = context.rows("votes", **filters)
    parts = []
    for labels, part in context.split(rows, by):
        votes = part.votes()
        # A board on which they cast no vote has nothing to show, unless it is the only one.
        if (kept := ~np.isin(votes.rater, codes)).all() and (labels or not len(votes)):
            continue
        before, after = rank(votes), rank(votes.take(kept)) if kept.any() else None
        effect = describe(shift(before, after)) if after else "no vote is left"
        said = f"without {counted(int((~kept).sum()), 'vote')}, {effect}."
        parts.append(Part(labels, _side_by_side(before, after), said))
    return Answer.of(context, parts, rows) if parts else Answer(table=pl.DataFrame(), headline=_NO_BOARD)


def exclude_raters(context: Context, raters: str | Sequence[Rater], *, test: str | None = None, note: str = "") -> None:
    """Leave these raters' answers out of every result, until `restore_raters`. The act is recorded."""
    context.require_owner()
    _change_raters(context, _with_tests(raters, test), partial(exclusions.exclude, note=note))


def restore_raters(context: Context, raters: str | Sequence[Rater], *, test: str | None = None) -> None:
    """Count excluded raters again. A rater who is not excluded is an error."""
    context.require_owner()
    _change_raters(context, _with_tests(raters, test), exclusions.restore, excluded=True)


def excluded_raters(context: Context) -> ExcludedRaters:
    """Every exclusion of a rater, the latest first. One that was taken back has `restored_at`."""
    context.require_owner()
    table = rater_exclusions(context.snapshot())
    active = table["restored_at"].null_count()
    headline = f"{counted(active, 'rater')} {'is' if active == 1 else 'are'}" if active else "No rater is"
    return ExcludedRaters(table=table, headline=f"{headline} excluded.", is_simulated=context.simulated)


def _change_raters(
    context: Context,
    raters: list[tuple[str, str | None]],
    change: Callable[[Any, list[int]], None],
    excluded: bool = False,
) -> None:
    context.snapshot()  # A listener who has only just voted is known once the journal is folded in.
    if raters:
        with context.workspace.writing() as connection:
            change(connection, exclusions.find_raters(context.workspace.snapshot(), raters, excluded))


def _with_tests(raters: str | Sequence[Rater], test: str | None) -> list[tuple[str, str | None]]:
    given = [raters] if isinstance(raters, str) else raters
    return [(rater, test) if isinstance(rater, str) else rater for rater in given]


def describe(found: Shift) -> str:
    """What happens to the order, as a clause."""
    if found.overturned:
        said = listed((f"{below} overtakes {above}" for above, below in found.overturned), 3)
    elif found.swapped:
        said = close_swaps(found.swapped)
    else:
        said = "the order stays the same"
    if found.unsettled:
        said += f", and {counted(found.unsettled, 'gap')} {'is' if found.unsettled == 1 else 'are'} no longer clear"
    if found.lost:
        said = f"no vote is left for {listed(found.lost)}; among the rest, {said}"
    return said if found.largest_change is None else f"{said}; the largest move is {found.largest_change:.1f} points"


def close_swaps(pairs: Sequence[tuple[str, str]]) -> str:
    if len(pairs) == 1:
        return f"only {' and '.join(pairs[0])}, which are too close to call, change places"
    return f"only systems that are too close to call change places, in {len(pairs):,} pairs"


def _side_by_side(before: Board, after: Board | None) -> pl.DataFrame:
    columns = ("system", "rating", "place", "votes")
    later = placed(after).select(columns) if after else placed(before).select(columns).clear()
    return (
        placed(before)
        .join(later, on="system", how="left", suffix="_after", maintain_order="left")
        .select(
            *("system", "rating", "rating_after"),
            (pl.col("rating_after") - pl.col("rating")).alias("change"),
            *("place", "place_after"),
            (pl.col("votes") - pl.col("votes_after").fill_null(0)).alias("votes_removed"),
        )
    )
