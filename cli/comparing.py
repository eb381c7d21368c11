"""Commands on comparisons and raters."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from voicerank.cli.commands import By, Format, command, grouped
from voicerank.cli.output import note, show
from voicerank.errors import VoicerankError

if TYPE_CHECKING:
    from voicerank.answer import Answer
    from voicerank.questions.base import Filters
    from voicerank.study import Study

GATE_FAILED = 3
"""The exit code of a comparison that fails its gate: 1 is an error, and 2 a wrong use of the command."""

Axis = Annotated[str | None, typer.Option(help="Use the votes on one axis instead of the overall ones.")]
Test = Annotated[str | None, typer.Option(help="The listening test, for an id that several tests use.")]
OneSet = Annotated[list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Selects this set, like --where.")]


@command()
def compare(
    study: "Study",
    filters: "Filters",
    a: Annotated[str, typer.Argument(help="The system that the verdict is about, such as a new checkpoint.")],
    b: Annotated[str, typer.Argument(help="The system to compare it with.")],
    by: By = None,
    margin: Annotated[float, typer.Option(metavar="POINTS", help="A gap surely within this is equivalent.")] = 10,
    gap: Annotated[
        float | None, typer.Option(metavar="POINTS", help="The gap that votes_needed aims at. Default: the observed.")
    ] = None,
    axis: Axis = None,
    axes: Annotated[bool, typer.Option("--axes", help="List the gap on each axis.")] = False,
    slices: Annotated[bool, typer.Option("--slices", help="List the gap in each slice, regressions first.")] = False,
    field: Annotated[
        list[str] | None, typer.Option("--field", metavar="FIELD", help="For --slices, in place of the usual fields.")
    ] = None,
    gate: Annotated[
        str | None,
        typer.Option(
            metavar="better|no-worse",
            help="Exit with 3 unless A is better (or, for no-worse, equivalent). Undecided fails. "
            "With --axes or --slices, being worse on any of them fails too.",
        ),
    ] = None,
    shown_as: Annotated[Format, typer.Option("--format", help="JSON has unrounded numbers.")] = Format.table,
) -> None:
    """Say whether system A is better than system B. If undecided, say how many more votes would settle it."""
    if (axes and slices) or ((axes or slices) and (axis or gap is not None)) or (field and not slices):
        raise VoicerankError("Give only one of --axes, --slices, and --axis or --gap. --field needs --slices.")
    overall = study.compare(a, b, by=by, margin=margin, gap=gap, axis=axis, **filters)
    passed = gate is None or overall.passes(gate)
    if axes or slices:
        answer = (
            study.compare_axes(a, b, by=by, margin=margin, **filters)
            if axes
            else study.compare_slices(a, b, fields=field, by=by, margin=margin, **filters)
        )
        passed &= "worse" not in answer.table["verdict"]
        show(replace(answer, notes=(overall.headline, *answer.notes)), shown_as)
    else:
        show(overall, shown_as)
        if shown_as == Format.table and not axis:
            note("To see whether it falls behind anywhere, add --axes or --slices.")
    if gate is not None:
        note(f'The gate "{gate}" {"passed" if passed else "failed"}.')
        raise typer.Exit(0 if passed else GATE_FAILED)


@command()
def head_to_head(study: "Study", filters: "Filters", by: By = None, axis: Axis = None) -> "Answer":
    """Give each pair's observed and predicted win rates."""
    return study.head_to_head(by=by, axis=axis, **filters)


@command()
def timeline(
    study: "Study",
    filters: "Filters",
    by: By = None,
    period: Annotated[
        str, typer.Option(metavar="auto|day|week|month|quarter|year", help="auto gives at most 16 periods.")
    ] = "auto",
    cumulative: Annotated[bool, typer.Option("--cumulative", help="Count all earlier votes in each period.")] = False,
) -> "Answer":
    """Rate the systems period by period."""
    return study.timeline(period=period, cumulative=cumulative, by=by, **filters)


@command()
def sensitivity(
    study: "Study",
    filters: "Filters",
    by: By = None,
    boards: Annotated[bool, typer.Option("--boards", help="List every variant's leaderboard.")] = False,
) -> "Answer":
    """Check that the ranking survives other methods. Tries other models, weights, and no flagged raters."""
    answer = study.sensitivity(by=by, **filters)
    return replace(answer, table=answer.boards) if boards else answer


@command()
def agreement(
    study: "Study",
    filters: "Filters",
    field: Annotated[str | None, typer.Argument(help="A field with two values, such as judge_kind.")] = None,
    first: OneSet = None,
    second: OneSet = None,
    by: By = None,
) -> "Answer":
    """Compare two sets of votes. For example people and an automatic judge, or native and other listeners."""
    one, other = grouped("--first", first), grouped("--second", second)
    return study.agreement(field, first=one, second=other, by=by, **filters)


@command()
def raters(
    study: "Study",
    filters: "Filters",
    by: By = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="List only the raters with a flag.")] = False,
) -> "Answer":
    """Flag raters who seem not to listen, with the evidence. Nobody is excluded."""
    answer = study.raters(by=by, **filters)
    return replace(answer, table=answer.flagged) if flagged else answer


@command()
def first_played(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Estimate the advantage of being played first."""
    return study.first_played(by=by, **filters)


@command()
def exclude(
    study: "Study",
    raters: Annotated[list[str] | None, typer.Argument(metavar="[RATER]...", help="Their ids.")] = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Every rater whom `voicerank raters` flags.")] = False,
    test: Test = None,
    reason: Annotated[str, typer.Option("--note", help="Why, for the record.")] = "",
    apply: Annotated[bool, typer.Option("--apply", help="Exclude them. Without this, nothing changes.")] = False,
) -> "Answer":
    """Show how the board changes without some raters. With --apply, leave them out of every answer."""
    if not raters and not flagged:
        raise VoicerankError("Name the raters to exclude, or give --flagged.")
    chosen = [(rater, test) for rater in raters or ()]
    if flagged:
        chosen += [(rater, held) for rater, held in study.raters().flagged_ids if test in (None, held)]
    preview = study.exclusion_preview(chosen)
    if not apply:
        return replace(preview, notes=(*preview.notes, "Nothing was changed. To exclude them, add --apply."))
    study.exclude_each(chosen, note=reason)
    return replace(preview, notes=(*preview.notes, f"{study.excluded_raters().headline} Undo: voicerank restore RATER"))


@command()
def restore(
    study: "Study",
    raters: Annotated[list[str] | None, typer.Argument(metavar="[RATER]...", help="Their ids.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every rater who is excluded.")] = False,
    test: Test = None,
) -> "Answer":
    """Count excluded raters again."""
    if bool(raters) == every:
        raise VoicerankError("Name the raters to restore, or give --all. List them with: voicerank excluded-raters")
    study.restore_each([(rater, test) for rater in raters] if raters else study.excluded_raters().active(test))
    return study.excluded_raters()


@command()
def excluded_raters(study: "Study") -> "Answer":
    """List every exclusion of a rater, those taken back too."""
    return study.excluded_raters()
