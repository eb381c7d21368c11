"""The chart of who beats whom."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.charts.matrix import system_matrix
from voicerank.charts.panels import panels

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.head_to_head import HeadToHead

_DIVERGING = ["#F0A35E", "#F4F4F2", "#5FAEDC"]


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
