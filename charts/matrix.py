"""A grid of systems against systems."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from voicerank.charts.style import ON_CELLS, Chart, names_axis

MOST_SYSTEMS = 60
_NUMBERED_UP_TO = 10
_MOST_IN_FULL_SIZE = 30
_DIVERGING = ["#F0A35E", "#F4F4F2", "#5FAEDC"]


def system_matrix(
    table: pl.DataFrame,
    order: Sequence[str],
    colour: alt.Color,
    value: str,
    format: str,
    more: Sequence[alt.Tooltip] = (),
) -> alt.LayerChart:
    """Cells of `system` against `opponent`, for the first `MOST_SYSTEMS` of `order`. Use a light colour scale."""
    shown = list(order[:MOST_SYSTEMS])
    data = table.filter(pl.col("system").is_in(shown), pl.col("opponent").is_in(shown))
    few = len(shown) <= _NUMBERED_UP_TO
    across = alt.Axis(orient="top", labelAngle=-40 if few else -90, labelLimit=0, labelOverlap=not few, ticks=False)
    across.labelFontSize = 12 if len(shown) <= _MOST_IN_FULL_SIZE else 9
    base = alt.Chart().encode(
        y=names_axis().scale(domain=shown),
        x=alt.X("opponent:N", title=None, scale=alt.Scale(domain=shown), axis=across),
        tooltip=["system:N", "opponent:N", alt.Tooltip(f"{value}:Q", format=format), *more],
    )
    layers = [base.mark_rect(cornerRadius=2).encode(color=colour.legend(None) if few else colour)]
    if few:
        layers.append(base.mark_text(color=ON_CELLS, fontSize=11).encode(text=alt.Text(f"{value}:Q", format=format)))
    return alt.LayerChart(data=data, layer=layers).properties(height=alt.Step(34 if few else 16))


def matchups(table: pl.DataFrame, show: str) -> Chart:
    """Who beats whom: the "observed" or "predicted" win rates, or their "difference"."""
    centre, span, format = (0.0, 0.1, "+.0%") if show == "difference" else (0.5, 0.35, ".0%")
    scale = alt.Scale(domain=[centre - span, centre, centre + span], range=_DIVERGING, clamp=True, interpolate="rgb")
    colour = alt.Color(f"{show}:Q", title=show.capitalize(), scale=scale, legend=alt.Legend(format=format))
    more = [alt.Tooltip(f"{rate}:Q", format=".1%") for rate in ("observed", "predicted") if rate != show]
    difference = (pl.col("observed") - pl.col("predicted")).round(2) + 0.0
    data = table.select("system", "opponent", "observed", "predicted", "votes", difference=difference).drop_nulls(show)
    order = table["system"].unique(maintain_order=True).to_list()
    return system_matrix(data, order, colour, show, format, [*more, alt.Tooltip("votes:Q", format=",")])
