"""Charts of machine scores. Each says so in an axis title, since a saved picture leaves the page behind."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING

import altair as alt
import polars as pl

from voicerank.analytics.measures import describe
from voicerank.charts.intervals import interval_plot
from voicerank.charts.panels import panels
from voicerank.charts.style import dashed_line, finished, system_colour
from voicerank.errors import NoData

if TYPE_CHECKING:
    from voicerank.answer import Chart
    from voicerank.questions.measure_trust import MeasureAgreement
    from voicerank.questions.measures import Measures, MeasureSegments

MOST_RECORDINGS = 60
_MOST_IN_LEGEND = 10


def mean_plot(answer: Measures) -> Chart:
    meaning = describe(answer.measure)
    table = answer.table.filter(measure=answer.measure).with_columns(
        pl.col("low", "high").fill_null(pl.col("mean")), name=_within(answer.parts, pl.col("system"))
    )
    plots = [
        interval_plot(
            group,
            "mean",
            f"{meaning.title} (machine score)",
            palette=None if answer.parts else answer.palette,
            row="name" if answer.parts else "system",
            format=meaning.format,
        )
        for group in (table.sort("group", maintain_order=True).partition_by("group") if "group" in table else [table])
    ]
    return panels([({"group": f"Group {n}"}, plot) for n, plot in enumerate(plots, start=1)], answer.simulated)


def segment_plot(answer: MeasureSegments) -> Chart:
    """The `MOST_RECORDINGS` with the worst segments."""
    meaning, recording = describe(answer.measure), ["system", "sentence"]
    worst = answer.table.sort("value", descending=meaning.better < 0, maintain_order=True)
    shown = worst.select(recording).unique(maintain_order=True).head(MOST_RECORDINGS)
    data = answer.table.join(shown, recording, how="semi")
    systems = sorted(set(data["system"]))
    minutes = "floor(datum.value / 60) + ':' + format(datum.value % 60, '02.0f')"
    lines = (
        alt.Chart()
        .mark_line(strokeWidth=1.5, opacity=0.8, point=alt.OverlayMarkDef(size=12))
        .encode(
            x=alt.X("segment_start:Q", title="Start of the segment", axis=alt.Axis(labelExpr=minutes, tickCount=6)),
            y=alt.Y(
                "value:Q",
                title=f"{meaning.title} (machine score)",
                scale=alt.Scale(zero=False),
                axis=alt.Axis(format=meaning.format),
            ),
            color=system_colour(answer.palette, systems, legend=len(systems) <= _MOST_IN_LEGEND),
            detail="sentence:N",
            tooltip=["system:N", "sentence:N", "segment_start:Q", alt.Tooltip("value:Q", format=meaning.format)],
        )
    )
    limits = [dashed_line().encode(y=alt.YDatum(limit)) for limit in meaning.sound or () if isfinite(limit)]
    return finished(alt.LayerChart(data=data, layer=[lines, *limits]).properties(height=440), answer.simulated)


def agreement_plots(answer: MeasureAgreement, against: str | None, level: str | None) -> Chart:
    titles = {name: describe(name).title for name in answer.table["measure"]}
    table = answer.table.with_columns(name=_within(answer.parts, pl.col("measure").replace(titles)))
    plots = [
        interval_plot(
            rows.sort("agreement", descending=True, maintain_order=True),
            "agreement",
            f"Same choice as the {panel}" if statistic == "same choice" else f"Correlation with {panel}, by {unit}",
            row="name",
            format=".0%" if statistic == "same choice" else ".2f",
            reference=0.5 if statistic == "same choice" else 0,
        )
        for (panel, unit, statistic), rows in table.group_by("against", "level", "statistic", maintain_order=True)
        if against in (None, panel) and level in (None, unit)
    ]
    if not plots:
        raise NoData(f"No measure was held against {against or 'listeners'} by {level or 'clip or system'}.")
    return finished(plots[0] if len(plots) == 1 else alt.vconcat(*plots), answer.simulated)


def _within(parts: Sequence[str], name: pl.Expr) -> pl.Expr:
    return pl.concat_str(*map(pl.col, parts), name, separator=" · ")
