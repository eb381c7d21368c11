"""Have the ratings moved over time?"""

import streamlit as st

from voicerank import defaults
from voicerank.charts.timeline import MOST_LINES
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.questions.preference.timeline import PERIODS

study, where = current()
top, options = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
with options:
    period = ui.choice("Period", list(PERIODS), "period", index=None, placeholder="Automatic", format_func=str.title)
    chosen = st.multiselect(
        "Systems", study.system_names(), key="systems", bind="query-params", placeholder="The highest rated", width=360
    )
    cumulative = st.toggle("Include earlier votes", key="cumulative", bind="query-params")
answer = ask(study.timeline, where=where, period=period or defaults.PERIOD, cumulative=cumulative)
with top:
    ui.lead(answer)
ui.chart(answer.chart(chosen), "Each system's rating in each period, with its 95% band")
ui.caption(
    "A hollow mark without a band is provisional: it rests on few votes.",
    f"The {MOST_LINES} highest-rated systems are shown." if not chosen and len(answer.systems) > MOST_LINES else "",
    "No chain of votes connects some of these systems, so their ratings do not compare."
    if answer.table["group"].n_unique() > 1
    else "",
)
ui.footer(answer, "timeline")
