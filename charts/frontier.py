"""Rating against price or speed, with the frontier."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import numpy as np
import polars as pl

from voicerank.charts.labelling import SIDES, place_labels
from voicerank.charts.offers import PRICE_TITLE, SPEED_TITLE
from voicerank.charts.style import MUTED, Chart, dashed_line, system_colour

_HEIGHT = 420
_SMALLEST_PLOT = (270, 300)
"""The plotting area on a phone, in pixels. Names that do not collide there do not collide anywhere."""
_MARGIN = 0.1
_FADED = 0.35
_MOST_NAMED = 12
"""Beyond this, all but the frontier and the pick are grey dots."""


@dataclass(frozen=True)
class TradeOff:
    column: str
    frontier: str
    limit_name: str
    title: str
    format: str
    step: str
    """How the frontier runs between two systems: level until the better one comes within reach."""
    sides: tuple[str, str]
    """Where a name is clear of the line, for a system behind it and for one on it."""


PRICE = TradeOff(
    "price_per_million",
    "on_frontier",
    "Budget",
    PRICE_TITLE,
    "$,.6~r",
    "step-after",
    ("right", "upper left"),
)
SPEED = TradeOff(
    "chars_per_second",
    "on_speed_frontier",
    "Minimum",
    SPEED_TITLE,
    ",.6~r",
    "step-before",
    ("left", "upper right"),
)


def trade_off(
    table: pl.DataFrame, against: TradeOff, limit: float | None, palette: Sequence[str], pick: str | None
) -> Chart:
    values = table[against.column].to_numpy()
    # Prices span orders of magnitude, but a free system has no place on a logarithmic scale.
    logarithmic = bool(values.min() > 0 and values.max() > 5 * values.min())
    along = np.log(values) if logarithmic else values
    across, up = _padded(along.min(), along.max()), _padded(min(table["low"]), max(table["high"]))
    domain = np.exp(across).tolist() if logarithmic else list(across)
    table = table.with_columns(strength=pl.when(pl.col("ruled_out").is_null()).then(1.0).otherwise(_FADED))
    backdrop = table.clear()
    if table.height > _MOST_NAMED:
        matters = pl.col(against.frontier) | pl.col("system").eq_missing(pick)
        table, backdrop, along = table.filter(matters), table.remove(matters), along[table.select(matters).to_series()]
    spots = np.column_stack([np.interp(along, across, (0, 1)), np.interp(table["rating"], up, (1, 0))])
    in_turn = np.lexsort((table["ruled_out"].is_not_null(), ~table[against.frontier], table["system"].ne_missing(pick)))
    wishes = {index: against.sides[table[against.frontier][index]] for index in in_turn.tolist()}
    limit = limit if limit is not None and domain[0] < limit < domain[1] else None
    line = float(np.interp(np.log(limit) if logarithmic else limit, across, (0, 1))) if limit is not None else None
    sides = place_labels(table["system"].to_list(), spots, _SMALLEST_PLOT, wishes, line)
    data = table.select(
        *("system", "rating", "low", "high", "strength", against.column),
        frontier=against.frontier,
        side=pl.Series(sides, dtype=pl.String),
        solid=pl.col("status") != "provisional",
    )
    axis = alt.Axis(
        format=against.format, values=_ticks(domain[0], domain[1], logarithmic), tickCount=5, labelOverlap=True
    )
    scale = alt.Scale(type="log" if logarithmic else "linear", domain=domain, nice=False)
    x = alt.X(f"{against.column}:Q", title=against.title, scale=scale, axis=axis)
    ratings = alt.Scale(domain=list(up), nice=False)
    y = alt.Y("rating:Q", title="Rating", scale=ratings, axis=alt.Axis(format="d", tickCount=6))
    base = alt.Chart().encode(x=x, y=y)
    tooltip = [
        alt.Tooltip("system:N"),
        alt.Tooltip("rating:Q", format=".0f"),
        alt.Tooltip(f"{against.column}:Q", format=",.2f"),
    ]
    strength = alt.Opacity("strength:Q", scale=None)
    marks = base.encode(
        color=system_colour(palette, table["system"].to_list()),
        opacity=strength,
        tooltip=tooltip,
    )
    layers = [
        base.transform_filter("datum.frontier").mark_line(color=MUTED, strokeWidth=1.5, interpolate=against.step),  # type: ignore[arg-type]
        marks.mark_rule(strokeWidth=2).encode(y="low:Q", y2="high:Q"),
        marks.mark_point(size=80, strokeWidth=2),
        marks.transform_filter("datum.solid").mark_circle(size=80),
    ]
    if backdrop.height:
        dots = alt.Chart(backdrop.select("system", "rating", against.column, strength=0.7 * pl.col("strength")))
        layers.insert(0, dots.mark_circle(size=36, color=MUTED).encode(opacity=strength, x=x, y=y, tooltip=tooltip))
    for side in dict.fromkeys(filter(None, sides)):
        dx, dy = SIDES[side]
        named = base.transform_filter(alt.datum.side == side).encode(text="system:N")
        layers.append(named.mark_text(align="left" if dx > 0 else "right", dx=dx, dy=dy, fontSize=12, color=MUTED))
    if limit is not None:
        guide = dashed_line().encode(x=alt.XDatum(limit))
        name = guide.mark_text(text=against.limit_name, align="left", dx=5, dy=-8, color=MUTED, fontSize=12)
        layers += [guide, name.encode(y=alt.YValue("height"))]
    return alt.LayerChart(data=data, layer=layers).properties(height=_HEIGHT)


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = _MARGIN * (high - low or abs(high) or 1)
    return float(low - margin), float(high + margin)


def _ticks(low: float, high: float, logarithmic: bool) -> list[float]:
    """Round numbers, and never a negative price in the margin."""
    if logarithmic:
        steps = (1, 2, 5) if high < 1_000 * low else (1,)
        ticks = [
            step * 10.0**power for power in range(int(np.log10(low)) - 1, int(np.log10(high)) + 1) for step in steps
        ]
    else:
        size = 10.0 ** np.floor(np.log10((high - low) / 6))
        size *= next(step for step in (1, 2, 5, 10) if (high - low) / (size * step) <= 6)
        ticks = (size * np.arange(max(0, low // size), high // size + 1)).tolist()
    return [tick for tick in ticks if low <= tick <= high]
