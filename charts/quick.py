"""A chart of any table that a query returns."""

import altair as alt
import polars as pl

from voicerank.charts.style import ACCENT, PALETTE, Chart, names_axis
from voicerank.errors import NoData, require_choice
from voicerank.warehouse.exports import as_text

MOST_BARS = 100
MOST_POINTS = 5_000


def numeric_columns(table: pl.DataFrame) -> list[str]:
    return [column.name for column in table if column.dtype.is_numeric()]


def quick_chart(table: pl.DataFrame, x: str | None, y: str | None, colour: str | None) -> Chart:
    """Bars for names, a line for times, and points for numbers."""
    numbers = numeric_columns(table)
    if not numbers:
        raise NoData("A chart needs a column of numbers.")
    x, y = x or table.columns[0], y or numbers[-1]
    for name, choices in ((x, table.columns), (y, numbers), (colour or x, table.columns)):
        require_choice("column", name, choices)
    # Fixed names, since Vega reads dots and brackets in a field's name as a path.
    series = as_text(table[colour]).cast(pl.String) if colour else pl.lit("")
    data = table.select(x=as_text(table[x]), y=table[y].cast(pl.Float64), series=series)
    shade = (
        alt.Color("series:N", title=colour, scale=alt.Scale(range=list(PALETTE))) if colour else alt.ColorValue(ACCENT)
    )
    if data["x"].dtype.is_numeric() or data["x"].dtype in (pl.Date, pl.Datetime):
        base = alt.Chart(data.head(MOST_POINTS)).encode(y=alt.Y("y:Q", title=y), color=shade, tooltip=["y:Q"])
        if data["x"].dtype.is_numeric():
            chart: alt.Chart = base.mark_circle(size=60).encode(x=alt.X("x:Q", title=x, scale=alt.Scale(zero=False)))
        else:
            chart = base.mark_line(point=True).encode(x=alt.X("x:T", title=x))
    else:
        bars = data.head(MOST_BARS).with_columns(pl.col("x").cast(pl.String).fill_null("(none)").str.slice(0, 60))
        chart = alt.Chart(bars, height=alt.Step(24)).mark_bar()
        chart = chart.encode(y=names_axis("x"), x=alt.X("y:Q", title=y), color=shade, tooltip=["y:Q"])
    return chart
