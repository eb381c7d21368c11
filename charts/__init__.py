"""Altair charts of frames. Each module loads on first use, since Altair takes longer to import than most answers do."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from voicerank.charts import axes, boards, drivers, frontier, gaps, intervals, matrix, measures, offers  # noqa: F401, I001
    from voicerank.charts import overview, quick, raters, recordings, reliability, scores, style  # noqa: F401
    from voicerank.charts import timeline, weak_spots  # noqa: F401
    from voicerank.charts.style import Chart as Chart
else:
    Chart = Any


def __getattr__(name: str) -> ModuleType:
    if not find_spec(f"{__name__}.{name}"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
