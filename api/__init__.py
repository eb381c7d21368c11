"""Which text-to-speech system listeners prefer, for which language, why, and how sure you can be.

study = voicerank.open("my-study")
study.load("votes.csv")
study.leaderboard(where={"language": "Tamil"}).table
"""

from __future__ import annotations

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from voicerank.errors import NoData, VoicerankError

if TYPE_CHECKING:
    from voicerank.study import Study

__all__ = ["NoData", "Study", "VoicerankError", "demo", "open"]

# These libraries report to their makers unless told not to before they load. Engines inherit the setting.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    DISABLE_SAFETENSORS_CONVERSION="1",  # Transformers would ask a service to convert the model that it loads.
)

# The first import of a subpackage binds its name here, which must not come after the function of the same name.
import_module("voicerank.demo")


def open(workspace: str | Path | None = None) -> Study:
    """The study in a folder: `workspace`, else $VOICERANK_WORKSPACE, else ./voicerank-data.

    The first write creates the folder.
    """
    from voicerank.study import Study

    return Study(workspace)


def demo() -> Study:
    """A simulated study in a workspace of its own, which is built on first use."""
    from voicerank.simulation import open_demo

    return open_demo()


def __getattr__(name: str) -> type[Study]:
    # The command line imports this package too, and its --help should not wait for polars and DuckDB.
    if name == "Study":
        from voicerank.study import Study

        return Study
    raise AttributeError(f"module 'voicerank' has no attribute {name!r}")
