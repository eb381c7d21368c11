"""On which qualities does each system win?"""

import polars as pl
import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.boards import show_board
from voicerank.dashboard.components.context import ask, current
from voicerank.questions.preference.axes import FEWEST_SPOKES, RATES, SHOWN_AT_FIRST
from voicerank.wording import titled

study, where = current()
axes = ask(study.axes, where=where)
ui.lead(axes)
names = axes.table["axis"].unique(maintain_order=True).to_list()


def profiles() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rate = ui.choice("Show", list(RATES), "rate", format_func=RATES.get)
        systems = st.multiselect(
            "Systems",
            axes.systems,
            key="systems",
            bind="query-params",
            placeholder=f"The best {SHOWN_AT_FIRST}" if len(axes.systems) > SHOWN_AT_FIRST else "All",
        )
    intervals = st.container()
    if len(names) >= FEWEST_SPOKES:
        radar, intervals = st.columns([6, 5], gap="medium")
        with radar:
            ui.chart(axes.chart(systems, rate), "A radar of each system's rate on each axis")
    with intervals:
        ui.chart(axes.interval_chart(systems, rate), "Each system's rate on each axis with its 95% interval")
    rates = axes.rates(rate).drop_nulls("rate")
    percents = ((100 * pl.col(name)).round(1) for name in ("rate", "low", "high"))
    cells = rates.with_columns(cell=pl.format("{}% ({}–{})", *percents))
    if not cells.is_empty():
        ui.table(cells.drop("rate", "low", "high").pivot("axis", values="cell"))
        ui.caption(f"{RATES[rate]} with its 95% interval. An empty cell was not judged.")
    ui.footer(axes, "axes")


def one_axis() -> None:
    axis = ui.choice("Axis", names, "axis", format_func=titled)
    board = ask(study.leaderboard, where=where, axis=axis)
    show_board(board)
    ui.footer(board, f"leaderboard-{axis}")


ui.tabs({"Profiles": profiles, "Leaderboard on one axis": one_axis})
