"""Charts of one or several leaderboards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.panels import panels
from voicerank.charts.style import MUTED, finished, names_axis, system_colour

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.leaderboard import Leaderboard

MOST_LINES = 10


def interval_charts(answer: Leaderboard) -> Chart:
    """A plot for each board and group, since nothing compares across them."""
    plots = []
    for standing in answer.standings:
        groups = standing.table.partition_by("group")
        for table in groups:
            group = {"#": f"Group {table['group'][0]}"} if len(groups) > 1 else {}
            plot = interval_plot(table, "rating", "Rating, with its 95% interval", palette=answer.palette)
            plots.append((standing.labels | group, plot))
    return panels(plots, answer.simulated)


def places_down(row: str, palette: Sequence[str], shown: Sequence[str]) -> alt.Chart:
    """The base of a chart that follows each system's `place` from one `row` to the next."""
    axis = alt.Axis(orient="top", tickMinStep=1, format="d", grid=True, gridColor=MUTED, gridOpacity=0.15)
    base: alt.Chart = alt.Chart().encode(
        x=alt.X("place:Q", title="Place", axis=axis, scale=alt.Scale(zero=False, nice=False, padding=20)),
        y=names_axis(row),
        color=system_colour(palette, shown, legend=True),
    )
    return base


def rank_shifts(answer: Leaderboard) -> Chart:
    """A line for each system down the boards. A hollow mark is a place that the votes do not settle."""
    shown = answer.systems[:MOST_LINES]
    data = pl.concat(
        standing.detailed.filter(group=1).select(
            "system",
            "ranks",
            board=pl.lit(standing.name),
            order=pl.lit(index),
            place=pl.int_range(1, pl.len() + 1),
            settled=(pl.col("rank") == pl.col("rank_worst")).cast(pl.Int8),
        )
        for index, standing in enumerate(answer.standings)
    ).filter(pl.col("system").is_in(shown))
    base = places_down("board", answer.palette, shown).encode(tooltip=["system:N", "board:N", "ranks:N"])
    layers = [
        base.mark_line(strokeWidth=2, opacity=0.55).encode(order="order:Q"),
        base.mark_point(size=110, opacity=1, strokeWidth=2),
        base.mark_circle(size=110).encode(opacity=alt.Opacity("settled:Q", scale=None)),
    ]
    return finished(alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(36)), answer.simulated)
