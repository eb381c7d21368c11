"""Curves against the size of a study."""

import altair as alt
import polars as pl

from voicerank.analytics.planning.reliability import TARGET
from voicerank.charts.style import ACCENT, MUTED, PALETTE, Chart

_HEIGHT = 420
_AGAINST = {"Against the full board": ("rho", "rho"), "Between separate halves": ("halves_rho", "halves")}


def widths(curve: pl.DataFrame, unit: str) -> Chart:
    y = alt.Y("mean:Q", title="Interval width, in points", scale=alt.Scale(type="log", nice=False, padding=10))
    ticks = [step * 10**power for power in range(-1, 5) for step in (1, 2, 5)]
    data, y = _series(curve, "interval_width", "width"), y.axis(values=ticks, format=",")
    layers = _banded(data, unit, y, alt.ColorValue(ACCENT), ".1f")
    return alt.LayerChart(layer=layers).properties(height=_HEIGHT)


def agreement(curve: pl.DataFrame, unit: str, budget: int | None) -> alt.LayerChart:
    data = pl.concat(_series(curve, *columns).with_columns(ρ=pl.lit(name)) for name, columns in _AGAINST.items())
    key = alt.Legend(orient="top", title=None, labelLimit=0, symbolOpacity=1, direction="vertical")
    colour = alt.Color("ρ:N", scale=alt.Scale(domain=list(_AGAINST), range=PALETTE[:2]), legend=key)
    y = alt.Y("mean:Q", title="Agreement of the order (ρ)", scale=alt.Scale(zero=False, domainMax=1))
    marks = alt.Chart(pl.DataFrame({"mean": [TARGET], "size": [budget]}))
    layers = [
        *_banded(data, unit, y, colour, ".3f"),
        marks.mark_rule(color=MUTED, strokeDash=[4, 4]).encode(y="mean:Q"),
        marks.mark_text(align="left", dx=3, dy=-7, color=MUTED).encode(x=alt.XValue(0), y="mean:Q", text="mean:Q"),
    ]
    if budget is not None:
        label = marks.mark_text(align="left", dx=5, dy=-10, color=MUTED, fontSize=12, text=f"{budget:,} {unit}s")
        layers += [
            marks.mark_rule(color=MUTED, strokeDash=[4, 4]).encode(x="size:Q"),
            label.encode(x="size:Q", y=alt.YValue("height")),
        ]
    return alt.LayerChart(layer=layers).properties(height=_HEIGHT)


def _series(curve: pl.DataFrame, mean: str, band: str) -> pl.DataFrame:
    return curve.select("size", mean=mean, low=f"{band}_low", high=f"{band}_high").drop_nulls()


def _banded(
    data: pl.DataFrame, unit: str, y: alt.Y, colour: alt.Color | alt.ColorValue, format: str
) -> list[alt.Chart]:
    axis = alt.Axis(values=data["size"].unique().sort().to_list(), format=",", labelOverlap="greedy", grid=False)
    x = alt.X("size:Q", title=f"{unit.capitalize()}s", scale=alt.Scale(type="log", nice=False), axis=axis)
    numbers = (alt.Tooltip(f"{name}:Q", format=format) for name in ("mean", "low", "high"))
    base = alt.Chart(data).encode(x=x, color=colour)
    return [
        base.mark_line(strokeWidth=2.5).encode(y=y),
        base.mark_area(opacity=0.15).encode(y="low:Q", y2="high:Q"),
        base.mark_circle(size=50, opacity=1).encode(y=y, tooltip=[alt.Tooltip("size:Q", title=f"{unit}s"), *numbers]),
    ]
