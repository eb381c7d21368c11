"""Where does one system lose more than it should? From its slices down to the clip."""

import polars as pl
import streamlit as st

from voicerank.dashboard import listen_back, ui
from voicerank.dashboard.context import ask, current
from voicerank.errors import NoData
from voicerank.exports import FORMATS
from voicerank.wording import spoken

study, where = current()
system = ui.choice("System", ask(study.leaderboard, where=where).systems, "system")
has_sentences = study.has("votes", "sentence")

try:
    slices = ask(study.weak_slices, system, where=where)
except NoData:
    if not has_sentences:
        raise
else:
    ui.lead(slices)
    ui.chart(slices.chart(), "The system's extra losses in its worst slices, with 95% intervals")
    key = "Worst first, with less trust in slices of few votes. A hollow mark could be luck, among so many slices."
    ui.footer(slices, "weak-slices", [key])
    if not has_sentences:
        st.stop()
    offered = {f"{spoken(f)}: {value}": (f, value) for f, value in slices.table.select("field", "value").iter_rows()}
    if within := ui.choice("Sentences in", list(offered), "in", index=None, placeholder="All slices", width=320):
        where = where.narrowed(*offered[within])

weak = ask(study.weaknesses, system, where=where)
ui.lead(weak)
columns = {
    "sentence": "Sentence",
    "text": st.column_config.TextColumn("Text", width=280),
    "excess_losses": ui.number("Excess", "%.1f", "Losses beyond the expected, shrunk where votes are few."),
    "losses": ui.number("Lost", "%.1f", "A tie is half a loss."),
    "votes": ui.number("Votes"),
    "axes_lost": "Axes most lost",
    "test": "Test",
}
table = weak.table.with_columns(listen_back.in_words("axes_lost", 2)) if "axes_lost" in weak.table else weak.table
st.dataframe(
    table.select(name for name in columns if name in table and table[name].is_not_null().any()),
    column_config=columns,
    hide_index=True,
    placeholder="",
)
regression = ask(study.regression_set, system, where=where)
st.download_button(
    "Download as a regression set",
    regression.export,
    f"regression-set{'-simulated' if regression.simulated else ''}.csv",
    FORMATS["csv"],
    icon=":material/download:",
    on_click="ignore",
)

ui.subheading("One sentence, vote by vote")
tests = weak.table["test"] if "test" in weak.table else [None] * weak.table.height
worst = {
    f"{sentence} ({test})" if test else sentence: (sentence, test)
    for sentence, test in zip(weak.table["sentence"], tests, strict=True)
}
sentence, test = worst[ui.choice("Sentence", list(worst), "look_at", width=320)]
# Not remembered with `ask`: a folder may be registered, or no longer, while the data stays the same.
votes = study.sentence_votes(system, sentence, where=where.narrowed("test", test) if test else where)
ui.subheading(votes.table.select(pl.col("text").drop_nulls().first()).item() or "")
listen_back.sentence_votes(votes, system)
ui.footer(weak, "weaknesses")
