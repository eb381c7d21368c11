"""Is this system better than that one?"""

import streamlit as st

from voicerank.analytics.comparison import DEFAULT_MARGIN
from voicerank.charts.comparisons import MOST_ROWS
from voicerank.dashboard import ui
from voicerank.dashboard.comparisons import gap_table
from voicerank.dashboard.context import ask, current
from voicerank.errors import NoData
from voicerank.questions.compare_parts import USUAL_SLICES
from voicerank.wording import titled

KEY = "Blue is clearly ahead, orange clearly behind, and grey neither. The shaded band is the margin."

study, where = current()
# The order does not follow the filters, so that a filter never changes which two are compared.
systems = ask(study.leaderboard).systems
with st.container(horizontal=True, vertical_alignment="bottom"):
    a = ui.choice("Is this system", systems, "a")
    b = ui.choice("better than this one?", [name for name in systems if name != a], "b")
    with st.popover("Options", icon=":material/tune:"):
        margin = st.number_input(
            "Equivalent within (points)", 0.0, 1000.0, DEFAULT_MARGIN, 5.0, "%g", key="margin", bind="query-params"
        )
        gap = st.number_input(
            "Gap to detect (points)",
            *(0.1, 2000.0, None, 5.0, "%g"),
            key="gap",
            bind="query-params",
            placeholder="The observed gap",
        )

answer = ask(study.compare, a, b, where=where, margin=margin, gap=gap)
found = answer.table.row(0, named=True)
ui.lead(answer)
with st.container(horizontal=True):
    st.metric("Preferred", f"{found['preference']:.1%}", help="The first system's expected win rate. A tie is half.")
    for name in ("wins", "losses", "ties"):
        st.metric(f"Direct {name}", f"{found[name]:,}")
ui.chart(answer.chart(), "The gap between the two systems with its 95% interval")
if answer.advice:
    ui.notice(answer.advice)
ui.footer(answer, "compare", [KEY, *(note for note in answer.notes if note != answer.advice)])

fields = study.slicing_fields()
views = [name for name, held in (("Slices", fields), ("Axes", study.axis_names())) if held]
for view, tab in zip(
    views, st.tabs(views, key="view", on_change="rerun", bind="query-params") if views else (), strict=True
):
    if not tab.open:
        continue
    with tab:
        try:
            if view == "Axes":
                detail = ask(study.compare_axes, a, b, where=where, margin=margin)
            else:
                usual = any(name in fields for name in USUAL_SLICES)
                unset = "All the usual fields" if usual else "Choose a field"
                field = ui.choice("Look within", fields, "field", format_func=titled, index=None, placeholder=unset)
                if not (usual or field):
                    continue
                detail = ask(study.compare_slices, a, b, fields=field, where=where, margin=margin)
        except NoData as error:
            ui.notice(str(error))
            continue
        ui.subheading(detail.headline)
        ui.chart(detail.chart(), "The gap between the two systems in each row, with its interval")
        ui.caption(f"The chart shows the first {MOST_ROWS} rows." if detail.table.height > MOST_ROWS else "")
        gap_table(detail, "Axis" if view == "Axes" else "Slice")
        ui.footer(detail, f"compare-{view.lower()}")
