"""Charts of long recordings."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from voicerank.charts.boards import MOST_LINES
from voicerank.charts.intervals import interval_plot
from voicerank.charts.style import Chart, system_colour


def along_plot(table: pl.DataFrame, palette: Sequence[str], format: str) -> Chart:
    """A line for each of the first `MOST_LINES` systems, in a band that is its interval."""
    shown = table["system"].unique(maintain_order=True).head(MOST_LINES).to_list()
    data = table.filter(pl.col("system").is_in(shown)).with_columns(minute=pl.col("segment_start") / 60)
    numbers = (alt.Tooltip(f"{name}:Q", format=format) for name in ("mos", "low", "high"))
    base = alt.Chart().encode(
        x=alt.X("minute:Q", title="Minutes into the recording", scale=alt.Scale(nice=False, padding=8)).axis(
            tickCount=8
        ),
        color=system_colour(palette, shown, legend=True),
    )
    y = alt.Y("mos:Q", title="Mean score", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=6))
    layers = [
        base.mark_area(opacity=0.09, tooltip=False).encode(y="low:Q", y2="high:Q"),
        base.mark_line(strokeWidth=2).encode(y=y),
        base.mark_circle(size=45, opacity=1).encode(y=y, tooltip=["system:N", "segment_start:Q", *numbers]),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=440)


def drift_plot(table: pl.DataFrame, palette: Sequence[str], format: str) -> Chart:
    title = "Change in score per minute, with its interval"
    format = "+.3f" if format == ".2f" else "+.2f"
    return interval_plot(table.drop_nulls("low"), "per_minute", title, palette=palette, format=format, reference=0)


def share_plot(table: pl.DataFrame, palette: Sequence[str], flag: str, title: str) -> Chart:
    table = table.select("system", share=f"{flag}_share", low=f"{flag}_low", high=f"{flag}_high").drop_nulls()
    best_first = table.sort("share", "system", descending=[flag == "speaker", False])
    return interval_plot(best_first, "share", title, palette=palette, format=".0%")
