"""Charts of where one system loses more than predicted."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.panels import panels
from voicerank.charts.style import ACCENT, ROW_HEIGHT, finished, names_axis

if TYPE_CHECKING:
    from voicerank.answer import Answer, Chart
    from voicerank.questions.weak_spots import WeakSlices

MOST_ROWS = 10


def worst_slices(answer: WeakSlices) -> Chart:
    """A hollow mark is a slice that is not clearly weak."""

    def plot(table: pl.DataFrame) -> alt.LayerChart:
        data = table.head(MOST_ROWS).select(
            pl.col("observed", "low", "high") * 100,
            slice=pl.format("{}: {}", pl.col("field").str.replace_all("_", " "), "value"),
            status=pl.when("clear").then(pl.lit("clear")).otherwise(pl.lit("provisional")),
        )
        return interval_plot(data, "observed", "Extra losses in 100 votes", row="slice", format="+.1f", reference=0)

    return panels([(labels, plot(table)) for labels, table in answer.parts], answer.simulated)


def worst_sentences(answer: Answer) -> Chart:
    worst = answer.table.sort("excess_losses", descending=True, maintain_order=True).head(MOST_ROWS)
    data = worst.with_row_index("place", 1).select(
        "text", "votes", "excess_losses", row=pl.format("{}. {}", "place", pl.col("sentence").str.slice(0, 40))
    )
    bars = (
        alt.Chart(data)
        .mark_bar(color=ACCENT)
        .encode(y=names_axis("row"), x=alt.X("excess_losses:Q", title="Excess losses"), tooltip=["text:N", "votes:Q"])
    )
    chart: alt.Chart = bars.properties(height=alt.Step(ROW_HEIGHT))
    return finished(chart, answer.simulated)
