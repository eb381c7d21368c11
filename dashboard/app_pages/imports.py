"""Bring a file in, and see or undo what came in before."""

import polars as pl
import streamlit as st

from voicerank.dashboard import ui
from voicerank.dashboard.context import current
from voicerank.dashboard.navigation import script_of
from voicerank.dashboard.upload import import_form
from voicerank.wording import counted

study = current()[0]
if done := st.session_state.get("last_change"):
    ui.headline(done[0])
    ui.caption(*done[1:])
    if study.has("votes"):
        st.page_link(script_of("leaderboard"), label="See the leaderboard", icon=":material/arrow_forward:")
elif not study.version:
    ui.headline("This workspace is empty. Drop a file of votes to get a leaderboard.")
    ui.caption("It needs two columns that name the systems and one that says which was preferred.")
import_form(study)

imports = study.imports().table.reverse()
if imports.height:
    st.subheader("Past imports", anchor=False)
    shown = imports.with_columns(status=pl.when(pl.col("undone_at").is_not_null()).then(pl.lit("undone")))
    counts = {"added": "Added", "already_there": "Already there", "excluded": "Excluded", "rejected": "Rejected"}
    columns = {
        "id": "No.",
        "imported_at": st.column_config.DatetimeColumn("When (UTC)", format="D MMM YYYY, HH:mm"),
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
