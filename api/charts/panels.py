"""Several charts as one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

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
