"""Which system should we use, within a budget and other limits?"""

import polars as pl
import streamlit as st

from voicerank.dashboard import ui
from voicerank.dashboard.context import ask, current
from voicerank.dashboard.limits import limit_widgets
from voicerank.dashboard.navigation import script_of

COLUMNS = {
    "ranks": st.column_config.TextColumn("Rank", help="Among all systems, within the limits or not."),
    "system": "System",
    "rating": ui.number("Rating"),
    "low": ui.number("Low", help="The lower end of the 95% interval."),
    "high": ui.number("High", help="The upper end of the 95% interval."),
    "price_per_million": ui.number("Price", "dollar", "Per million characters. Empty is no price, not zero."),
    "chars_per_second": ui.number("Chars a second", help="The median of the last three days of timings."),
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

views = {}
if shortlist.knows("price_per_million"):
    views["Quality and price"] = (shortlist.chart, shortlist.limits.guide("price"))
if shortlist.knows("chars_per_second"):
    views["Quality and speed"] = (shortlist.speed_chart, shortlist.limits.guide("speed"))
tabs = st.tabs(list(views), key="view", on_change="rerun", bind="query-params") if views else []
for tab, (title, (draw, guide)) in zip(tabs, views.items(), strict=True):
    if tab.open:
        with tab:
            ui.chart(draw(), f"{title}, with the frontier")
            ui.caption(guide)

for offering in shortlist.offerings:
    table = offering.detailed.filter(pl.col("ruled_out").is_null())
    columns = {"group": "Group"} if offering.board.group.max() > 1 else {}
    columns |= {name: column for name, column in COLUMNS.items() if table[name].count()}
    if "provisional" in table["status"]:
        columns["status"] = "Status"
    if table.height:
        ui.table(table, columns)
st.page_link(script_of("report"), label="Make a report of this", icon=":material/description:")
ui.footer(shortlist, "shortlist")
