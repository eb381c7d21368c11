"""Tables and views that the pages on comparisons, sensitivity and raters share."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
import streamlit as st

from voicerank.dashboard import ui
from voicerank.dashboard.context import ask, current
from voicerank.questions.compare import Gaps
from voicerank.wording import titled


def percent(title: str, help: str | None = None) -> Any:
    """For a column that `in_percent` has scaled."""
    return ui.number(title, "%.0f%%", help)


def in_percent(table: pl.DataFrame, columns: Mapping[str, Any], *shares: str) -> None:
    ui.table(table.with_columns(pl.col(*shares) * 100), columns)


def interval_text() -> pl.Expr:
    return pl.format("{} to {}", *(pl.col(end).round().cast(pl.Int64) for end in ("low", "high")))


def gap_table(answer: Gaps, title: str) -> None:
    columns = {
        "name": title,
        "verdict": "Verdict",
        "gap": ui.number("Gap", "%+.0f"),
        "interval": "Interval",
        "preference": percent("Preferred", "How often the first system is expected to win. A tie is half a win."),
        **{name: ui.number(titled(name), "localized") for name in ("wins", "losses", "ties")},
    }
    in_percent(
        answer.table.with_columns(name=pl.Series(answer.row_names), interval=interval_text()), columns, "preference"
    )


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
    ui.table(answer.table.with_columns(interval=interval_text()), columns)
    ui.footer(answer, "agreement")
