"""Commands that compare systems, periods, methods and sets of votes."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command, question
from voicerank.cli.output import note, show
from voicerank.cli.parameters import By, Format, grouped
from voicerank.cli.types import Answer, Filters, Study
from voicerank.errors import VoicerankError

if TYPE_CHECKING:
    from voicerank.questions.preference.compare import Gaps

GATE_FAILED = 3
"""The exit code of a comparison that fails its gate: 1 is an error, and 2 a wrong use of the command."""

Axis = Annotated[str | None, Option(help="Use the votes on one axis instead of the overall ones.")]
OneSet = Annotated[list[str] | None, Option(metavar="FIELD=VALUE", help="Selects this set, like --where.")]


@command()
def compare(
    context: typer.Context,
    study: Study,
    filters: Filters,
    a: Annotated[str, Argument(metavar="A", help="The system that the verdict is about, such as a new checkpoint.")],
    b: Annotated[str, Argument(metavar="B", help="The system to compare it with.")],
    by: By = None,
    margin: Annotated[
        float, Option(metavar="POINTS", help="A gap surely within this is equivalent.")
    ] = defaults.MARGIN,
    gap: Annotated[
        float | None, Option(metavar="POINTS", help="The gap that votes_needed aims at. Default: the observed.")
    ] = None,
    axis: Axis = None,
    axes: Annotated[bool, Option("--axes", help="List the gap on each axis.")] = False,
    slices: Annotated[bool, Option("--slices", help="List the gap in each slice, regressions first.")] = False,
    field: Annotated[
        list[str] | None, Option(metavar="FIELD", help="For --slices, in place of the usual fields.")
    ] = None,
    gate: Annotated[
        str | None,
        Option(
            metavar="better|no-worse",
            help="Exit with 3 unless A is surely better, or for no-worse surely within --margin of B or better. "
            "With --axes or --slices, being worse on any of them fails too. A gate is for one test.",
        ),
    ] = None,
    format: Format = "table",
) -> None:
    """Say whether system A is better than system B. If undecided, say how many more votes would settle it."""
    if (axes and slices) or ((axes or slices) and (axis or gap is not None)) or (field and not slices):
        raise VoicerankError("Give only one of --axes, --slices, and --axis or --gap. --field needs --slices.")
    answer: Gaps
    if axes:
        answer = study.compare_axes(a, b, by=by, margin=margin, **filters)
    elif slices:
        answer = study.compare_slices(a, b, fields=field, by=by, margin=margin, **filters)
    else:
        answer = study.compare(a, b, by=by, margin=margin, gap=gap, axis=axis, **filters)
    if gate is not None:
        outcome = answer.gate(gate)
        show(context, outcome.answer, format)
        note(outcome.reason)
        sys.exit(0 if outcome.passed else GATE_FAILED)
    if axes or slices:
        show(
            context,
            replace(answer, notes=(study.compare(a, b, by=by, margin=margin, **filters).headline, *answer.notes)),
            format,
        )
    else:
        show(context, answer, format)
        if format == "table" and not axis:
            note("To see whether it falls behind anywhere, add --axes or --slices.")


@question
def head_to_head(by: By = None, axis: Axis = None) -> None:
    """Give each pair's observed and predicted win rates."""


@question
def timeline(
    by: By = None,
    period: Annotated[
        str, Option(metavar="auto|day|week|month|quarter|year", help="auto gives at most 16 periods.")
    ] = defaults.PERIOD,
    cumulative: Annotated[bool, Option("--cumulative", help="Count all earlier votes in each period.")] = False,
) -> None:
    """Rate the systems period by period."""


@command()
def sensitivity(
    study: Study,
    filters: Filters,
    by: By = None,
    boards: Annotated[bool, Option("--boards", help="List every variant's leaderboard.")] = False,
) -> Answer:
    """Check that the ranking survives other methods. Tries other models, weights, and no flagged raters."""
    answer = study.sensitivity(by=by, **filters)
    return replace(answer, table=answer.boards) if boards else answer


@command()
def agreement(
    study: Study,
    filters: Filters,
    field: Annotated[str | None, Argument(metavar="FIELD", help="A field with two values, such as judge_kind.")] = None,
    first: OneSet = None,
    second: OneSet = None,
    by: By = None,
) -> Answer:
    """Compare two sets of votes. For example people and an automatic judge, or native and other listeners."""
    one, other = grouped("--first", first), grouped("--second", second)
    return study.agreement(field, first=one, second=other, by=by, **filters)
