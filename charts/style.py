"""What all charts share: each system's colour, the stacking of plots, and the label on simulated data."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import altair as alt

PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A7FD1"),
    *("#999933", "#44AA99", "#AA4499"),
)
"""From Okabe and Ito's and Paul Tol's colour-blind-safe sets: the colours that show on light and dark alike."""
ACCENT = PALETTE[0]
MUTED = "#80848F"
"""For text and guides inside a chart, legible on light and dark."""
FEW_TO_MANY = ("#DCEBF5", "#4BA3D6")
ON_CELLS = "#14181F"
"""For text on the light cells of a grid, in either theme."""
ROW_HEIGHT = 30

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart
AnyChart = TypeVar("AnyChart", bound=alt.TopLevelMixin)


def system_colour(palette: Sequence[str], shown: Sequence[str], legend: bool = False) -> alt.Color:
    """Colour by the `system` column. `palette` lists all the study's systems, so each keeps its colour."""
    place = {name: index for index, name in enumerate(dict.fromkeys([*palette, *shown]))}
    colours = [PALETTE[place[name] % len(PALETTE)] for name in shown]
    if legend:
        # In a large study several systems share a colour, and here the colour is all that tells them apart.
        spare = (colour for colour in PALETTE if colour not in colours)
        colours = [next(spare, colour) if colour in colours[:index] else colour for index, colour in enumerate(colours)]
    scale = alt.Scale(domain=list(shown), range=colours)
    key = alt.Legend(orient="top", title=None, labelLimit=0, columns=4, symbolOpacity=1) if legend else None
    return alt.Color("system:N", scale=scale, legend=key)


def colour_where(tests: Mapping[str, str], otherwise: str) -> alt.ColorValue:
    """The colour of the first test that holds. `alt.condition` and `alt.value` cost 30 ms each, in a schema search."""
    return alt.ColorValue(otherwise, condition=[{"test": test, "value": colour} for test, colour in tests.items()])


def names_axis(field: str = "system") -> alt.Y:
    """Names down the side, in the order of the data and never cut off."""
    axis = alt.Axis(
        labelLimit=0, labelOverlap=False, labelFlush=False, ticks=False, domain=False, labelFontSize=13, labelPadding=8
    )
    return alt.Y(f"{field}:N", sort=None, title=None, axis=axis)


def dashed_line() -> alt.Chart:
    """A guide, to be placed with a datum. The aggregate draws it once rather than once for each row."""
    return alt.Chart().transform_aggregate(rows="count()").mark_rule(color=MUTED, strokeDash=[4, 4])


def finished(chart: AnyChart, simulated: bool) -> AnyChart:
    """A saved picture leaves the page behind, so simulated data is labelled in the chart itself."""
    if not simulated:
        return chart
    label = alt.Title("Simulated data", orient="bottom", anchor="end", fontSize=11, fontWeight="normal", color=MUTED)
    return chart.properties(title=label)


def panels(plots: Sequence[tuple[str, Chart]], simulated: bool) -> Chart:
    """The plot of each part of an answer, one under another and each with its title."""
    if len(plots) == 1:
        return finished(plots[0][1], simulated)
    titled = [plot.properties(title=title, width=460) for title, plot in plots]
    column: alt.VConcatChart = alt.vconcat(*titled).resolve_scale(color="independent")
    return finished(column, simulated)


def taken_apart(chart: Chart) -> list[tuple[str, Chart]]:
    """The title and the plot of each of the `panels`; any other chart whole, with no title."""
    if not isinstance(chart, alt.VConcatChart) or not all(isinstance(plot.title, str) for plot in chart.vconcat):
        return [("", chart)]
    # Altair moves data that all the panels share up to the column. The column's title labels simulated data.
    shared = {} if chart.data is alt.Undefined else {"data": chart.data}
    plots: list[tuple[str, Any]] = [(plot.title, plot.properties(**shared)) for plot in chart.vconcat]
    for _, plot in plots:
        plot.title, plot.width = chart.title, alt.Undefined
    return plots
