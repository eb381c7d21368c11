"""Charts of where one system loses more than predicted."""

import altair as alt
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.style import ACCENT, ROW_HEIGHT, Chart, names_axis

MOST_ROWS = 10


def worst_slices(table: pl.DataFrame) -> Chart:
    """A hollow mark is a slice that is not clearly weak."""
    data = table.head(MOST_ROWS).select(
        pl.col("observed", "low", "high") * 100,
        slice=pl.format("{}: {}", pl.col("field").str.replace_all("_", " "), "value"),
        status=pl.when("clear").then(pl.lit("clear")).otherwise(pl.lit("provisional")),
    )
    return interval_plot(data, "observed", "Extra losses in 100 votes", row="slice", format="+.1f", reference=0)


def worst_sentences(table: pl.DataFrame) -> Chart:
    worst = table.sort("excess_losses", descending=True, maintain_order=True).head(MOST_ROWS)
    data = worst.with_row_index("place", 1).select(
        "text", "votes", "excess_losses", row=pl.format("{}. {}", "place", pl.col("sentence").str.slice(0, 40))
    )
    bars = (
        alt.Chart(data)
        .mark_bar(color=ACCENT)
        .encode(y=names_axis("row"), x=alt.X("excess_losses:Q", title="Excess losses"), tooltip=["text:N", "votes:Q"])
    )
    return bars.properties(height=alt.Step(ROW_HEIGHT))
