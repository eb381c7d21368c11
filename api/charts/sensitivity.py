"""Charts of a ranking under other methods, and under other votes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.analytics.robustness import placed
from voicerank.answer import stacked
from voicerank.charts.boards import MOST_LINES, places_down
from voicerank.charts.gaps import MOST_ROWS, signed_plot
from voicerank.charts.panels import panels

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.agreement import Agreement
    from voicerank.questions.sensitivity import Sensitivity


def places_chart(answer: Sensitivity) -> Chart:
    plots = []
    for labels, boards in answer.parts:
        data = stacked(({"variant": name}, placed(board).filter(group=1)) for name, board in boards.items())
        shown = data["system"].unique(maintain_order=True).head(MOST_LINES).to_list()
        numbers = [alt.Tooltip(f"{name}:Q", format=".0f") for name in ("rating", "low", "high")]
        base = places_down("variant", answer.palette, shown).encode(tooltip=["system:N", "variant:N", *numbers])
        layers = [base.mark_line(opacity=0.55).encode(order="index:Q"), base.mark_circle(size=130, opacity=1)]
        data = data.filter(pl.col("system").is_in(shown)).with_row_index()
        plots.append((labels, alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(36))))
    return panels(plots, answer.simulated)


def difference_chart(answer: Agreement) -> Chart:
    title = "Points higher in the second set"
    tables = [(labels, found.table.head(MOST_ROWS).with_columns(name="system")) for labels, found in answer.parts]
    return panels([(labels, signed_plot(t, "difference", title)) for labels, t in tables], answer.simulated)
