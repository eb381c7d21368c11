"""On which axes, and in which slices, is one system behind another?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

import polars as pl

from voicerank import defaults
from voicerank.analytics.pairwise.comparison import BETTER, WORSE, Gap, gap_between
from voicerank.analytics.pairwise.leaderboard import rank
from voicerank.analytics.pairwise.votes import Votes
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Part, stacked
from voicerank.questions.context import By, Context, Filters, as_list
from voicerank.questions.parts import name_of, setting_of
from voicerank.questions.preference import board_wording
from voicerank.questions.preference.compare import GAP_COLUMNS, Gaps, Request, gap_row, request_for
from voicerank.warehouse.queries.rows import MOST_PARTS, Subset
from voicerank.warehouse.queries.votes import rows_by_value
from voicerank.wording import counted, listed, plural, spoken, titled

USUAL_SLICES = ("language", "domain", "input_type", "accent", "voice_gender")

_Found = tuple[dict[str, str], dict[str, str], Gap]
"""The labels of a part, those of an axis or a slice in it, and the gap there."""


def compare_axes(
    context: Context, a: str, b: str, *, by: By = None, margin: float = defaults.MARGIN, **filters: Unpack[Filters]
) -> Gaps:
    """The gap between `a` and `b` on each axis, with intervals that allow for the number of axes."""
    axes = context.axis_names()
    on_axes = partial(_on_axes, axes)
    return replace(request_for(context, a, b, by, margin, None, filters), details=on_axes).answer(
        on_axes, ["outcome", *axes]
    )


def compare_slices(
    context: Context,
    a: str,
    b: str,
    *,
    fields: str | Sequence[str] | None = None,
    by: By = None,
    margin: float = defaults.MARGIN,
    **filters: Unpack[Filters],
) -> Gaps:
    """The gap between `a` and `b` in each slice, lowest first. Where the verdict is `worse`, `a` regresses.

    Each value of each of the `fields` is a slice: by default language, domain, input type, accent and voice
    gender. The intervals allow for the number of slices, so that chance alone lists a regression in few studies.
    """
    request = request_for(context, a, b, by, margin, None, filters)
    chosen = as_list(fields) or [f for f in USUAL_SLICES if f in context.fields()]
    stored = [context.field(request.rows, name) for name in chosen]
    if not stored:
        raise NoData("These votes have no language, domain, input type or accent. Name one with `fields`.")
    in_slices = partial(_in_slices, list(dict.fromkeys(stored)))
    # Slices that are tests are apart already.
    return replace(request, details=in_slices).answer(in_slices, [] if stored == ["test"] else ["outcome"])


def _on_axes(axes: Sequence[str], request: Request, parts: list[Subset]) -> Gaps:
    found = [
        (labels, {"axis": axis}, gap)
        for labels, part in parts
        for axis in axes
        if (gap := _gap(part.votes(axis), request.pair))
    ]
    names = [name_of({**labels, "#": spoken(own["axis"])}) for labels, own, _ in found]
    return _answer(found, names, request, "on", "axis")


def _in_slices(fields: Sequence[str], request: Request, parts: list[Subset]) -> Gaps:
    found: list[_Found] = []
    for labels, part in parts:
        votes = part.votes().without_absent_systems()
        for column in part.select(*fields):
            if (values := column.n_unique()) > MOST_PARTS:
                raise VoicerankError(f"{column.name} has over {MOST_PARTS:,} values: too many to answer for.")
            for value, places in rows_by_value(column).items() if values > 1 or "test" in labels else ():
                if gap := _gap(votes.take(places), request.pair):
                    found.append((labels, {"field": column.name, "value": str(value)}, gap))
    found.sort(key=lambda entry: (entry[2].among(len(found)).verdict(request.margin) != WORSE, entry[2].points))
    names = [name_of({**labels, "#": _slice_name(**own)}) for labels, own, _ in found]
    return _answer(found, names, request, "in", "slice")


def _gap(votes: Votes, pair: tuple[str, str]) -> Gap | None:
    votes = votes.without_absent_systems()
    return gap_between(rank(votes), *pair) if set(pair) <= set(votes.systems) else None


def _slice_name(field: str, value: str) -> str:
    return value if field == "language" else f"{value} ({spoken(field)})"


def _answer(found: Sequence[_Found], names: Sequence[str], request: Request, preposition: str, noun: str) -> Gaps:
    rows, pair, margin = request.rows, request.pair, request.margin
    if not found:
        raise NoData(f"There is no {noun} here {preposition} which votes connect {pair[0]} and {pair[1]}.")
    parts = [
        Part(labels, stacked([(own, pl.DataFrame([gap_row(gap.among(len(found)), margin)], schema=GAP_COLUMNS))]))
        for labels, own, gap in found
    ]
    behind, ahead = (
        [
            name
            for name, verdict in zip(names, (part.table["verdict"].item() for part in parts), strict=True)
            if verdict == wanted
        ]
        for wanted in (WORSE, BETTER)
    )
    total = counted(len(found), noun)
    lead = f"{preposition} {listed(ahead) if len(ahead) <= 3 else f'{len(ahead):,} of {total}'}"
    if behind:
        said = f"is clearly behind {pair[1]} {preposition} {listed(behind)}" + (f", and ahead {lead}" if ahead else "")
    elif ahead:
        said = f"is clearly ahead of {pair[1]} {lead}, and clearly behind {preposition} none"
    else:
        said = f"is neither clearly behind {pair[1]} nor ahead {preposition} any {noun}, out of {len(found):,}"
    return Gaps.of(
        request.context,
        parts,
        headline=f"{setting_of(rows)}{pair[0]} {said}.",
        after=(
            board_wording.allowance(max((gap.board for *_, gap in found), key=lambda b: b.votes.sum()).uncertainty),
            f"They are widened for looking at {total}, so that all of them hold together 95% of the time. "
            f"{titled(plural(noun))} {preposition} which votes do not connect the two are left out.",
        ),
        rows=rows,
        systems=pair,
        margin=margin,
        row_names=tuple(names),
        gated=request.gate,
    )
