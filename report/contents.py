"""Which sections a report has. One without data is left out."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from voicerank.errors import NoData
from voicerank.questions.choosing.prices import prices
from voicerank.questions.choosing.shortlist import Shortlist, shortlist
from voicerank.questions.choosing.speed import throughput
from voicerank.questions.choosing.wording import Limits
from voicerank.questions.context import Context
from voicerank.questions.parts import TESTS_APART
from voicerank.questions.preference.axes import axes
from voicerank.questions.preference.leaderboard import leaderboard
from voicerank.questions.ratings.mos import mos
from voicerank.questions.ratings.pronunciation import pronunciation
from voicerank.report import sections as make
from voicerank.report.sections import Section
from voicerank.warehouse.queries.slices import Slice, TestGroup
from voicerank.wording import spoken


def sections_of(context: Context, where: Slice, limits: Limits, grid: str | None) -> tuple[Section, ...]:
    """Data that the filters cannot apply to is left out too, rather than shown for a wider slice."""
    sections: list[Section] = []
    missing = NoData("There is nothing to report. Widen the filters, or add data with: voicerank import FILE")
    try:
        sections += _from_each_arena(context, where, limits, grid)
    except NoData as error:
        if limits.phrases or grid:
            raise
        missing = error if context.has("votes") else missing
    has_votes = bool(sections)
    with suppress(NoData):
        priced = prices(context, where=where)
        # A shortlist gives the prices already, so with one this section is there for the working.
        if not has_votes or (priced.table["price_unit"] != "1m_characters").any():
            sections.append(make.prices_section(priced))
    with suppress(NoData):
        sections += [] if has_votes else [make.speed_section(throughput(context, where=where))]
    scores = []
    with suppress(NoData):
        scores.append(make.mos_section(mos(context, where=where)))
    with suppress(NoData):
        scores.append(make.pronunciation_section(pronunciation(context, where=where)))
    if not sections + scores:
        raise missing
    return tuple(sections + scores if has_votes else scores + sections)


def _from_each_arena(context: Context, where: Slice, limits: Limits, grid: str | None) -> Iterator[Section]:
    """Arenas, kinds of judge and tests that disagree are never pooled, so each gets sections of its own."""
    for standing in leaderboard(context, where=where).parts:
        named = ", ".join(
            value.spoken if isinstance(value, TestGroup) else f"{spoken(field)}: {value}"
            for field, value in standing.labels.items()
        )
        sections = _from_votes(context, where.within(standing.labels), limits, grid)
        # With limits, the report is about the choice, so that comes first.
        for section in sorted(sections, key=lambda s: not (limits.phrases and isinstance(s.answer, Shortlist))):
            yield replace(section, title=f"{section.title} ({named})") if named else section


def _from_votes(context: Context, where: Slice, limits: Limits, grid: str | None) -> Iterator[Section]:
    board = leaderboard(context, where=where)
    yield make.board_section(replace(board, notes=(TESTS_APART, *board.notes)) if where.tests else board)
    if grid or context.has("votes", "language"):
        boards = leaderboard(context, where=where, by=grid or "language")
        if grid or len(boards.parts) > 1:
            yield make.grid_section(boards, grid or "language")
    with suppress(NoData):
        yield from make.axes_sections(axes(context, where=where))
    with suppress(NoData):
        offers = shortlist(context, where=where, **vars(limits))
        if limits.phrases or offers.knows("price_per_million") or offers.knows("chars_per_second"):
            yield make.shortlist_section(offers)
