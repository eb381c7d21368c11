"""Any other question, in SQL."""

import streamlit as st

from voicerank.charts.quick import MOST_BARS, MOST_POINTS, numeric_columns
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.boards import show_board
from voicerank.dashboard.components.context import ask, current
from voicerank.errors import VoicerankError
from voicerank.questions.data.console import QueryResult
from voicerank.wording import counted

SHOWN_ROWS = 1_000
SECONDS = 15
GIGABYTES = 1

study = current()[0]
starters, saved = study.starter_queries(), study.saved_queries()
library = {f"Saved: {name}": text for name, text in saved.items()} | starters


def open_from_library() -> None:
    if title := st.session_state["library"]:
        st.query_params["q"] = library[title]


def run_typed() -> None:
    st.query_params["q"] = st.session_state["typed"]


def schema_browser() -> None:
    schema = study.schema().table
    st.subheader("Views", anchor=False)
    view = st.selectbox("View", schema["view"].unique(maintain_order=True).to_list(), label_visibility="collapsed")
    columns = schema.filter(view=view)
    ui.caption(columns["about_view"][0])
    ui.definitions((f"{name} · {type_}", about) for name, type_, about in columns["column", "type", "about"].rows())


def saved_query_controls(query: str) -> None:
    with st.popover("Saved queries", icon=":material/bookmark:"):
        with st.form("save", border=False, clear_on_submit=True):
            name = st.text_input("Save the query that last ran as")
            if st.form_submit_button("Save"):
                with ui.problems_shown():
                    study.save_query(name, query)
                    st.rerun()
        if saved and (unwanted := st.selectbox("Delete a saved query", saved, index=None)) and st.button("Delete"):
            study.delete_query(unwanted)
            st.rerun()


def show_rows(result: QueryResult, query: str) -> None:
    ui.table(result.table, {name: name for name in result.table.columns})
    rows = counted(result.table.height, "row")
    ui.caption(
        f"Showing the first {rows}. The query has more, and a download has them all." if result.truncated else rows
    )
    with st.container(horizontal=True):
        ui.downloads(lambda: study.sql(query), "query", ("csv", "parquet"))


def show_chart(result: QueryResult) -> None:
    if not (numbers := numeric_columns(result.table)):
        raise VoicerankError("A chart needs a column of numbers.")
    with st.container(horizontal=True):
        x = st.selectbox("For each", result.table.columns, width=220)
        y = st.selectbox("Show", numbers, index=len(numbers) - 1, width=220)
        colour = st.selectbox("Colour by", result.table.columns, index=None, placeholder="Nothing", width=220)
    ui.chart(result.chart(x, y, colour), "A chart of the query's rows")
    if result.table.height > MOST_BARS:
        ui.caption(
            f"The chart shows the first {MOST_BARS} rows as bars, or {min(MOST_POINTS, SHOWN_ROWS):,} as points."
        )


def show_ranking(result: QueryResult, query: str) -> None:
    if not result.holds_votes:
        ui.notice(
            "To rank, return votes: system_a, system_b and outcome, with rater and sentence for honest intervals."
        )
        return
    board = ask(study.leaderboard, query=query)
    show_board(board)
    ui.footer(board, "leaderboard")


with st.sidebar:
    schema_browser()

query = st.query_params.get("q", next(iter(starters.values())))
if st.session_state.get("ran") != query or "typed" not in st.session_state:
    st.session_state["typed"] = st.session_state["ran"] = query
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.selectbox(
        "Start from",
        library,
        None,
        key="library",
        on_change=open_from_library,
        placeholder="A starter or a saved query",
        width=420,
    )
    saved_query_controls(query)
with st.form("query", border=False):
    st.html("<style>.st-key-typed textarea {font-family: 'Source Code Pro', monospace; font-size: .9rem}</style>")
    st.text_area("Query", key="typed", height=190, label_visibility="collapsed")
    st.form_submit_button("Run", type="primary", icon=":material/play_arrow:", on_click=run_typed)

try:
    result = ask(study.sql, query, max_rows=SHOWN_ROWS, time_limit=SECONDS, memory_limit=GIGABYTES)
except VoicerankError as error:
    # In a fixed-width font, so that DuckDB's caret points at the mistake.
    st.error("The query did not run.")
    st.code(str(error), language=None)
    st.stop()
views = {
    "Rows": lambda: show_rows(result, query),
    "Chart": lambda: show_chart(result),
    "Rank these rows": lambda: show_ranking(result, query),
}
ui.tabs(views, key="show")
