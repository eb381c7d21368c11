"""Charts of gaps between systems, of who beats whom, and of ratings over time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import numpy as np
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.matrix import system_matrix
from voicerank.charts.panels import panels
from voicerank.charts.style import ACCENT, MUTED, PALETTE, finished, system_colour

if TYPE_CHECKING:
    from collections.abc import Sequence

    from voicerank.answer import Chart
    from voicerank.questions.compare import Gaps
    from voicerank.questions.head_to_head import HeadToHead
    from voicerank.questions.timeline import Timeline

MOST_LINES = 8
MOST_ROWS = 60
_WIDTH = pl.col("high") - pl.col("low")
_DIVERGING = ["#F0A35E", "#F4F4F2", "#5FAEDC"]


def signed_plot(table: pl.DataFrame, value: str, title: str, band: float = 0) -> alt.LayerChart:
    """Rows called `name`: blue where clearly above zero, orange where below, and grey where not, or within `band`."""
    plot = interval_plot(table.drop_nulls(value), value, title, row="name", format="+.0f", reference=0)
    above = alt.when(f"datum.low > 0 && datum.high >= {band}").then(alt.value(ACCENT))
    below = above.when(f"datum.high < 0 && datum.low <= {-band}").then(alt.value(PALETTE[5]))
    plot.layer[1:-1] = [layer.encode(color=below.otherwise(alt.value(MUTED))) for layer in plot.layer[1:-1]]
    # The interval of one thin row can be a hundred times the rest, so it runs off the edge instead.
    values, widths = (table.select(column).to_series().drop_nulls().to_numpy() for column in (value, _WIDTH))
    reach = float(np.abs(values).max() + 2 * np.median(widths))
    if widths.max() > 3 * reach:
        x = alt.X("low:Q", title=title, scale=alt.Scale(domain=[-reach, reach], clamp=True))
        plot.layer[1] = plot.layer[1].encode(x=x)
    if band:
        shade = alt.Chart().transform_aggregate(rows="count()").mark_rect(color=MUTED, opacity=0.15)
        plot.layer.insert(0, shade.encode(x=alt.datum(-band), x2=alt.datum(band)))
    return plot


def gap_chart(answer: Gaps) -> Chart:
    table = answer.table.with_columns(name=pl.Series(answer.row_names)).head(MOST_ROWS)
    plot = signed_plot(table, "gap", f"Points by which {answer.systems[0]} leads", answer.margin)
    return finished(plot, answer.simulated)


def matchup_chart(answer: HeadToHead, show: str) -> Chart:
    centre, reach, format = (0.0, 0.1, "+.0%") if show == "difference" else (0.5, 0.35, ".0%")
    scale = alt.Scale(domain=[centre - reach, centre, centre + reach], range=_DIVERGING, clamp=True, interpolate="rgb")
    colour = alt.Color(f"{show}:Q", title=show.capitalize(), scale=scale, legend=alt.Legend(format=format))
    more = [
        *(alt.Tooltip(f"{rate}:Q", format=".1%") for rate in ("observed", "predicted") if rate != show),
        alt.Tooltip("votes:Q", format=","),
    ]
    plots = []
    for labels, table in answer.parts:
        difference = (pl.col("observed") - pl.col("predicted")).round(2) + 0.0
        data = table.select("system", "opponent", "observed", "predicted", "votes", difference=difference)
        order = table["system"].unique(maintain_order=True).to_list()
        plots.append((labels, system_matrix(data.drop_nulls(show), order, colour, show, format, more)))
    return panels(plots, answer.simulated)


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
