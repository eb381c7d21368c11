"""Charts of each system's place on several leaderboards."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from voicerank.charts.style import MUTED, Chart, names_axis, system_colour

MOST_LINES = 10


def _places_down(row: str, palette: Sequence[str], shown: Sequence[str]) -> alt.Chart:
    """The base of a chart that follows each system's `place` from one `row` to the next."""
    axis = alt.Axis(orient="top", tickMinStep=1, format="d", grid=True, gridColor=MUTED, gridOpacity=0.15)
    return alt.Chart().encode(
        x=alt.X("place:Q", title="Place", axis=axis, scale=alt.Scale(zero=False, nice=False, padding=20)),
        y=names_axis(row),
        color=system_colour(palette, shown, legend=True),
    )


def rank_shifts(boards: Sequence[tuple[str, pl.DataFrame]], palette: Sequence[str], systems: Sequence[str]) -> Chart:
    """A line for each system down the boards. A hollow mark is a place that the votes do not settle."""
    shown = systems[:MOST_LINES]
    data = pl.concat(
        table.select(
            "system",
            "ranks",
            board=pl.lit(name),
            order=pl.lit(index),
            place=pl.int_range(1, pl.len() + 1),
            settled=(pl.col("rank") == pl.col("rank_worst")).cast(pl.Int8),
        )
        for index, (name, table) in enumerate(boards)
    ).filter(pl.col("system").is_in(shown))
    base = _places_down("board", palette, shown).encode(tooltip=["system:N", "board:N", "ranks:N"])
    layers = [
        base.mark_line(strokeWidth=2, opacity=0.55).encode(order="order:Q"),
        base.mark_point(size=110, opacity=1, strokeWidth=2),
        base.mark_circle(size=110).encode(opacity=alt.Opacity("settled:Q", scale=None)),
    ]
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(36))


def places(data: pl.DataFrame, palette: Sequence[str]) -> Chart:
    """Each system's `place` under each `variant`."""
    shown = data["system"].unique(maintain_order=True).head(MOST_LINES).to_list()
    numbers = [alt.Tooltip(f"{name}:Q", format=".0f") for name in ("rating", "low", "high")]
    base = _places_down("variant", palette, shown).encode(tooltip=["system:N", "variant:N", *numbers])
    layers = [base.mark_line(opacity=0.55).encode(order="index:Q"), base.mark_circle(size=130, opacity=1)]
    data = data.filter(pl.col("system").is_in(shown)).with_row_index()
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(36))
