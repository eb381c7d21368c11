"""Is this system better than that one?"""

import polars as pl
import streamlit as st

from voicerank import defaults
from voicerank.charts.gaps import MOST_ROWS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.questions.preference.compare import Gaps
from voicerank.questions.preference.compare_parts import USUAL_SLICES
from voicerank.wording import titled

KEY = "Blue is clearly ahead, orange clearly behind, and grey neither. The shaded band is the margin."


def gap_table(gaps: Gaps, row: str) -> None:
    columns = {
        "name": row,
        "verdict": "Verdict",
        "gap": ui.number("Gap", "%+.0f"),
        "interval": "Interval",
        "preference": ui.Percent("Preferred", "How often the first system is expected to win. A tie is half a win."),
        **{count: ui.number(titled(count), "localized") for count in ("wins", "losses", "ties")},
    }
    ui.table(
        ui.with_interval(gaps.table.drop("test", strict=False)).with_columns(name=pl.Series(gaps.row_names)), columns
    )


study, where = current()
# The order does not follow the filters, so that a filter never changes which two are compared.
systems = ask(study.leaderboard).systems
with st.container(horizontal=True, vertical_alignment="bottom"):
    a = ui.choice("Is this system", systems, "a")
    b = ui.choice("better than this one?", [name for name in systems if name != a], "b")
    with st.popover("Options", icon=":material/tune:"):
        margin = st.number_input(
            "Equivalent within (points)", 0.0, 1000.0, defaults.MARGIN, 5.0, "%g", key="margin", bind="query-params"
        )
        gap = st.number_input(
            "Gap to detect (points)",
            *(0.1, 2000.0, None, 5.0, "%g"),
            key="gap",
            bind="query-params",
            placeholder="The observed gap",
        )

answer = ask(study.compare, a, b, where=where, margin=margin, gap=gap)
ui.lead(answer)
if answer.table.height > 1:
    gap_table(answer, "Test")
else:
    found = answer.table.row(0, named=True)
    with st.container(horizontal=True):
        st.metric(
            "Preferred", f"{found['preference']:.1%}", help="The first system's expected win rate. A tie is half."
        )
        for name in ("wins", "losses", "ties"):
            st.metric(f"Direct {name}", f"{found[name]:,}")
ui.chart(answer.chart(), "The gap between the two systems with its 95% interval")
if answer.advice:
    ui.notice(answer.advice)
ui.footer(answer, "compare", [KEY, *(note for note in answer.notes if note not in answer.advice)])

fields = study.slicing_fields()


def show(gaps: Gaps, row: str, name: str) -> None:
    ui.subheading(gaps.headline)
    ui.chart(gaps.chart(), "The gap between the two systems in each row, with its interval")
    ui.caption(f"The chart shows the first {MOST_ROWS} rows." if gaps.table.height > MOST_ROWS else "")
    gap_table(gaps, row)
    ui.footer(gaps, name)


def slices() -> None:
    usual = any(name in fields for name in USUAL_SLICES)
    unset = "All the usual fields" if usual else "Choose a field"
    field = ui.choice("Look within", fields, "field", format_func=titled, index=None, placeholder=unset)
    if usual or field:
        show(ask(study.compare_slices, a, b, fields=field, where=where, margin=margin), "Slice", "compare-slices")


def axes() -> None:
    show(ask(study.compare_axes, a, b, where=where, margin=margin), "Axis", "compare-axes")


ui.tabs({"Slices": slices if fields else None, "Axes": axes if study.axis_names() else None})
