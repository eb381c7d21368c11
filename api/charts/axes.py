"""Charts of the systems' rates on each axis."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, floor, tau
from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.charts.panels import panels
from voicerank.charts.style import MUTED, names_axis, system_colour
from voicerank.questions.axes import RATES
from voicerank.wording import titled

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.axes import Axes, Profile

FEWEST_SPOKES = 3
_HEIGHT = 420
_TOOLTIP = [
    *(alt.Tooltip(f"{name}:N") for name in ("system", "axis")),
    *(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("rate", "low", "high")),
]


def radars(answer: Axes, systems: Sequence[str], rate: str) -> Chart:
    # A lone chart is squeezed to the room that it is given; in a column of charts each keeps its height.
    plots, height = [], "height" if len(answer.profiles) == 1 else str(_HEIGHT)
    for profile in answer.profiles:
        data, colour = _shown(profile, systems, rate), system_colour(answer.palette, systems, legend=True)
        axes = [titled(axis) for axis in profile.boards]
        plot = _radar(data, axes, colour, height) if len(axes) >= FEWEST_SPOKES else _intervals(data, colour, rate)
        plots.append((profile.labels, plot))
    return panels(plots, answer.simulated)


def intervals(answer: Axes, systems: Sequence[str], rate: str) -> Chart:
    colour = system_colour(answer.palette, systems, legend=True)
    plots = [(p.labels, _intervals(_shown(p, systems, rate), colour, rate)) for p in answer.profiles]
    return panels(plots, answer.simulated)


def _shown(profile: Profile, systems: Sequence[str], rate: str) -> pl.DataFrame:
    axes = list(profile.boards)
    data = profile.rates(rate).filter(pl.col("system").is_in(systems), pl.col("rate").is_not_null())
    return data.with_columns(
        spoke=pl.col("axis").replace_strict(axes, range(len(axes)), return_dtype=pl.Int64),
        axis=pl.col("axis").replace(axes, [titled(axis) for axis in axes]),
    ).sort("spoke", maintain_order=True)


def _radar(data: pl.DataFrame, axes: Sequence[str], colour: alt.Color, height: str) -> alt.LayerChart:
    centre, *rings = _rings(data["rate"].to_list())
    # In pixels, so that the radar stays round at any width and leaves room for its labels.
    radius = f"max(40, min(width / 2 - 78, {height} / 2 - 26))"

    def placed(frame: pl.DataFrame) -> alt.Chart:
        angle, reach = pl.col("spoke") * tau / len(axes), (pl.col("rate") - centre) / (rings[-1] - centre)
        across = [alt.ExprRef(f"width / 2 {sign} {radius}") for sign in "-+"]
        up = [alt.ExprRef(f"{height} / 2 {sign} {radius}") for sign in "+-"]
        chart: alt.Chart = alt.Chart(frame.with_columns(x=reach * angle.sin(), y=reach * angle.cos())).encode(
            x=alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-1, 1], range=across)),
            y=alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[-1, 1], range=up)),
        )
        return chart

    spokes = pl.DataFrame({"axis": axes}).with_row_index("spoke")
    web = spokes.join(pl.DataFrame({"rate": [centre, *rings]}), how="cross")
    grid, shapes = placed(web), placed(data).encode(color=colour)
    layers = [
        grid.mark_line(interpolate="linear-closed", color=MUTED, opacity=0.3, strokeWidth=1).encode(
            detail="rate:N", order="spoke:Q"
        ),
        grid.mark_line(color=MUTED, opacity=0.3, strokeWidth=1).encode(detail="spoke:N", order="rate:Q"),
        shapes.mark_line(interpolate="linear-closed", strokeWidth=2.5).encode(order="spoke:Q"),
        shapes.mark_circle(size=60, opacity=1).encode(tooltip=_TOOLTIP),
        placed(web.filter(spoke=0))
        .mark_text(align="left", dx=5, dy=6, fontSize=10, color=MUTED)
        .encode(text=alt.Text("rate:Q", format=".0%")),
        placed(web.filter(rate=rings[-1]))
        .mark_text(
            align=alt.ExprRef("datum.x > 0.9 ? 'left' : datum.x < -0.9 ? 'right' : 'center'"),
            dx=alt.ExprRef("abs(datum.x) > 0.9 ? 6 * datum.x : 44 * datum.x"),
            dy=alt.ExprRef("abs(datum.x) > 0.9 ? 0 : datum.y > 0 ? -14 : 15"),
            fontSize=13,
            color=MUTED,
        )
        .encode(text="axis:N"),
    ]
    return alt.LayerChart(layer=layers, view=alt.ViewBackground(stroke=None)).properties(width=480, height=_HEIGHT)


def _rings(rates: Sequence[float]) -> list[float]:
    """The rate at the centre, safely below the lowest, and at each ring."""
    low, high = min(rates, default=0), max(rates, default=1)
    steps = 10 if high - low < 0.45 else 5
    first = max(0, floor((low - 0.08) * steps))
    return [step / steps for step in range(first, max(ceil(high * steps), first + 1) + 1)]


def _intervals(data: pl.DataFrame, colour: alt.Color, rate: str) -> alt.LayerChart:
    base = alt.Chart().encode(
        y=names_axis("axis").scale(paddingInner=0.35),
        yOffset=alt.YOffset("system:N", sort=None),
        color=colour,
        tooltip=_TOOLTIP,
    )
    x = alt.X(
        "low:Q",
        title=f"{RATES[rate]}, with its 95% interval",
        scale=alt.Scale(zero=False, padding=12, nice=False),
        axis=alt.Axis(format=".0%", tickCount=5, grid=True),
    )
    layers = [
        base.mark_rule(strokeWidth=2.5, strokeCap="round").encode(x=x, x2="high:Q"),
        base.mark_circle(size=55, opacity=1).encode(x="rate:Q"),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(9))
