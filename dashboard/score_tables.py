"""The tables and tabs of the pages on scores and pronunciation."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl
import streamlit as st

from voicerank.answer import Answer, stacked
from voicerank.dashboard import ui
from voicerank.questions.score_boards import Sectioned
from voicerank.wording import titled

_SHARES = ("score", "coverage", "others_failure_rate", "artefact_share", "speaker_share")
_MOST_CHARTS = 3
RANK = st.column_config.TextColumn("Rank", help="The best and worst place that the data allows.")


def sections_table(answer: Sectioned, columns: Mapping[str, Any], format: str | None = None) -> None:
    """All sections in one table. `columns` may name `interval` and `ranks`, which are made here as text."""
    spec = format or answer.sections[0].format

    def readable(table: pl.DataFrame) -> pl.DataFrame:
        if "interval" in columns:
            ends = table.select("low", "high").rows()
            text = [None if low is None else f"{low:{spec}} to {high:{spec}}" for low, high in ends]
            table = table.with_columns(interval=pl.Series(text, dtype=pl.String))
        if "ranks" in columns:
            places = pl.concat_list("rank", "rank_worst").list.unique(maintain_order=True)
            table = table.with_columns(ranks=places.cast(pl.List(pl.String)).list.join("–"))
        return in_percent(table.select(*columns)).with_columns(pl.col(pl.List(pl.String)).list.join(", "))

    table = stacked((section.labels, readable(section.table)) for section in answer.sections)
    shown = {name: columns.get(name, titled(name)) for name in table.columns}
    if "status" in shown and "provisional" not in table["status"]:
        del shown["status"]
    ui.table(table, shown)


def score_column(title: str, answer: Sectioned, sign: str = "", help: str | None = None) -> Any:
    return ui.number(title, f"%{sign}{answer.sections[0].format}", help)


def share_column(title: str, help: str | None = None) -> Any:
    return ui.number(title, "%.0f%%", help)


def in_percent(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col(name) * 100 for name in _SHARES if name in table.columns)


def charts(answer: Sectioned, description: str) -> None:
    """A chart for each section, since a stack of them does not shrink to the page. Of many, the one chosen."""
    if len(answer.sections) == 1 or answer.is_side_by_side:
        ui.chart(answer.chart(), description)
        return
    sections = {section.name: section for section in answer.sections}
    for name in list(sections) if len(sections) <= _MOST_CHARTS else [ui.choice("Show", list(sections), "board")]:
        ui.subheading(name)
        ui.chart(answer.only(sections[name]).chart(), description)


def finding(answer: Answer) -> None:
    """The sentence that leads a tab."""
    ui.subheading(answer.headline)


def tabs(views: Mapping[str, tuple[Callable[[], None], bool]]) -> None:
    """A tab for each view that has data. Only the open one computes."""
    shown = {name: view for name, (view, has_data) in views.items() if has_data}
    opened = st.tabs(list(shown), key="view", on_change="rerun", bind="query-params")
    for tab, view in zip(opened, shown.values(), strict=True):
        if tab.open:
            with tab:
                view()
