"""Which system says the hard words rightly?"""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.boards import RANK
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.score_tables import charts, parts_table

study, where = current()
board = ask(study.pronunciation, where=where)
ui.lead(board)
COLUMNS = {
    "ranks": RANK,
    "system": "System",
    "score": ui.Percent("Spoken rightly", "Yes, among the verdicts of yes and no."),
    "interval": "95% interval",
    "spans": ui.number("Spans", "localized"),
    "coverage": ui.Percent("Coverage", "The sentences on which the system has three or more reviewers."),
    "status": "Status",
}


def scores(by: str | None = None) -> None:
    answer = ask(study.pronunciation, where=where, by=by) if by else board
    if by:
        ui.subheading(answer.headline)
    charts(answer, "Each system's share of spans spoken rightly, with its 95% interval")
    parts_table(answer, COLUMNS, ".0%")
    ui.footer(answer, f"pronunciation-by-{by}" if by else "pronunciation")


def failures() -> None:
    system = ui.choice("System", board.table["system"].unique(maintain_order=True).to_list(), "system")
    answer = ask(study.failed_spans, system, where=where, top=20)
    ui.subheading(answer.headline)
    columns = {
        "span": st.column_config.TextColumn("Span", width=170),
        "no": ui.number("Wrong"),
        "yes": ui.number("Right"),
        "others_failure_rate": ui.Percent("Others wrong", "Where this is high too, the span may be at fault."),
        "category": "Category",
        "text" if study.has("pronunciation", "text") else "sentence": "Sentence",
    }
    if answer.table.height:
        ui.table(answer.table, {name: c for name, c in columns.items() if answer.table[name].is_not_null().any()})
    ui.footer(answer, "failed-spans")


views = {
    "Overall": scores,
    "By category": (lambda: scores("category")) if "category" in study.slicing_fields("pronunciation") else None,
    "Most-failed spans": None if study.is_public else failures,
}
ui.tabs(views)
