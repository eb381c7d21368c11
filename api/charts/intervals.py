"""The plot of estimates with their intervals, one to a row."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from voicerank.charts.style import ACCENT, MUTED, ROW_HEIGHT, dashed_line, names_axis, system_colour


def interval_plot(
    table: pl.DataFrame,
    value: str,
    title: str,
    *,
    palette: Sequence[str] | None = None,
    row: str = "system",
    format: str = ".0f",
    reference: float | None = None,
) -> alt.LayerChart:
    """Plot `value` between `low` and `high`. Rows whose `status` is provisional get a hollow mark."""
    provisional = pl.col("status") == "provisional" if "status" in table.columns else pl.lit(False)
    data = table.select(*dict.fromkeys([row, value, "low", "high"]), solid=(~provisional).cast(pl.Int8))
    colour = alt.value(ACCENT) if palette is None else system_colour(palette, table["system"].to_list())
    tooltip = [
        alt.Tooltip(f"{row}:N"),
        *(alt.Tooltip(f"{name}:Q", format=format) for name in (value, "low", "high")),
    ]
    base = alt.Chart().encode(y=names_axis(row), tooltip=tooltip)
    axis = alt.Axis(format=format, tickCount=6, grid=True)
    x = alt.X("low:Q", title=title, scale=alt.Scale(zero=False, padding=36, nice=False), axis=axis)
    layers = [
        base.mark_rule(strokeWidth=3, strokeCap="round").encode(x=x, x2="high:Q", color=colour),
        base.mark_point(size=80, opacity=1, strokeWidth=2).encode(x=f"{value}:Q", color=colour),
        base.mark_circle(size=80).encode(x=f"{value}:Q", color=colour, opacity=alt.Opacity("solid:Q", scale=None)),
        base.mark_text(align="left", dx=10, color=MUTED, fontSize=12).encode(
            x="high:Q", text=alt.Text(f"{value}:Q", format=format)
        ),
    ]
    if reference is not None:
        guide = dashed_line()
        layers.insert(0, guide.encode(x=alt.datum(reference)))
    step = ROW_HEIGHT if table.height <= 20 else 20
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(step))
