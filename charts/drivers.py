"""Charts of the preference model."""

import altair as alt
import polars as pl

from voicerank.charts.axes import with_titles
from voicerank.charts.intervals import interval_plot
from voicerank.charts.style import (
    ACCENT,
    FEW_TO_MANY,
    MUTED,
    ON_CELLS,
    PALETTE,
    ROW_HEIGHT,
    Chart,
    colour_where,
    names_axis,
)

_LOSS = PALETTE[5]
_MODELS = {"accuracy": "XGBoost", "logistic": "Logistic model", "baseline": "Commoner answer"}


def importance(table: pl.DataFrame) -> Chart:
    return _bars(table, "mean_abs_shap", "Mean absolute SHAP value, with its 95% interval", ".2f")


def gains(table: pl.DataFrame) -> Chart:
    return _bars(table, "gain", "Gain on its opponents, with its 95% interval", "+.3f")


def effects(table: pl.DataFrame) -> Chart:
    data = with_titles(table).select("axis", "effect", low="effect_low", high="effect_high").drop_nulls()
    return interval_plot(data, "effect", "Change in the chance of being liked", row="axis", format="+.0%", reference=0)


def accuracy(table: pl.DataFrame) -> Chart:
    data = table.select(pl.nth(0).alias("held out"), *_MODELS).rename(_MODELS)
    names, key = list(_MODELS.values()), alt.Legend(orient="top", title=None, labelLimit=0, columns=2)
    points = alt.Chart().mark_point(filled=True, opacity=1)
    encoded = points.encode(
        y=names_axis("held out"),
        x=alt.X("share:Q", title="Accuracy", scale=alt.Scale(zero=False, padding=20)).axis(
            format=".0%", grid=True, tickCount=6
        ),
        color=alt.Color("model:N", scale=alt.Scale(domain=names, range=[*PALETTE[:2], MUTED]), legend=key),
        shape=alt.Shape("model:N", scale=alt.Scale(domain=names, range=["circle", "cross", "square"]), legend=key),
        size=alt.Size("model:N", scale=alt.Scale(domain=names, range=[260, 90, 90]), legend=None),
        tooltip=["held out:N", "model:N", alt.Tooltip("share:Q", format=".1%")],
    )
    long = data.unpivot(index="held out", variable_name="model", value_name="share")
    return alt.LayerChart(data=long, layer=[encoded]).properties(height=alt.Step(ROW_HEIGHT))


def _bars(table: pl.DataFrame, value: str, title: str, format: str) -> alt.LayerChart:
    data = with_titles(table).select("axis", value, "low", "high", end=pl.max_horizontal("high", 0))
    numbers = (alt.Tooltip(f"{name}:Q", format=".3f") for name in (value, "low", "high"))
    base = alt.Chart().encode(y=names_axis("axis"), tooltip=[alt.Tooltip("axis:N"), *numbers])
    left, right = min(0, *table["low"]), max(0, *table["high"])
    scale = alt.Scale(domain=[left, right + 0.2 * (right - left)], nice=False)
    layers = [
        base.mark_bar(opacity=0.85, height=20).encode(
            x=alt.X(f"{value}:Q", title=title, scale=scale, axis=alt.Axis(tickCount=5, grid=True)),
            color=colour_where({f"datum.{value} < 0": _LOSS}, ACCENT),
        ),
        base.mark_rule(color=PALETTE[1], strokeWidth=3).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=6, color=MUTED, fontSize=12).encode(
            x="end:Q", text=alt.Text(f"{value}:Q", format=format)
        ),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(34))


def grid(table: pl.DataFrame) -> Chart:
    """The importance of each axis in each `slice`."""
    data = with_titles(table)
    across = alt.Axis(orient="top", labelAngle=-35, labelLimit=0, labelOverlap=False, ticks=False, domain=False)
    order = data.group_by("axis").agg(pl.col("mean_abs_shap").mean()).sort("mean_abs_shap", descending=True)
    numbers = (alt.Tooltip(f"{name}:Q", format=".2f") for name in ("mean_abs_shap", "low", "high"))
    base = alt.Chart().encode(
        y=names_axis("slice"),
        x=alt.X("axis:N", title=None, axis=across, scale=alt.Scale(domain=order["axis"].to_list())),
        tooltip=[alt.Tooltip("slice:N"), alt.Tooltip("axis:N"), *numbers],
    )
    shade = alt.Color("mean_abs_shap:Q", scale=alt.Scale(range=FEW_TO_MANY, zero=True), legend=None)
    layers = [
        base.mark_rect(cornerRadius=2).encode(color=shade),
        base.mark_text(color=ON_CELLS, fontSize=12).encode(text=alt.Text("mean_abs_shap:Q", format=".2f")),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(32), width=420)
