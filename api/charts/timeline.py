"""The chart of ratings over time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.charts.panels import panels
from voicerank.charts.style import system_colour

if TYPE_CHECKING:
    from collections.abc import Sequence

    from voicerank.answer import Chart
    from voicerank.questions.timeline import Timeline

MOST_LINES = 8


def timeline_chart(answer: Timeline, systems: Sequence[str] | None) -> Chart:
    shown = list(systems or answer.systems[:MOST_LINES])
    plots = []
    for labels, table in answer.parts:
        data = table.filter(pl.col("system").is_in(shown)).with_columns(
            pl.col("period").cast(pl.String), solid=(pl.col("status") == "ranked").cast(pl.Int8)
        )
        day = "%-d %b %Y"
        ticks = data["period"].unique().sort().to_list()
        axis = alt.Axis(format=day, values=ticks, labelOverlap="greedy", labelSeparation=12, grid=False)
        base = alt.Chart().encode(
            x=alt.X("period:T", title=f"Start of {answer.period}", axis=axis, scale=alt.Scale(type="utc", padding=12)),
            color=system_colour(answer.palette, shown, legend=True),
            tooltip=[
                "system:N",
                alt.Tooltip("start:N", title=answer.period),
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
        plots.append((labels, alt.LayerChart(data=data.with_columns(start="period"), layer=layers, height=540)))
    return panels(plots, answer.simulated)
