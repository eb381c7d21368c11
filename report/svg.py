"""Charts as SVG elements that can stand inside an HTML page."""

import hashlib
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from voicerank import charts
from voicerank.charts.style import MUTED
from voicerank.errors import VoicerankError

_SECONDS = 120
_LONGEST_TEXT = 300
_STAND_INS = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n\r"} | dict.fromkeys(
    [*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD
)
"""For the characters that XML forbids. Each control character has a symbol of its own, so names stay apart."""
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


def as_svgs(plots: Sequence[charts.Chart], widths: tuple[int, ...]) -> list[list[str]]:
    """Each chart laid out afresh at each width in pixels, so that its text keeps its size."""
    specs = [_drawable(chart.to_dict(validate=False)) for chart in plots]
    drawn = iter(_drawn([_fitted(spec, width) for spec in specs for width in widths]) if specs else [])
    return [[next(drawn) for _ in widths] for _ in specs]


def _drawable(part: Any) -> Any:
    """Without the characters that end vl-convert, or the long texts that it would measure for minutes."""
    if isinstance(part, dict):
        return {_drawable(name): _drawable(value) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return [_drawable(value) for value in part]
    if not isinstance(part, str):
        return part
    text = part.translate(_STAND_INS)
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[:_LONGEST_TEXT]}… {hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _fitted(spec: dict[str, Any], width: int) -> dict[str, Any]:
    if "vconcat" in spec:
        # A column of plots cannot fit itself to a width, so a third of it is left for their axes.
        return spec | {"vconcat": [plot | {"width": width * 2 // 3} for plot in spec["vconcat"]]}
    return spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}


def _drawn(specs: list[dict[str, Any]]) -> list[str]:
    command = [sys.executable, "-P", "-B", str(Path(__file__).with_name("svg_process.py"))]
    try:
        done = subprocess.run(
            command, input=json.dumps([specs, _LOOK]).encode(), capture_output=True, timeout=_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        cause = "it took too long" if isinstance(error, subprocess.TimeoutExpired) else "vl-convert failed"
        raise VoicerankError(
            f"The report's charts could not be drawn: {cause}. Narrow the report with filters, and try again."
        ) from error
    # HTML needs no namespaces, and without them the file holds no address at all.
    return ["<svg " + svg[svg.index('version="1.1"') :] for svg in json.loads(done.stdout)]
