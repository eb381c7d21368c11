"""Charts of what a study holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.charts.matrix import system_matrix
from voicerank.charts.style import ACCENT, FEW_TO_MANY, MUTED, finished, names_axis

if TYPE_CHECKING:
    from voicerank.answer import Answer, Chart


def pair_counts(answer: Answer) -> Chart:
    met = answer.table.group_by("system", "opponent").agg(pl.col("votes").sum())
    both_ways = pl.concat([met, met.select(system="opponent", opponent="system", votes="votes")])
    by_votes = both_ways.group_by("system").agg(pl.col("votes").sum()).sort("votes", "system", descending=True)
    colour = alt.Color("votes:Q", title="Votes", scale=alt.Scale(range=FEW_TO_MANY, zero=True))
    return finished(system_matrix(both_ways, by_votes["system"].to_list(), colour, "votes", ","), answer.simulated)


def rater_shares(answer: Answer) -> Chart:
    data = answer.table.with_columns(row=pl.format("{}: {}", pl.col("attribute").str.replace_all("_", " "), "value"))
    base = alt.Chart().encode(
        y=names_axis("row"),
        x=alt.X("raters:Q", title="Raters", axis=alt.Axis(tickCount=5, tickMinStep=1)),
        tooltip=["attribute:N", "value:N", "raters:Q", "votes:Q"],
    )
    labels = base.mark_text(align="left", dx=5, color=MUTED).encode(text=alt.Text("raters:Q", format=","))
    chart = alt.LayerChart(data=data, layer=[base.mark_bar(color=ACCENT), labels]).properties(height=alt.Step(26))
    return finished(chart, answer.simulated)
