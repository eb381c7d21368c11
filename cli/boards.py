"""Commands that rank systems and count what a study holds."""

from typing import Annotated

import typer
from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command, question, study_of
from voicerank.cli.parameters import By, Seed
from voicerank.cli.types import Answer, Filters, Study


@command()
def leaderboard(
    context: typer.Context,
    study: Study,
    filters: Filters,
    files: Annotated[
        list[str] | None, Argument(metavar="FILE", help="Rank these files instead of the workspace. Nothing is kept.")
    ] = None,
    by: By = None,
    interval: Annotated[
        str, Option(metavar="auto|vote|rater|sentence", help="auto allows for raters and sentences.")
    ] = defaults.INTERVAL,
    resamples: Annotated[int | None, Option(help="Refits for --interval vote. Default: 500.")] = None,
    anchor: Annotated[str | None, Option(metavar="SYSTEM", help="Make this system read 1000.")] = None,
    min_votes: Annotated[int, Option(help="A system with fewer votes is provisional.")] = defaults.MIN_VOTES,
    model: Annotated[
        str, Option(metavar="bradley-terry|davidson|thurstone", help="davidson models ties in their own right.")
    ] = defaults.MODEL,
    weights: Annotated[
        str, Option(metavar="none|pair|language", help="Give each pair of systems, or language, the same weight.")
    ] = defaults.WEIGHTS,
    axis: Annotated[str | None, Option(help="Rank on one axis instead of the overall vote.")] = None,
    voices: Annotated[bool, Option("--voices", help="Rank each system's voices.")] = False,
    query: Annotated[str | None, Option(metavar="SQL", help="Rank the votes that a query returns.")] = None,
    pool_tests: Annotated[
        bool, Option("--pool-tests", help="Give one board even for listening tests that disagree.")
    ] = False,
    seed: Seed = defaults.SEED,
) -> Answer:
    """Rank the systems, with intervals and rank ranges."""
    return (study_of(context, files) if files else study).leaderboard(
        by=by,
        interval=interval,
        resamples=resamples,
        anchor=anchor,
        min_votes=min_votes,
        model=model,
        weights=weights,
        axis=axis,
        voices=voices,
        query=query,
        pool_tests=pool_tests,
        seed=seed,
        **filters,
    )


@question
def counts(by: By = None) -> None:
    """Count votes, systems, raters and sentences."""


@question
def pairs(by: By = None) -> None:
    """List the pairs of systems that have met, and how often."""


@question
def demographics() -> None:
    """Count raters and votes by each rater attribute."""


@question
def exclusions() -> None:
    """Count the votes that do not count, by reason and date."""
