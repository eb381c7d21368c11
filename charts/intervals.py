"""The plot of estimates with their intervals, one to a row."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import polars as pl

from voicerank.charts.style import ACCENT, MUTED, ROW_HEIGHT, dashed_line, names_axis, system_colour

_MOST_SPACED_ROWS = 20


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
    colour = alt.ColorValue(ACCENT) if palette is None else system_colour(palette, table["system"].to_list())
    tooltip = [
        alt.Tooltip(f"{row}:N"),
        *(alt.Tooltip(f"{name}:Q", format=format) for name in (value, "low", "high")),
    ]
    base = alt.Chart().encode(y=names_axis(row), tooltip=tooltip)
    is_long = table.height > _MOST_SPACED_ROWS
    axis = alt.Axis(format=format, tickCount=6, grid=True, orient="top" if is_long else "bottom")
    # Beside the end of a bar, the number would be read as that end.
    label = base.mark_text(dy=-12, color=MUTED, fontSize=12).encode(x=f"{value}:Q")
    if is_long:
        label = base.mark_text(align="right", color=MUTED, fontSize=12).encode(x=alt.XValue("width"))
    layers = [
        base.mark_rule(strokeWidth=3, strokeCap="round").encode(
            x=alt.X("low:Q", title=title, scale=_scale(data, value, reference), axis=axis), x2="high:Q", color=colour
        ),
        base.mark_point(size=80, opacity=1, strokeWidth=2).encode(x=f"{value}:Q", color=colour),
        base.mark_circle(size=80).encode(x=f"{value}:Q", color=colour, opacity=alt.Opacity("solid:Q", scale=None)),
        label.encode(text=alt.Text(f"{value}:Q", format=format)),
    ]
    if reference is not None:
        layers.insert(0, dashed_line().encode(x=alt.XDatum(reference)))
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(20 if is_long else ROW_HEIGHT + 4))


def mean_plot(table: pl.DataFrame, value: str, title: str, palette: Sequence[str], format: str) -> alt.LayerChart:
    """Each system's mean. One that has no interval is a dot."""
    known = table.with_columns(pl.col("low", "high").fill_null(pl.col(value)))
    return interval_plot(known, value, title, palette=palette, format=format)


def _scale(data: pl.DataFrame, value: str, reference: float | None) -> alt.Scale:
    """The interval of one thin row can be a hundred times the rest, so it runs off the edge instead."""
    widths, values = (data["high"] - data["low"]).drop_nulls().to_numpy(), data[value].drop_nulls().to_list()
    if len(widths):
        values, room = values + ([] if reference is None else [reference]), float(np.median(widths))
        if widths.max() > 3 * (np.ptp(values) + 2 * room) > 0:
            return alt.Scale(domain=[min(values) - 1.5 * room, max(values) + 1.5 * room], clamp=True, nice=False)
    return alt.Scale(zero=False, padding=44, nice=False)
