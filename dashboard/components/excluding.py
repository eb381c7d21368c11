"""Excluding raters from the dashboard: the effect comes first, and every exclusion can be taken back."""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.errors import NoData
from voicerank.wording import counted

Who = tuple[str, str | None]


def exclusion_form(most_offered: int) -> None:
    study, where = current()
    try:
        raters = ask(study.raters, where=where)
    except NoData as error:
        # With everyone excluded there is nobody to choose, and the record must still be reachable.
        ui.notice(str(error))
        return
    offered = [(row["rater"], row.get("test")) for row in raters.table.head(most_offered).iter_rows(named=True)]
    flagged = raters.flagged_ids
    every = bool(flagged) and st.toggle(f"All {len(flagged):,} flagged", key="flagged", bind="query-params")
    named = st.multiselect("Raters to exclude", offered, format_func=_name, key="exclude", select_all=False)
    chosen = list(dict.fromkeys([*(flagged if every else ()), *named]))
    if not chosen:
        ui.caption("Choose raters to see how the board would change. Nothing changes until you confirm.")
        return
    preview = ask(study.exclusion_preview, chosen, where=where)
    ui.lead(preview)
    columns = {
        "system": "System",
        "place": "Place now",
        "place_after": "Place after",
        "rating": ui.number("Rating now"),
        "rating_after": ui.number("Rating after"),
        "change": ui.number("Change", "%+.1f"),
        "votes_removed": ui.number("Votes removed", "localized"),
    }
    ui.table(preview.table, columns)
    ui.caption("An exclusion holds in every slice, and for the rater's scores too. It can be taken back below.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        note = st.text_input("Why, for the record", width=360)
        if st.button(f"Exclude {counted(len(chosen), 'rater')}", type="primary"):
            study.exclude_raters(chosen, note=note)
            _start_afresh("exclude", "flagged")


def exclusion_record() -> None:
    study = current()[0]
    record = study.excluded_raters()
    if record.table.is_empty():
        return
    ui.subheading(record.headline)
    columns = {"rater": "Rater", "test": "Test", "note": "Why"}
    columns = {name: title for name, title in columns.items() if name != "test" or study.has("votes", "test")}
    times = {"excluded_at": "Excluded (UTC)", "restored_at": "Restored (UTC)"}
    dated = {name: ui.moment(title) for name, title in times.items()}
    ui.table(record.table, columns | dated)
    if active := record.active():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect("Raters to restore", active, format_func=_name, key="restore", width=360)
            if st.button("Restore", icon=":material/undo:", disabled=not chosen):
                study.restore_raters(chosen)
                _start_afresh("restore")


def _name(who: Who) -> str:
    return who[0] if who[1] is None else f"{who[0]} ({who[1]})"


def _start_afresh(*keys: str) -> None:
    for key in keys:
        st.session_state.pop(key, None)
    st.rerun()
