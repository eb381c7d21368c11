"""Charts of mean scores and of pronunciation."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.matrix import system_matrix
from voicerank.charts.style import PALETTE, Chart, names_axis, system_colour

_LOW_TO_HIGH = ["#D55E00", "#EDB27E", "#C9CCD3", "#7DBBE0", "#0072B2"]
_MOST_NAMED = 12


def side_by_side(data: pl.DataFrame, names: list[str], key: str, value: str, title: str, format: str) -> Chart:
    """A row for each system, with an interval for each `part` in it. `key` is the title of the legend."""
    data = data.drop_nulls(value).sort(pl.col(value).mean().over("system"), descending=True, maintain_order=True)
    legend = alt.Legend(orient="top", title=key, labelLimit=0, columns=2)
    base = alt.Chart().encode(
        y=names_axis().scale(paddingInner=0.35),
        yOffset=alt.YOffset("part:N", scale=alt.Scale(domain=names)),
        color=alt.Color("part:N", scale=alt.Scale(domain=names, range=list(PALETTE)), legend=legend),
        tooltip=["system:N", "part:N", *(alt.Tooltip(f"{name}:Q", format=format) for name in (value, "low", "high"))],
    )
    axis = alt.Axis(format=format, tickCount=6, grid=True)
    x = alt.X("low:Q", title=title, scale=alt.Scale(zero=False, padding=12, nice=False), axis=axis)
    layers = [
        base.mark_rule(strokeWidth=2, strokeCap="round").encode(x=x, x2="high:Q"),
        base.mark_point(size=55, filled=True, opacity=1).encode(
            x=f"{value}:Q", shape=alt.Shape("part:N", scale=alt.Scale(domain=names), legend=legend)
        ),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(11))


def difference_plot(table: pl.DataFrame, format: str) -> Chart:
    """One system's gaps as intervals; those of all pairs as a grid, which is grey where a pair is undecided."""
    if table["system"].n_unique() == 1:
        title = f"Lead of {table['system'][0]} over each system, with its 95% interval"
        known = table.with_columns(pl.col("low", "high").fill_null(pl.col("gap")))
        return interval_plot(known, "gap", title, row="opponent", format=f"+{format}", reference=0)
    turned = table.with_columns(system="opponent", opponent="system", gap=-pl.col("gap"))
    outcomes = {"Row is lower": _LOW_TO_HIGH[1], "Too close to call": "#E4E6EA", "Row is higher": _LOW_TO_HIGH[3]}
    side = (pl.col("gap").sign() * (pl.col("verdict") != "undecided")).cast(pl.Int8)
    cells = pl.concat([table, turned]).select(
        "system", "opponent", "gap", outcome=side.replace_strict([-1, 0, 1], list(outcomes))
    )
    scale = alt.Scale(domain=list(outcomes), range=list(outcomes.values()))
    colour = alt.Color("outcome:N", title=None, scale=scale, legend=alt.Legend(orient="top"))
    order = pl.concat([table["system"], table["opponent"]]).unique(maintain_order=True).to_list()
    return system_matrix(cells, order, colour, "gap", f"+{format}")


def distribution_plot(table: pl.DataFrame) -> Chart:
    scores = table["score"].unique(maintain_order=True).to_list()
    data = table.with_columns(place=pl.int_range(pl.len()).over("system"))
    colours = _LOW_TO_HIGH if len(scores) == len(_LOW_TO_HIGH) else alt.SchemeParams("redyellowblue", count=len(scores))
    scale = alt.Scale(domain=scores, **{"range" if isinstance(colours, list) else "scheme": colours})  # type: ignore[arg-type]
    return (
        alt.Chart(data)
        .mark_bar()
        .encode(
            y=names_axis(),
            x=alt.X("share:Q", title="Share of ratings", axis=alt.Axis(format=".0%", tickCount=5)).scale(domain=[0, 1]),
            color=alt.Color("score:O", title="Score", scale=scale, legend=alt.Legend(orient="top", columns=5)),
            order="place:Q",
            tooltip=["system:N", "score:O", "ratings:Q", alt.Tooltip("share:Q", format=".1%")],
        )
        .properties(height=alt.Step(30 if data["system"].n_unique() <= 20 else 20))
    )


def agreement_plot(table: pl.DataFrame, palette: Sequence[str], format: str) -> Chart:
    """Mean score against vote rating, with both intervals."""
    loose = alt.Scale(zero=False, padding=30, nice=False)
    few = table.height <= _MOST_NAMED
    base = alt.Chart().encode(
        color=system_colour(palette, table["system"].to_list(), legend=few),
        tooltip=["system:N", alt.Tooltip("mos:Q", format=format), alt.Tooltip("rating:Q", format=".0f")],
    )
    x = alt.X("rating:Q", title="Rating from the votes", scale=loose, axis=alt.Axis(format="d", tickCount=6))
    y = alt.Y("mos:Q", title="Mean score", scale=loose, axis=alt.Axis(tickCount=6))
    layers = [
        base.mark_circle(size=90, opacity=1).encode(x=x, y=y),
        base.mark_rule(opacity=0.6).encode(x="rating:Q", y="low:Q", y2="high:Q"),
        base.mark_rule(opacity=0.6).encode(x="rating_low:Q", x2="rating_high:Q", y="mos:Q"),
    ]
    return alt.LayerChart(data=table, layer=layers).properties(height=400)
