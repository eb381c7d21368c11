"""Altair charts of frames. Each module loads on first use, since Altair takes longer to import than most answers do."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from voicerank.charts import (
        axes,
        boards,
        drivers,
        frontier,
        gaps,
        intervals,
        matrix,
        measures,
        offers,
        overview,
        quick,
        raters,
        recordings,
        reliability,
        scores,
        style,
        timeline,
        weak_spots,
    )
    from voicerank.charts.style import Chart

__all__ = [
    "Chart",
    "axes",
    "boards",
    "drivers",
    "frontier",
    "gaps",
    "intervals",
    "matrix",
    "measures",
    "offers",
    "overview",
    "quick",
    "raters",
    "recordings",
    "reliability",
    "scores",
    "style",
    "timeline",
    "weak_spots",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
