"""Commands on how large a study must be."""

from typing import Annotated

from typer import Option

from voicerank import defaults
from voicerank.cli.commands import question
from voicerank.cli.parameters import By, Seed


@question
def reliability(
    unit: Annotated[str, Option(metavar="rater|sentence|vote", help="What to draw.")] = defaults.UNIT,
    systems: Annotated[int | None, Option(metavar="N", help="Rank N random systems in each draw.")] = None,
    draws: Annotated[int | None, Option(help="Draws at each size. Default: 200, fewer for large boards.")] = None,
    by: By = None,
    seed: Seed = defaults.SEED,
) -> None:
    """Show how the ranking settles with more raters. Also how its intervals narrow, and likewise for sentences."""


@question
def plan(
    margin: Annotated[
        float | None, Option(metavar="POINTS", help="Aim for ± this. Default: about 70% of today's widest.")
    ] = None,
    gap: Annotated[
        float | None, Option(metavar="POINTS", help="Aim to detect a gap of this size in 80% of studies.")
    ] = None,
    systems: Annotated[
        list[str] | None, Option("--system", metavar="SYSTEM", help="Plan for this system alone. Repeatable.")
    ] = None,
    cost_per_vote: Annotated[float | None, Option(help="The cost of one vote, in any currency.")] = None,
    cost_per_rater: Annotated[float | None, Option(help="The cost of recruiting one rater.")] = None,
    cost_per_sentence: Annotated[float | None, Option(help="The cost of one new sentence's clips.")] = None,
    by: By = None,
) -> None:
    """Work out the raters or sentences still needed. Given prices, it adds their cost."""
