"""Which system should we use, within a budget and other limits?"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import polars as pl
import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.limits import limit_widgets
from voicerank.dashboard.navigation import script_of

COLUMNS = {
    "ranks": st.column_config.TextColumn("Rank", help="Among all systems, within the limits or not."),
    "system": "System",
    "rating": ui.number("Rating"),
    "interval": "95% interval",
    "price_per_million": ui.number("Price", "dollar", "Per million characters. Empty is no price, not zero."),
    "chars_per_second": ui.number("Chars a second", help="The median of its last three days of timings."),
    "on_frontier": st.column_config.CheckboxColumn(
        "Best value", help="On the price frontier: nothing that costs no more rates higher."
    ),
    "provider": "Provider",
    "open_weights": "Open weights",
}

study, where = current()
top = st.container()
shortlist = ask(study.shortlist, where=where, **limit_widgets(study))
with top:
    ui.lead(shortlist)


def frontier(draw: Callable[[], Any], against: Literal["price", "speed"]) -> None:
    ui.chart(draw(), f"Quality and {against}, with the frontier")
    ui.caption(shortlist.guide(against))


views = {}
if shortlist.knows("price_per_million"):
    views["Quality and price"] = partial(frontier, shortlist.chart, "price")
if shortlist.knows("chars_per_second"):
    views["Quality and speed"] = partial(frontier, shortlist.speed_chart, "speed")
ui.tabs(views)

for offering in shortlist.parts:
    table = ui.with_interval(offering.detailed.filter(pl.col("ruled_out").is_null()))
    columns = {"group": "Group"} if offering.board.group.max() > 1 else {}
    columns |= {name: column for name, column in COLUMNS.items() if table[name].count()}
    if "provisional" in table["status"]:
        columns["status"] = "Status"
    if table.height:
        if offering.labels:
            ui.subheading(offering.name)
        ui.table(table, columns)
st.page_link(script_of("report"), label="Make a report of this", icon=":material/description:")
ui.footer(shortlist, "shortlist")
