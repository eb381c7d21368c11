"""Commands on why a system wins."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerank.cli.commands import By, Seed, command, grouped
from voicerank.cli.output import note

if TYPE_CHECKING:
    from voicerank.answer import Answer
    from voicerank.questions.base import Filters
    from voicerank.study import Study

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of clips.")]
System = Annotated[str, typer.Argument(metavar="SYSTEM", help="The system to look into.")]
Top = Annotated[int, typer.Option(metavar="N", help="How many of the worst sentences; 0 for all.")]


@command()
def axes(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Give each system's win rate on each axis. An axis is a quality such as expressiveness or noise."""
    return study.axes(by=by, **filters)


@command()
def drivers(
    study: "Study",
    filters: "Filters",
    by: By = None,
    holdout: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="Train without this value, such as language=Tamil, and test on it."),
    ] = None,
    accuracy: Annotated[bool, typer.Option("--accuracy", help="Give the accuracy on held-out languages.")] = False,
    system: Annotated[str | None, typer.Option(help="Give the axes on which this system gains and loses.")] = None,
) -> "Answer":
    """Find the axes that go with being preferred. Uses XGBoost and SHAP."""
    return study.drivers(by=by, holdout=grouped("--holdout", holdout), accuracy=accuracy, system=system, **filters)


@command()
def reliability(
    study: "Study",
    filters: "Filters",
    unit: Annotated[str, typer.Option(metavar="rater|sentence|vote", help="What to draw.")] = "rater",
    systems: Annotated[int | None, typer.Option(metavar="N", help="Rank N random systems in each draw.")] = None,
    draws: Annotated[int | None, typer.Option(help="Draws at each size. Default: 200, fewer for large boards.")] = None,
    by: By = None,
    seed: Seed = 1,
) -> "Answer":
    """Show how the ranking settles with more raters. Also how its intervals narrow, and likewise for sentences."""
    return study.reliability(unit, systems=systems, draws=draws, by=by, seed=seed, **filters)


@command()
def plan(
    study: "Study",
    filters: "Filters",
    margin: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Aim for ± this. Default: about 70% of today's widest.")
    ] = None,
    gap: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Aim to detect a gap of this size in 80% of studies.")
    ] = None,
    system: Annotated[
        list[str] | None, typer.Option("--system", metavar="SYSTEM", help="Plan for this system alone. Repeatable.")
    ] = None,
    cost_per_vote: Annotated[float | None, typer.Option(help="The cost of one vote, in any currency.")] = None,
    cost_per_rater: Annotated[float | None, typer.Option(help="The cost of recruiting one rater.")] = None,
    cost_per_sentence: Annotated[float | None, typer.Option(help="The cost of one new sentence's clips.")] = None,
    by: By = None,
) -> "Answer":
    """Work out the raters or sentences still needed. Given prices, it adds their cost."""
    return study.plan(
        margin=margin,
        gap=gap,
        systems=system or (),
        cost_per_vote=cost_per_vote,
        cost_per_rater=cost_per_rater,
        cost_per_sentence=cost_per_sentence,
        by=by,
        **filters,
    )


@command()
def weaknesses(study: "Study", filters: "Filters", system: System, top: Top = 50, by: By = None) -> "Answer":
    """List the sentences on which a system does worst. Only losses beyond what its opponents predict count."""
    return study.weaknesses(system, top=top or None, by=by, **filters)


@command()
def weak_slices(study: "Study", filters: "Filters", system: System, by: By = None) -> "Answer":
    """List the slices in which a system does worst. Only losses beyond what its opponents predict count."""
    return study.weak_slices(system, by=by, **filters)


@command()
def regression_set(study: "Study", filters: "Filters", system: System, top: Top = 50) -> "Answer":
    """List a system's weak sentences, to test it on again. The result is an importable table of sentences."""
    return study.regression_set(system, top=top or None, **filters)


@command()
def sentence_votes(
    study: "Study",
    filters: "Filters",
    system: System,
    sentence: Annotated[str, typer.Argument(metavar="SENTENCE", help="The sentence's id.")],
) -> "Answer":
    """List a system's votes on one sentence. Each has the axes lost and both clips."""
    return study.sentence_votes(system, sentence, **filters)


@command()
def register_audio(study: "Study", folder: Folder) -> None:
    """Let the dashboard play the clips in a folder. It plays none from anywhere else."""
    note(f"Clips in {study.register_audio(folder)} can now be played.")


@command()
def unregister_audio(study: "Study", folder: Folder) -> None:
    """Stop playing clips from a folder. No file is touched."""
    study.unregister_audio(folder)
    note(f"Clips in {folder} are no longer played.")


@command()
def audio_folders(study: "Study") -> "Answer":
    """List the folders from which clips are played."""
    return study.audio_folders()
