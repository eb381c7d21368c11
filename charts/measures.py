"""Charts of machine scores. Each says so in an axis title, since a saved picture leaves the page behind."""

from collections.abc import Sequence
from math import isfinite

import altair as alt
import polars as pl

from voicerank.analytics.measures.definitions import describe
from voicerank.charts.intervals import interval_plot
from voicerank.charts.style import Chart, dashed_line, system_colour
from voicerank.errors import NoData

MOST_RECORDINGS = 60
_MOST_IN_LEGEND = 10
Named = Sequence[tuple[str, pl.DataFrame]]


def mean_plots(parts: Named, measure: str, palette: Sequence[str]) -> list[tuple[str, Chart]]:
    """A titled plot for each group of systems that compare."""
    meaning, is_split = describe(measure), bool(parts[0][0])
    table = _together(parts, pl.col("system")).with_columns(pl.col("low", "high").fill_null(pl.col("mean")))
    groups = table.sort("group", maintain_order=True).partition_by("group") if "group" in table else [table]
    title, row, colours = (
        f"{meaning.title} (machine score)",
        "name" if is_split else "system",
        None if is_split else palette,
    )
    return [
        (f"Group {number}", interval_plot(group, "mean", title, palette=colours, row=row, format=meaning.format))
        for number, group in enumerate(groups, start=1)
    ]


def segment_plot(table: pl.DataFrame, measure: str, palette: Sequence[str]) -> Chart:
    """The `MOST_RECORDINGS` with the worst segments."""
    meaning, recording = describe(measure), ["system", "sentence"]
    worst = table.sort("value", descending=meaning.better < 0, maintain_order=True)
    shown = worst.select(recording).unique(maintain_order=True).head(MOST_RECORDINGS)
    data = table.join(shown, recording, how="semi")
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
            color=system_colour(palette, systems, legend=len(systems) <= _MOST_IN_LEGEND),
            detail="sentence:N",
            tooltip=["system:N", "sentence:N", "segment_start:Q", alt.Tooltip("value:Q", format=meaning.format)],
        )
    )
    limits = [dashed_line().encode(y=alt.YDatum(limit)) for limit in meaning.sound or () if isfinite(limit)]
    return alt.LayerChart(data=data, layer=[lines, *limits]).properties(height=440)


def agreement_plots(parts: Named, against: str | None, level: str | None) -> Chart:
    titles = {name: describe(name).title for _, table in parts for name in table["measure"]}
    table = _together(parts, pl.col("measure").replace(titles))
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
    return plots[0] if len(plots) == 1 else alt.vconcat(*plots)


def _together(parts: Named, name: pl.Expr) -> pl.DataFrame:
    """With a `name` for each row, led by that of its part."""
    named = (table.with_columns(name=pl.lit(f"{part} · " if part else "") + name) for part, table in parts)
    return pl.concat(named, how="diagonal_relaxed")
