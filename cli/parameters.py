"""The options that commands share, and the reading of NAME=VALUE."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from voicerank.errors import VoicerankError

Workspace = Annotated[
    Path | None, Option(metavar="DIR", help="The workspace. Default: $VOICERANK_WORKSPACE, else ./voicerank-data.")
]
Format = Annotated[Literal["table", "csv", "json"], Option(help="JSON has unrounded numbers.")]
By = Annotated[list[str] | None, Option(metavar="FIELD", help="Answer separately for each value.")]
Seed = Annotated[int, Option(help="For random draws: the same seed gives the same answer.")]
FILTERS = {
    "where": Annotated[
        list[str] | None,
        Option(metavar="FIELD=VALUE", help="Select rows. Values of one field are ORed, fields are ANDed."),
    ],
    "since": Annotated[str | None, Option(metavar="DATE", help="From this day on, such as 2026-03-01.")],
    "until": Annotated[str | None, Option(metavar="DATE", help="Up to and including this day.")],
}


def pairs(option: str, given: Sequence[str] | None) -> list[tuple[str, str]]:
    """The two halves of each NAME=VALUE."""
    for text in given or ():
        if "=" not in text:
            raise VoicerankError(f'{option} takes NAME=VALUE, not "{text}".')
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in given or ())]


def grouped(option: str, given: Sequence[str] | None) -> dict[str, list[str]]:
    """The values of each NAME."""
    values: dict[str, list[str]] = {}
    for name, value in pairs(option, given):
        values.setdefault(name, []).append(value)
    return values
