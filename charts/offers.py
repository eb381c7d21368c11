"""Charts of prices and of throughput."""

from collections.abc import Sequence
from datetime import timedelta

import altair as alt
import polars as pl

from voicerank.analytics.pricing.quotes import dollars
from voicerank.charts.boards import MOST_LINES
from voicerank.charts.intervals import interval_plot
from voicerank.charts.style import MUTED, ROW_HEIGHT, names_axis, system_colour

PRICE_TITLE = "US dollars per million characters"
SPEED_TITLE = "Characters per second"
_LONGEST_HISTORY = timedelta(days=365)


def price_bars(table: pl.DataFrame, palette: Sequence[str]) -> alt.LayerChart:
    prices = table["price_per_million"]
    labels = pl.Series(["no price" if price is None else dollars(price) for price in prices])
    data = table.select("system", "working", price=prices.fill_null(0), label=labels)
    scale = alt.Scale(domain=[0, 1.25 * max(prices.drop_nulls(), default=0) or 1], nice=False)
    base = alt.Chart().encode(
        y=names_axis(),
        x=alt.X("price:Q", title=PRICE_TITLE, scale=scale, axis=alt.Axis(tickCount=5, format="$,~f")),
        tooltip=["system:N", "working:N"],
    )
    layers = [
        base.mark_bar(size=14, cornerRadiusEnd=2).encode(color=system_colour(palette, table["system"].to_list())),
        base.mark_text(align="left", dx=6, color=MUTED, fontSize=12).encode(text="label:N"),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(ROW_HEIGHT if len(prices) <= 20 else 20))


def speed_ranges(table: pl.DataFrame, palette: Sequence[str]) -> alt.LayerChart:
    timed = table.drop_nulls("chars_per_second").rename({"lower_quartile": "low", "upper_quartile": "high"})
    return interval_plot(timed, "chars_per_second", SPEED_TITLE, palette=palette, format=",.0f")


def speed_lines(table: pl.DataFrame, palette: Sequence[str]) -> alt.LayerChart:
    """The last year of the systems that were fastest when last timed."""
    recent = table.filter(pl.col("date").max() - pl.col("date") < _LONGEST_HISTORY)
    latest = recent.group_by("system", maintain_order=True).last().sort("date", "chars_per_second", descending=True)
    shown = latest["system"].head(MOST_LINES).to_list()
    # A date without a time is midnight in UTC to a browser, so it is drawn on a UTC scale.
    data = recent.filter(pl.col("system").is_in(shown)).with_columns(pl.col("date").cast(pl.String))
    days = alt.Axis(format="%-d %b", tickCount=min(6, data["date"].n_unique()), labelOverlap=True)
    base = alt.Chart().encode(
        x=alt.X("date:T", title=None, axis=days, scale=alt.Scale(type="utc")),
        y=alt.Y("chars_per_second:Q", title=SPEED_TITLE, axis=alt.Axis(tickCount=6)),
        color=system_colour(palette, shown, legend=True),
        tooltip=[
            "system:N",
            alt.Tooltip("utcyearmonthdate(date):T", title="date"),
            alt.Tooltip("chars_per_second:Q", format=",.1f"),
            "timings:Q",
        ],
    )
    return alt.LayerChart(data=data, layer=[base.mark_line(), base.mark_circle(size=22)]).properties(height=440)
