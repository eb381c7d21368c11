"""Charts of the systems' rates on each axis."""

from collections.abc import Sequence
from math import ceil, floor, tau

import altair as alt
import polars as pl

from voicerank.charts.style import MUTED, names_axis, system_colour
from voicerank.wording import titled

_HEIGHT = 420
_TOOLTIP = [
    *(alt.Tooltip(f"{name}:N") for name in ("system", "axis")),
    *(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("rate", "low", "high")),
]


def radar(
    data: pl.DataFrame, axes: Sequence[str], palette: Sequence[str], shown: Sequence[str], is_alone: bool
) -> alt.LayerChart:
    """From `system axis spoke rate low high`."""
    data, axes, colour = with_titles(data), list(map(titled, axes)), system_colour(palette, shown, legend=True)
    # A lone chart is squeezed to the room that it is given; in a column of charts each keeps its height.
    height = "height" if is_alone else str(_HEIGHT)
    centre, *rings = _rings(data["rate"].to_list())
    # In pixels, so that the radar stays round at any width and leaves room for its labels.
    radius = f"max(40, min(width / 2 - 78, {height} / 2 - 26))"

    def placed(frame: pl.DataFrame) -> alt.Chart:
        angle, length = pl.col("spoke") * tau / len(axes), (pl.col("rate") - centre) / (rings[-1] - centre)
        across = [alt.ExprRef(f"width / 2 {sign} {radius}") for sign in "-+"]
        up = [alt.ExprRef(f"{height} / 2 {sign} {radius}") for sign in "+-"]
        return alt.Chart(frame.with_columns(x=length * angle.sin(), y=length * angle.cos())).encode(
            x=alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-1, 1], range=across)),
            y=alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[-1, 1], range=up)),
        )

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


def intervals(data: pl.DataFrame, palette: Sequence[str], shown: Sequence[str], title: str) -> alt.LayerChart:
    base = alt.Chart().encode(
        y=names_axis("axis").scale(paddingInner=0.35),
        yOffset=alt.YOffset("system:N", sort=None),
        color=system_colour(palette, shown, legend=True),
        tooltip=_TOOLTIP,
    )
    x = alt.X(
        "low:Q",
        title=f"{title}, with its 95% interval",
        scale=alt.Scale(zero=False, padding=12, nice=False),
        axis=alt.Axis(format=".0%", tickCount=5, grid=True),
    )
    layers = [
        base.mark_rule(strokeWidth=2.5, strokeCap="round").encode(x=x, x2="high:Q"),
        base.mark_circle(size=55, opacity=1).encode(x="rate:Q"),
    ]
    return alt.LayerChart(data=with_titles(data), layer=layers).properties(height=alt.Step(9))


def with_titles(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(axis=pl.Series(map(titled, table["axis"]), dtype=pl.String))
