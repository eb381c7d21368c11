"""Commands on whether the raters can be trusted."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from voicerank.cli.commands import command, question
from voicerank.cli.parameters import By
from voicerank.cli.types import Answer, Filters, Study
from voicerank.errors import VoicerankError

Test = Annotated[str | None, Option(help="The listening test, for an id that several tests use.")]


@command()
def raters(
    study: Study,
    filters: Filters,
    by: By = None,
    flagged: Annotated[bool, Option("--flagged", help="List only the raters with a flag.")] = False,
) -> Answer:
    """Flag raters who seem not to listen, with the evidence. Nobody is excluded."""
    answer = study.raters(by=by, **filters)
    return replace(answer, table=answer.flagged) if flagged else answer


@question
def first_played(by: By = None) -> None:
    """Estimate the advantage of being played first."""


@command()
def exclude(
    study: Study,
    raters: Annotated[list[str] | None, Argument(metavar="RATER", help="Their ids.")] = None,
    flagged: Annotated[bool, Option("--flagged", help="Every rater whom `voicerank raters` flags.")] = False,
    test: Test = None,
    reason: Annotated[str, Option("--note", help="Why, for the record.")] = "",
    apply: Annotated[bool, Option("--apply", help="Exclude them. Without this, nothing changes.")] = False,
) -> Answer:
    """Show how the board changes without some raters. With --apply, leave them out of every answer."""
    from voicerank.warehouse.queries.slices import MISSING

    if not raters and not flagged:
        raise VoicerankError("Name the raters to exclude, or give --flagged.")
    chosen = [(rater, test) for rater in raters or ()]
    if flagged:
        chosen += [(rater, held) for rater, held in study.raters().flagged_ids if test in (None, held or MISSING)]
    preview = study.exclusion_preview(chosen)
    if not apply:
        return replace(preview, notes=(*preview.notes, "Nothing was changed. To exclude them, add --apply."))
    study.exclude_raters(chosen, note=reason)
    return replace(preview, notes=(*preview.notes, f"{study.excluded_raters().headline} Undo: voicerank restore RATER"))


@command()
def restore(
    study: Study,
    raters: Annotated[list[str] | None, Argument(metavar="RATER", help="Their ids.")] = None,
    every: Annotated[bool, Option("--all", help="Every rater who is excluded.")] = False,
    test: Test = None,
) -> Answer:
    """Count excluded raters again."""
    if bool(raters) == every:
        raise VoicerankError("Name the raters to restore, or give --all. List them with: voicerank excluded-raters")
    study.restore_raters(raters or study.excluded_raters().active(test), test=test)
    return study.excluded_raters()


@command()
def excluded_raters(study: Study) -> Answer:
    """List every exclusion of a rater, those taken back too."""
    return study.excluded_raters()
