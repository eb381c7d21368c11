"""Charts of raters."""

import altair as alt
import polars as pl

from voicerank.analytics.raters.flags import IS_FLAGGED
from voicerank.charts.style import PALETTE, Chart, dashed_line

MOST_DOTS = 3_000


def agreement_funnel(table: pl.DataFrame) -> Chart:
    raters = table.drop_nulls("agreement").select("rater", "votes", "agreement", "flags")
    votes = alt.Axis(tickMinStep=1, tickCount=6)
    dots = _dots(raters, "votes").encode(
        x=alt.X("votes:Q", title="Votes", scale=alt.Scale(type="sqrt", zero=False), axis=votes),
        y=alt.Y("agreement:Q", title="Agreement with others").scale(domain=[0, 1]).axis(format="%"),
        tooltip=["rater:N", "votes:Q", alt.Tooltip("agreement:Q", format=".0%"), "flags:N"],
    )
    chance = dashed_line().properties(data=raters.select("votes").head(1)).encode(y=alt.YDatum(0.5))
    return alt.LayerChart(layer=[dots, chance], height=440)


def bias_plot(table: pl.DataFrame) -> Chart:
    """Each rater's bias against their inconsistency."""
    numbers = (alt.Tooltip(f"{name}:Q", format=".2f") for name in ("bias", "inconsistency"))
    dots: alt.Chart = _dots(table.select("rater", "ratings", "bias", "inconsistency", "flags"), "ratings").encode(
        x=alt.X("bias:Q", title="Bias: harsh to generous", axis=alt.Axis(tickCount=7)),
        y=alt.Y("inconsistency:Q", title="Inconsistency", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5)),
        tooltip=["rater:N", "ratings:Q", *numbers, "flags:N"],
    )
    return dots.properties(height=320)


def _dots(raters: pl.DataFrame, answers: str) -> alt.Chart:
    """The flagged raters, drawn on top, and then those with the most `answers`, up to `MOST_DOTS`."""
    kinds, key = ["Not flagged", "Flagged"], alt.Legend(orient="top", title=None)
    shown = raters.top_k(MOST_DOTS, by=[IS_FLAGGED, answers]).sort(IS_FLAGGED)
    data = shown.with_columns(pl.col("flags").list.join(", "), kind=IS_FLAGGED.replace_strict([False, True], kinds))
    dots: alt.Chart = alt.Chart(data).mark_point(filled=True, size=50, opacity=0.7)
    return dots.encode(
        color=alt.Color("kind:N", scale=alt.Scale(domain=kinds, range=[PALETTE[4], PALETTE[5]]), legend=key),
        shape=alt.Shape("kind:N", scale=alt.Scale(domain=kinds, range=["circle", "triangle-up"]), legend=key),
    )
