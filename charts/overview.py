"""Charts of what a study holds."""

import altair as alt
import polars as pl

from voicerank.charts.matrix import system_matrix
from voicerank.charts.style import ACCENT, FEW_TO_MANY, MUTED, Chart, names_axis


def pair_counts(table: pl.DataFrame) -> Chart:
    met = table.group_by("system", "opponent").agg(pl.col("votes").sum())
    both_ways = pl.concat([met, met.select(system="opponent", opponent="system", votes="votes")])
    by_votes = both_ways.group_by("system").agg(pl.col("votes").sum()).sort("votes", "system", descending=True)
    colour = alt.Color("votes:Q", title="Votes", scale=alt.Scale(range=FEW_TO_MANY, zero=True))
    return system_matrix(both_ways, by_votes["system"].to_list(), colour, "votes", ",")


def rater_shares(table: pl.DataFrame) -> Chart:
    data = table.with_columns(row=pl.format("{}: {}", pl.col("attribute").str.replace_all("_", " "), "value"))
    base = alt.Chart().encode(
        y=names_axis("row"),
        x=alt.X("raters:Q", title="Raters", axis=alt.Axis(tickCount=5, tickMinStep=1)),
        tooltip=["attribute:N", "value:N", "raters:Q", "votes:Q"],
    )
    labels = base.mark_text(align="left", dx=5, color=MUTED).encode(text=alt.Text("raters:Q", format=","))
    return alt.LayerChart(data=data, layer=[base.mark_bar(color=ACCENT), labels]).properties(height=alt.Step(26))
