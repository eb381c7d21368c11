"""Charts of gaps, which may lie on either side of zero."""

import altair as alt
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.style import ACCENT, MUTED, PALETTE, colour_where

MOST_ROWS = 60


def signed_plot(table: pl.DataFrame, value: str, title: str, band: float = 0) -> alt.LayerChart:
    """Rows called `name`: blue where clearly above zero, orange where below, and grey where not, or within `band`."""
    plot = interval_plot(table.head(MOST_ROWS).drop_nulls(value), value, title, row="name", format="+.0f", reference=0)
    sides = {f"datum.low > 0 && datum.high >= {band}": ACCENT, f"datum.high < 0 && datum.low <= {-band}": PALETTE[5]}
    plot.layer[1:-1] = [layer.encode(color=colour_where(sides, MUTED)) for layer in plot.layer[1:-1]]
    if band:
        shade = alt.Chart().transform_aggregate(rows="count()").mark_rect(color=MUTED, opacity=0.15)
        plot.layer.insert(0, shade.encode(x=alt.XDatum(-band), x2=alt.X2Datum(band)))
    return plot
