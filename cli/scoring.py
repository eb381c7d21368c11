"""Commands on scores and pronunciation."""

from typing import Annotated

from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import question
from voicerank.cli.parameters import By

_Interval = Annotated[
    str, Option(metavar="auto|t", help="auto allows for raters and sentences; t is the textbook interval.")
]
_Corrected = Annotated[
    bool, Option("--corrected", help="Remove each rater's bias, and give erratic raters less weight.")
]
_System = Annotated[str | None, Argument(metavar="SYSTEM", help="Only this system. Default: all.")]


@question
def mos(
    by: By = None,
    interval: _Interval = defaults.INTERVAL,
    corrected: _Corrected = False,
    min_raters: Annotated[int, Option(help="A system with fewer raters is provisional.")] = defaults.MIN_RATERS,
) -> None:
    """Give each system's mean score, with its interval. The scores may be MOS or MUSHRA."""


@question
def mos_differences(
    system: _System = None, by: By = None, interval: _Interval = defaults.INTERVAL, corrected: _Corrected = False
) -> None:
    """Give the gaps between mean scores, with intervals."""


@question
def mos_distribution(by: By = None) -> None:
    """Count how often each system got each score."""


@question
def mos_raters(by: By = None) -> None:
    """List the raters who gave scores, with bias and flags."""


@question
def mos_agreement(by: By = None, corrected: _Corrected = False) -> None:
    """Find where mean scores contradict the votes."""


@question
def segments(by: By = None) -> None:
    """Give the mean score at each point of long recordings."""


@question
def drift(by: By = None) -> None:
    """Test long recordings for drift. Also count artefacts and speaker errors."""


@question
def pronunciation(by: By = None) -> None:
    """Give each system's share of hard spans spoken rightly."""


@question
def failed_spans(
    system: _System = None,
    top: Annotated[int, Option(help="How many spans for each system.")] = defaults.FAILED_SPANS,
    by: By = None,
) -> None:
    """List the spans that each system surely mispronounces."""
