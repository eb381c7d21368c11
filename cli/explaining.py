"""Commands on why a system wins."""

from typing import Annotated

from typer import Option

from voicerank.cli.commands import command, question
from voicerank.cli.parameters import By, grouped
from voicerank.cli.types import Answer, Filters, Study


@question
def axes(by: By = None) -> None:
    """Give each system's win rate on each axis. An axis is a quality such as expressiveness or noise."""


@command()
def drivers(
    study: Study,
    filters: Filters,
    by: By = None,
    holdout: Annotated[
        list[str] | None,
        Option(metavar="FIELD=VALUE", help="Train without this value, such as language=Tamil, and test on it."),
    ] = None,
    accuracy: Annotated[bool, Option("--accuracy", help="Give the accuracy on held-out languages.")] = False,
    system: Annotated[str | None, Option(help="Give the axes on which this system gains and loses.")] = None,
) -> Answer:
    """Find the axes that go with being preferred. Uses XGBoost and SHAP."""
    return study.drivers(by=by, holdout=grouped("--holdout", holdout), accuracy=accuracy, system=system, **filters)
