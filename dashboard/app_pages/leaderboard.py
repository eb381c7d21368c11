"""Which system do listeners prefer?"""

import streamlit as st

from voicerank import defaults
from voicerank.analytics.pairwise.models import MODELS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.boards import board_tables
from voicerank.dashboard.components.context import ask, current
from voicerank.wording import titled

INTERVALS = {
    "auto": "Allow for raters and sentences",
    "rater": "Allow for raters only",
    "sentence": "Allow for sentences only",
    "vote": "Treat votes as independent",
}
WEIGHTS = {"none": "Every vote the same", "pair": "Every pair the same", "language": "Every language the same"}

study, where = current()
top = st.container()
with (
    st.expander("Options", icon=":material/tune:"),
    st.container(horizontal=True, vertical_alignment="bottom"),
):
    axes = study.axis_names()
    axis = (
        ui.choice("Rank on", axes, "axis", index=None, placeholder="Overall preference", format_func=titled)
        if axes
        else None
    )
    offered = [name for name in INTERVALS if name in ("auto", "vote") or study.has("votes", name)]
    interval = ui.choice("Intervals", offered, "interval", format_func=INTERVALS.get, width=270)
    voices = (
        study.has("votes", "voice_a", "voice_b")
        and not study.is_public
        and st.toggle("Rank voices", key="voices", bind="query-params")
    )
    # A bootstrap of the other methods takes seconds, which a public server cannot spend on every visitor.
    model, weights = defaults.MODEL, "none"
    if not study.is_public:
        model = ui.choice("Model", MODELS, "model", format_func=str.title)
        by_language = study.has("votes", "language") and not voices
        weighings = [name for name in WEIGHTS if name != "language" or by_language]
        weights = ui.choice("Weights", weighings, "weights", format_func=WEIGHTS.get)
    anchor = (
        None
        if voices
        else ui.choice("Fix at 1000", study.system_names(), "anchor", index=None, placeholder="The average system")
    )
    min_votes = st.number_input(
        "Provisional below (votes)", 0, value=defaults.MIN_VOTES, key="min_votes", bind="query-params", width=190
    )
    pool_tests = "test" in study.slicing_fields() and st.toggle(
        "Pool tests that disagree", key="pool_tests", bind="query-params"
    )

with top:
    board = ask(
        study.leaderboard,
        where=where,
        axis=axis,
        interval=interval,
        anchor=anchor,
        min_votes=min_votes,
        model=model,
        weights=weights,
        voices=voices,
        pool_tests=pool_tests,
    )
    ui.lead(board)
    if axis:
        ui.notice(f"This board ranks on one axis: {titled(axis).lower()}.")
    ui.chart(board.chart(), "Each system's rating with its 95% interval")
    ui.caption(
        "Ranks come from the gaps between systems, which can be clear even where two bars overlap. "
        "100 points more means being preferred 64% of the time."
    )
    board_tables(board)
    ui.footer(board, "leaderboard")
