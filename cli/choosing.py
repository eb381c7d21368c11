"""Commands on prices, the shortlist and the report."""

from pathlib import Path
from typing import Annotated

from typer import Option

from voicerank import defaults
from voicerank.cli.commands import command, question
from voicerank.cli.output import note
from voicerank.cli.parameters import By, Seed
from voicerank.cli.types import Filters, Study

MaxPrice = Annotated[float | None, Option(metavar="USD", help="The budget per million characters.")]
MinSpeed = Annotated[float | None, Option(metavar="N", help="The fewest characters per second.")]
OpenWeights = Annotated[bool, Option("--open-weights", help="Only systems with open weights.")]
Provider = Annotated[list[str] | None, Option(metavar="NAME", help="Only this provider's systems. Repeatable.")]


@question
def shortlist(
    max_price: MaxPrice = None,
    min_speed: MinSpeed = None,
    open_weights: OpenWeights = False,
    provider: Provider = None,
    by: By = None,
    interval: Annotated[
        str, Option(metavar="auto|vote|rater|sentence", help="As for leaderboard.")
    ] = defaults.INTERVAL,
    min_votes: Annotated[int, Option(help="A system with fewer votes is provisional.")] = defaults.MIN_VOTES,
    seed: Seed = defaults.SEED,
) -> None:
    """Recommend a system within a budget and other limits. Limits hide rows and change no rating."""


@question
def prices(
    by: By = None,
    plans: Annotated[bool, Option("--plans", help="List every plan, not just the one that is used.")] = False,
) -> None:
    """Convert prices to US dollars per million characters. Shows the working."""


@question
def throughput(
    by: By = None,
    history: Annotated[bool, Option("--history", help="Give the figure as it stood on each day.")] = False,
) -> None:
    """Give each system's characters per second. It is the median of its last three days of timings."""


@command()
def report(
    study: Study,
    filters: Filters,
    out: Annotated[Path, Option(metavar="FILE.html", help="Where to write it.")],
    title: Annotated[str | None, Option(help="The report's heading.")] = None,
    max_price: MaxPrice = None,
    min_speed: MinSpeed = None,
    open_weights: OpenWeights = False,
    provider: Provider = None,
    grid: Annotated[str | None, Option(metavar="FIELD", help="The grid's rows. Default: language.")] = None,
    public_field: Annotated[
        list[str] | None, Option(metavar="FIELD", help="A further field that the report may name.")
    ] = None,
) -> None:
    """Write one self-contained HTML file to send or print. It holds no rater ids."""
    made = study.report(
        out,
        title=title,
        max_price=max_price,
        min_speed=min_speed,
        open_weights=open_weights,
        provider=provider,
        grid=grid,
        public_fields=public_field or (),
        **filters,
    )
    note(made.headline)
    note(f"Wrote {out}{', from simulated data' if made.simulated else ''}.")
