"""The tables and charts of the pages on scores and pronunciation."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from voicerank.dashboard.components import ui
from voicerank.questions.answer import stacked
from voicerank.questions.preference.board_wording import RANKS
from voicerank.questions.ratings.boards import ScoreBoards
from voicerank.wording import titled

_MOST_CHARTS = 3


def parts_table(answer: ScoreBoards, columns: Mapping[str, Any], format: str | None = None) -> None:
    """All parts in one table. `columns` may name `interval` and `ranks`, which are made here as text."""
    spec = format or answer.parts[0].format

    def readable(table: pl.DataFrame) -> pl.DataFrame:
        if "interval" in columns:
            table = ui.with_interval(table, spec)
        if "ranks" in columns:
            table = table.with_columns(ranks=RANKS)
        return table.select(*columns).with_columns(pl.col(pl.List(pl.String)).list.join(", "))

    table = stacked((part.labels, readable(part.table)) for part in answer.parts)
    shown = {name: columns.get(name, titled(name)) for name in table.columns}
    if "status" in shown and (table["status"] == "ranked").all():
        del shown["status"]
    ui.table(table, shown)


def score_column(title: str, answer: ScoreBoards, sign: str = "", help: str | None = None) -> Any:
    return ui.number(title, f"%{sign}{answer.parts[0].format}", help)


def charts(answer: ScoreBoards, description: str) -> None:
    """A chart for each part, since a stack of them does not shrink to the page. Of many, the one chosen."""
    if len(answer.parts) == 1 or answer.is_side_by_side:
        ui.chart(answer.chart(), description)
        return
    parts = {part.name: part for part in answer.parts}
    for name in list(parts) if len(parts) <= _MOST_CHARTS else [ui.choice("Show", list(parts), "board")]:
        ui.subheading(name)
        ui.chart(answer.only(parts[name]).chart(), description)
