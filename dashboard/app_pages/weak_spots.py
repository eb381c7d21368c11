"""Where does one system lose more than it should? From its slices down to the clip."""

from contextlib import suppress

import polars as pl
import streamlit as st

from voicerank.dashboard.components import listen_back, ui
from voicerank.dashboard.components.context import ask, current
from voicerank.errors import NoData
from voicerank.warehouse.exports import FORMATS
from voicerank.warehouse.queries.slices import MISSING, Slice
from voicerank.wording import shortened, spoken

COLUMNS = {
    "sentence": "Sentence",
    "text": st.column_config.TextColumn("Text", width=280),
    "excess_losses": ui.number(
        "Excess losses", "%+.1f", "Beyond the expected, shrunk where votes are few. A tie is half."
    ),
    "clear": "Clear",
    "losses": ui.number("Lost"),
    "ties": ui.number("Tied"),
    "votes": ui.number("Votes"),
    "axes_lost": "Axes most lost",
    "test": "Test",
}
SHOWN_HEIGHT = 250

study, where = current()
choices = st.container(horizontal=True)
with choices:
    system = ui.choice("System", ask(study.leaderboard, where=where).systems, "system")


def chosen_slice() -> Slice:
    """The filters, narrowed to one of the system's slices if the visitor picks one. The weakest are listed first."""
    with suppress(NoData), choices:
        found = ask(study.weak_slices, system, where=where).table.select("field", "value").rows()
        offered = {f"{spoken(field)}: {value}": (field, value) for field, value in found}
        if within := ui.choice("Sentences in", list(offered), "in", index=None, placeholder="All slices", width=320):
            return where.narrowed(*offered[within])
    return where


def sentences() -> None:
    within = chosen_slice()
    weak = ask(study.weaknesses, system, where=within)
    ui.lead(weak)
    table = weak.table.with_columns(listen_back.in_words("axes_lost", 2)) if "axes_lost" in weak.table else weak.table
    table = table.with_columns(pl.col("clear").replace_strict([True, False], ["Yes", "Could be luck"]))
    rows = list(table.iter_rows(named=True))
    names = [name_of(row["sentence"], row.get("test"), row["text"]) for row in rows]

    def look_at_clicked() -> None:
        for place in st.session_state["worst"].selection.rows:
            st.session_state["look_at"] = names[place]

    shown = {name: column for name, column in COLUMNS.items() if name in table and table[name].count()}
    ui.table(table, shown, SHOWN_HEIGHT, key="worst", on_select=look_at_clicked, selection_mode="single-row")
    row = rows[names.index(ui.choice("Listen to a sentence", names, "look_at", width="stretch"))]
    # Not remembered with `ask`: a folder may be registered, or no longer, while the data stays the same.
    votes = study.sentence_votes(
        system, row["sentence"], where=within.narrowed("test", row["test"] or MISSING) if "test" in row else within
    )
    ui.subheading(votes.table.select(pl.col("text").drop_nulls().first()).item() or "")
    listen_back.sentence_votes(votes, system)

    regression = ask(study.regression_set, system, where=within)
    st.download_button(
        "Download the weak sentences, to test again",
        regression.export,
        f"regression-set{'-simulated' if regression.simulated else ''}.csv",
        FORMATS["csv"],
        icon=":material/download:",
        on_click="ignore",
    )
    ui.footer(weak, "weaknesses")


def name_of(sentence: str, test: str | None, text: str | None) -> str:
    said = f": {shortened(text, 90)}" if text and text != sentence else ""
    return f"{sentence}{f' ({test})' if test else ''}{said}"


def slices() -> None:
    answer = ask(study.weak_slices, system, where=where)
    ui.lead(answer)
    ui.chart(answer.chart(), "The system's extra losses in its worst slices, with 95% intervals")
    key = "Worst first, with less trust in slices of few votes. A hollow mark could be luck, among so many slices."
    ui.footer(answer, "weak-slices", [key])


ui.tabs(
    {
        "Sentences": sentences if study.has("votes", "sentence") else None,
        "Languages and slices": slices if study.slicing_fields() else None,
    }
)
