"""Bring a file in, and see or undo what came in before."""

import polars as pl
import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import current
from voicerank.dashboard.components.upload import import_form
from voicerank.dashboard.navigation import script_of
from voicerank.simulation import is_demo
from voicerank.wording import counted

EXAMPLE = pl.DataFrame(
    [
        ("current", "candidate", "B", "Asha", "s01", "Tamil"),
        ("candidate", "current", "tie", "Asha", "s02", "Tamil"),
        ("candidate", "current", "A", "Ben", "s03", "Hindi"),
    ],
    ["system_a", "system_b", "outcome", "rater", "sentence", "language"],
    orient="row",
)

study = current()[0]
top = st.container()
if is_demo(study):
    ui.headline("The demo holds simulated data only, so that yours is never mixed with it.")
    ui.caption("To bring your own files, stop the demo and run this in a folder of your choice:")
    st.code("voicerank serve", language=None)
    st.stop()

has_file = import_form(study)
if done := st.session_state.get("last_change"):
    with top:
        ui.headline(done[0])
        ui.caption(*done[1:])
        with st.container(horizontal=True):
            for kind, page, label in (("votes", "leaderboard", "leaderboard"), ("ratings", "mos", "mean scores")):
                if study.has(kind):
                    st.page_link(script_of(page), label=f"See the {label}", icon=":material/arrow_forward:")
elif not study.version and not has_file:
    with top:
        ui.headline("This workspace is empty. Drop a file of votes to get a leaderboard.")
    ui.subheading("What a file of votes looks like")
    ui.caption(
        "A row for each vote: two systems, and which was preferred. Your own headers and labels will do.",
        "With the rater and the sentence, the intervals can allow for both. Any further column becomes a filter.",
    )
    ui.table(EXAMPLE)
    ui.subheading("No votes yet?")
    ui.caption("Collect them with a blind test on a folder of <system>/<sentence>.wav. They appear here as they come.")
    st.code("voicerank listen clips", language=None)

imports = study.imports().table.reverse()
if imports.height:
    st.subheader("Past imports", anchor=False)
    shown = imports.with_columns(status=pl.when(pl.col("undone_at").is_not_null()).then(pl.lit("undone")))
    counts = {"added": "Added", "already_there": "Already there", "excluded": "Excluded", "rejected": "Rejected"}
    columns = {
        "id": "No.",
        "imported_at": ui.moment("When (UTC)"),
        "source": "Source",
        "kind": "Kind",
        **{name: ui.number(title, "localized") for name, title in counts.items()},
    }
    ui.table(shown, columns | ({"status": "Status"} if shown["status"].count() else {}))
    live = dict(imports.filter(pl.col("undone_at").is_null()).select("id", "source").iter_rows())
    if live:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox("Import", live, format_func=lambda number: f"{number}: {live[number]}", width=360)
            with st.popover("Undo", icon=":material/undo:"):
                st.write("This removes the rows that no other import holds. To get them back, import the file again.")
                if st.button("Undo this import", type="primary"):
                    removed = counted(study.undo(chosen), "row")
                    st.session_state["last_change"] = [f"Undid import {chosen}: {removed} removed."]
                    st.rerun()
        rejects = study.rejects(chosen)
        if rejects.table.height:
            ui.subheading(f"{counted(rejects.table.height, 'row')} of this import could not be read")
            ui.table(rejects.table.head(1_000))
            ui.footer(rejects, f"rejects-{chosen}")
