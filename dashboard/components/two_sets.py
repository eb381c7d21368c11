"""Two sets of votes side by side, for the pages on sensitivity and on raters."""

from collections.abc import Sequence

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.wording import titled


def two_sets(fields: Sequence[str], label: str) -> None:
    """Choose a field and two of its values, and show how far their votes agree."""
    study, where = current()
    with st.container(horizontal=True):
        field = ui.choice(label, fields, "field", format_func=titled)
        values = study.values(field)
        values.sort(key=lambda value: value.lower() not in ("human", "yes", "true", "native"))
        first = ui.choice("First set", values, "first")
        second = ui.choice("Second set", [value for value in values if value != first], "second")
    answer = ask(study.agreement, first={field: first}, second={field: second}, where=where.without(field))
    ui.lead(answer)
    ui.chart(answer.chart(), "How much higher the second set of votes rates each system")
    columns = {
        "system": "System",
        "place_first": "Place, first set",
        "place_second": "Place, second set",
        "rating_first": ui.number("Rating, first set"),
        "rating_second": ui.number("Rating, second set"),
        "difference": ui.number("Difference", "%+.0f"),
        "interval": "Interval",
    }
    ui.table(ui.with_interval(answer.table), columns)
    ui.footer(answer, "agreement")
