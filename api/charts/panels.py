"""Several charts as one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import altair as alt

from voicerank.charts.style import finished
from voicerank.questions.parts import name_of

if TYPE_CHECKING:
    from voicerank.answer import Chart


def panels(plots: Sequence[tuple[Mapping[str, str], Chart]], simulated: bool) -> Chart:
    """The plot of each part of an answer, one under another and titled by the part's labels."""
    if len(plots) == 1:
        return finished(plots[0][1], simulated)
    titled = [plot.properties(title=name_of(labels), width=460) for labels, plot in plots]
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
