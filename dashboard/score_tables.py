"""The tables and charts of the pages on scores and pronunciation."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from voicerank.answer import stacked
from voicerank.dashboard import ui
from voicerank.questions.board_wording import RANKS
from voicerank.questions.score_boards import Sectioned
from voicerank.wording import titled

_MOST_CHARTS = 3


def sections_table(answer: Sectioned, columns: Mapping[str, Any], format: str | None = None) -> None:
    """All sections in one table. `columns` may name `interval` and `ranks`, which are made here as text."""
    spec = format or answer.sections[0].format

    def readable(table: pl.DataFrame) -> pl.DataFrame:
        if "interval" in columns:
            table = ui.with_interval(table, spec)
        if "ranks" in columns:
            table = table.with_columns(ranks=RANKS)
        return table.select(*columns).with_columns(pl.col(pl.List(pl.String)).list.join(", "))

    table = stacked((section.labels, readable(section.table)) for section in answer.sections)
    shown = {name: columns.get(name, titled(name)) for name in table.columns}
    if "status" in shown and (table["status"] == "ranked").all():
        del shown["status"]
    ui.table(table, shown)


def score_column(title: str, answer: Sectioned, sign: str = "", help: str | None = None) -> Any:
    return ui.number(title, f"%{sign}{answer.sections[0].format}", help)


def charts(answer: Sectioned, description: str) -> None:
    """A chart for each section, since a stack of them does not shrink to the page. Of many, the one chosen."""
    if len(answer.sections) == 1 or answer.is_side_by_side:
        ui.chart(answer.chart(), description)
        return
    sections = {section.name: section for section in answer.sections}
    for name in list(sections) if len(sections) <= _MOST_CHARTS else [ui.choice("Show", list(sections), "board")]:
        ui.subheading(name)
        ui.chart(answer.only(sections[name]).chart(), description)
