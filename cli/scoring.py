"""Commands on scores and pronunciation."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command
from voicerank.cli.parameters import By

if TYPE_CHECKING:
    from voicerank.questions.answer import Answer
    from voicerank.questions.context import Filters
    from voicerank.study import Study

_Interval = Annotated[
    str, Option(metavar="auto|t", help="auto allows for raters and sentences; t is the textbook interval.")
]
_Corrected = Annotated[
    bool, Option("--corrected", help="Remove each rater's bias, and give erratic raters less weight.")
]
_System = Annotated[str | None, Argument(metavar="SYSTEM", help="Only this system. Default: all.")]


@command()
def mos(
    study: "Study",
    filters: "Filters",
    by: By = None,
    interval: _Interval = defaults.INTERVAL,
    corrected: _Corrected = False,
    min_raters: Annotated[int, Option(help="A system with fewer raters is provisional.")] = defaults.MIN_RATERS,
) -> "Answer":
    """Give each system's mean score, with its interval. The scores may be MOS or MUSHRA."""
    return study.mos(by=by, interval=interval, corrected=corrected, min_raters=min_raters, **filters)


@command()
def mos_differences(
    study: "Study",
    filters: "Filters",
    system: _System = None,
    by: By = None,
    interval: _Interval = defaults.INTERVAL,
    corrected: _Corrected = False,
) -> "Answer":
    """Give the gaps between mean scores, with intervals."""
    return study.mos_differences(system, by=by, interval=interval, corrected=corrected, **filters)


@command()
def mos_distribution(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Count how often each system got each score."""
    return study.mos_distribution(by=by, **filters)


@command()
def mos_raters(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """List the raters who gave scores, with bias and flags."""
    return study.mos_raters(by=by, **filters)


@command()
def mos_agreement(study: "Study", filters: "Filters", by: By = None, corrected: _Corrected = False) -> "Answer":
    """Find where mean scores contradict the votes."""
    return study.mos_agreement(by=by, corrected=corrected, **filters)


@command()
def segments(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Give the mean score at each point of long recordings."""
    return study.segments(by=by, **filters)


@command()
def drift(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Test long recordings for drift. Also count artefacts and speaker errors."""
    return study.drift(by=by, **filters)


@command()
def pronunciation(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Give each system's share of hard spans spoken rightly."""
    return study.pronunciation(by=by, **filters)


@command()
def failed_spans(
    study: "Study",
    filters: "Filters",
    system: _System = None,
    top: Annotated[int, Option(help="How many spans for each system.")] = defaults.FAILED_SPANS,
    by: By = None,
) -> "Answer":
    """List the spans that each system surely mispronounces."""
    return study.failed_spans(system, top=top, by=by, **filters)
