"""Which system says the hard words rightly?"""

import streamlit as st

from voicerank.dashboard import ui
from voicerank.dashboard.context import ask, current
from voicerank.dashboard.score_tables import RANK, charts, finding, in_percent, sections_table, share_column, tabs

study, where = current()
board = ask(study.pronunciation, where=where)
ui.lead(board)
COLUMNS = {
    "ranks": RANK,
    "system": "System",
    "score": share_column("Spoken rightly", "Yes, among the verdicts of yes and no."),
    "interval": "95% interval",
    "spans": ui.number("Spans", "localized"),
    "coverage": share_column("Coverage", "The sentences on which the system has three or more reviewers."),
    "status": "Status",
}


def scores(by: str | None = None) -> None:
    answer = ask(study.pronunciation, where=where, by=by) if by else board
    if by:
        finding(answer)
    charts(answer, "Each system's share of spans spoken rightly, with its 95% interval")
    sections_table(answer, COLUMNS, ".0%")
    ui.footer(answer, f"pronunciation-by-{by}" if by else "pronunciation")


def failures() -> None:
    system = ui.choice("System", board.table["system"].unique(maintain_order=True).to_list(), "system")
    answer = ask(study.failed_spans, system, where=where, top=20)
    finding(answer)
    columns = {
        "span": st.column_config.TextColumn("Span", width=170),
        "no": ui.number("Wrong"),
        "yes": ui.number("Right"),
        "others_failure_rate": share_column("Others wrong", "Where this is high too, the span may be at fault."),
        "category": "Category",
        "text" if study.has("pronunciation", "text") else "sentence": "Sentence",
    }
    if answer.table.height:
        ui.table(
            in_percent(answer.table), {name: c for name, c in columns.items() if answer.table[name].is_not_null().any()}
        )
    ui.footer(answer, "failed-spans")


views = {
    "Overall": (scores, True),
    "By category": (lambda: scores("category"), "category" in study.slicing_fields("pronunciation")),
    "Most-failed spans": (failures, not study.is_public),
}
tabs(views)
