"""Charts of raters."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.analytics.rater_flags import IS_FLAGGED
from voicerank.charts.comparisons import signed_plot
from voicerank.charts.style import PALETTE, dashed_line, finished

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.first_played import FirstPlayed
    from voicerank.questions.raters import Raters

MOST_DOTS = 3_000


def agreement_funnel(answer: Raters) -> Chart:
    """The flagged raters, and then those with the most votes, up to `MOST_DOTS`."""
    data = (
        answer.table.drop_nulls("agreement")
        .top_k(MOST_DOTS, by=[IS_FLAGGED, "votes"])
        .sort(IS_FLAGGED)
        .select(
            *("rater", "votes", "agreement"),
            pl.col("flags").list.join(", "),
            kind=pl.when(IS_FLAGGED).then(pl.lit("Flagged")).otherwise(pl.lit("Not flagged")),
        )
    )
    kinds, key = ["Not flagged", "Flagged"], alt.Legend(orient="top", title=None)
    dots = alt.Chart().mark_point(filled=True, size=45, opacity=0.7)
    dots = dots.encode(
        x=alt.X(
            "votes:Q",
            title="Votes",
            scale=alt.Scale(type="sqrt", zero=False),
            axis=alt.Axis(tickMinStep=1, tickCount=6),
        ),
        y=alt.Y(
            "agreement:Q", title="Agreement with others", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%")
        ),
        color=alt.Color("kind:N", scale=alt.Scale(domain=kinds, range=[PALETTE[4], PALETTE[5]]), legend=key),
        shape=alt.Shape("kind:N", scale=alt.Scale(domain=kinds, range=["circle", "triangle-up"]), legend=key),
        tooltip=["rater:N", "votes:Q", alt.Tooltip("agreement:Q", format=".0%"), "flags:N"],
    )
    chance = dashed_line()
    chart = alt.LayerChart(data=data, layer=[dots, chance.encode(y=alt.datum(0.5))], height=440)
    return finished(chart, answer.simulated)


def advantage_chart(answer: FirstPlayed) -> Chart:
    table = answer.table.with_columns(name=pl.Series(answer.row_names))
    return finished(signed_plot(table, "advantage", "Points gained by playing first"), answer.simulated)
