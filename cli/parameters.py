"""A function's annotated parameters as Click's options and arguments, and those that commands share."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

import click

from voicerank.errors import VoicerankError


class Option:
    """Marks a parameter as an option, named after it unless `flag` is given. The keywords are Click's."""

    def __init__(self, flag: str | None = None, **settings: Any) -> None:
        self.flag, self.settings = flag, settings


class Argument(Option):
    """Marks a parameter as positional."""


Workspace = Annotated[
    Path | None, Option(metavar="DIR", help="The workspace. Default: $VOICERANK_WORKSPACE, else ./voicerank-data.")
]
Format = Annotated[str, Option(type=click.Choice(["table", "csv", "json"]), help="JSON has unrounded numbers.")]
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


def parameter(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> click.Parameter:
    """A list may be repeated, a bool is a flag, and a parameter without a default is required."""
    declared, marker = get_args(annotation)
    given = get_args(declared)[0] if isinstance(declared, UnionType) else declared
    repeats = get_origin(given) is list
    single = get_args(given)[0] if repeats else given
    required = default is inspect.Parameter.empty
    settings: dict[str, Any] = {"required": True} if required else {"required": False, "default": default}
    settings["type"] = click.Path(path_type=Path, readable=False) if single is Path else single
    if isinstance(marker, Argument):
        return click.Argument([name], nargs=-1 if repeats else 1, **settings | marker.settings)
    flag = marker.flag or f"--{name.replace('_', '-')}"
    settings |= {"multiple": repeats, "is_flag": single is bool, "show_default": single is not bool}
    return click.Option([flag, name], **settings | marker.settings)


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
