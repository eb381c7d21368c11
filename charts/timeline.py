"""The chart of ratings over time."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from voicerank.charts.style import Chart, system_colour

MOST_LINES = 8


def lines(table: pl.DataFrame, period: str, palette: Sequence[str], shown: Sequence[str]) -> Chart:
    data = table.filter(pl.col("system").is_in(shown)).with_columns(
        pl.col("period").cast(pl.String), solid=(pl.col("status") == "ranked").cast(pl.Int8)
    )
    day = "%-d %b %Y"
    ticks = data["period"].unique().sort().to_list()
    axis = alt.Axis(format=day, values=ticks, labelOverlap="greedy", labelSeparation=12, grid=False)
    base = alt.Chart().encode(
        x=alt.X("period:T", title=f"Start of {period}", axis=axis, scale=alt.Scale(type="utc", padding=12)),
        color=system_colour(palette, shown, legend=True),
        tooltip=[
            "system:N",
            alt.Tooltip("start:N", title=period),
            *(alt.Tooltip(f"{name}:Q", format=".0f") for name in ("rating", "low", "high", "votes")),
        ],
    )
    y = alt.Y("rating:Q", title="Rating", scale=alt.Scale(zero=False), axis=alt.Axis(format="d"))
    layers = [
        base.mark_line(strokeWidth=2).encode(y=y),
        base.transform_filter("datum.solid").mark_area(opacity=0.16).encode(y="low:Q", y2="high:Q"),
        base.mark_point(size=40, opacity=1).encode(y=y),
        base.mark_circle(size=40).encode(y=y, opacity=alt.Opacity("solid:Q", scale=None)),
    ]
    return alt.LayerChart(data=data.with_columns(start="period"), layer=layers, height=540)
