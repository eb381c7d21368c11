"""A chart as an SVG element that can stand inside an HTML page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import vl_convert

from voicerank.charts.style import MUTED

if TYPE_CHECKING:
    from voicerank.answer import Chart

_INK = "#3D4350"
_LOOK = {
    "font": "Arial, Helvetica, sans-serif",
    "padding": 4,
    "aria": False,
    "view": {"stroke": None},
    "axis": {
        "labelColor": _INK,
        "labelFontSize": 11,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#E8EAEF",
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
    },
    "legend": {"labelColor": _INK, "labelFontSize": 12},
}


def as_svgs(chart: Chart, widths: tuple[int, ...]) -> list[str]:
    """The chart laid out afresh at each width in pixels, so that its text keeps its size."""
    spec = chart.to_dict(validate=False)
    return [_drawn(_fitted(spec, width)) for width in widths]


def _fitted(spec: dict[str, Any], width: int) -> dict[str, Any]:
    if "vconcat" in spec:
        # A column of plots cannot fit itself to a width, so a third of it is left for their axes.
        return spec | {"vconcat": [plot | {"width": width * 2 // 3} for plot in spec["vconcat"]]}
    return spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}


def _drawn(spec: dict[str, Any]) -> str:
    svg = vl_convert.vegalite_to_svg(spec, config=_LOOK, allowed_base_urls=[])
    # HTML needs no namespaces, and without them the file holds no address at all.
    return "<svg " + svg[svg.index('version="1.1"') :]
