"""Which sections a report has. One without data is left out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from voicerank import report_sections as make
from voicerank.errors import NoData
from voicerank.questions.parts import TESTS_APART
from voicerank.questions.shortlist import Shortlist
from voicerank.questions.shortlist_wording import Limits
from voicerank.report_sections import Section
from voicerank.warehouse.slices import Slice, TestGroup
from voicerank.wording import spoken

if TYPE_CHECKING:
    from voicerank.study import Study


def sections_of(study: Study, where: Slice, limits: Limits, grid: str | None) -> tuple[Section, ...]:
    """Data that the filters cannot apply to is left out too, rather than shown for a wider slice."""
    sections: list[Section] = []
    missing = NoData("There is nothing to report. Widen the filters, or add data with: voicerank import FILE")
    try:
        sections += _from_each_arena(study, where, limits, grid)
    except NoData as error:
        if limits.phrases or grid:
            raise
        missing = error if study.has("votes") else missing
    has_votes = bool(sections)
    with suppress(NoData):
        prices = study.prices(where=where)
        # A shortlist gives the prices already, so with one this section is there for the working.
        if not has_votes or (prices.table["price_unit"] != "1m_characters").any():
            sections.append(make.prices_section(prices))
    with suppress(NoData):
        sections += [] if has_votes else [make.speed_section(study.throughput(where=where))]
    scores = []
    with suppress(NoData):
        scores.append(make.mos_section(study.mos(where=where)))
    with suppress(NoData):
        scores.append(make.pronunciation_section(study.pronunciation(where=where)))
    if not sections + scores:
        raise missing
    return tuple(sections + scores if has_votes else scores + sections)


def _from_each_arena(study: Study, where: Slice, limits: Limits, grid: str | None) -> Iterator[Section]:
    """Arenas, kinds of judge and tests that disagree are never pooled, so each gets sections of its own."""
    for standing in study.leaderboard(where=where).standings:
        named = ", ".join(
            value.spoken if isinstance(value, TestGroup) else f"{spoken(field)}: {value}"
            for field, value in standing.labels.items()
        )
        sections = _from_votes(study, where.within(standing.labels), limits, grid)
        # With limits, the report is about the choice, so that comes first.
        for section in sorted(sections, key=lambda s: not (limits.phrases and isinstance(s.answer, Shortlist))):
            yield replace(section, title=f"{section.title} ({named})") if named else section


def _from_votes(study: Study, where: Slice, limits: Limits, grid: str | None) -> Iterator[Section]:
    board = study.leaderboard(where=where)
    yield make.board_section(replace(board, notes=(TESTS_APART, *board.notes)) if where.tests else board)
    if grid or study.has("votes", "language"):
        boards = study.leaderboard(where=where, by=grid or "language")
        if grid or len(boards.standings) > 1:
            yield make.grid_section(boards, grid or "language")
    with suppress(NoData):
        yield from make.axes_sections(study.axes(where=where))
    with suppress(NoData):
        shortlist = study.shortlist(where=where, **vars(limits))
        if limits.phrases or shortlist.knows("price_per_million") or shortlist.knows("chars_per_second"):
            yield make.shortlist_section(shortlist)
