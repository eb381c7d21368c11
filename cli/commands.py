"""The decorators that turn a function of a `Study` into a command, with the options that commands share."""

import inspect
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

import voicerank
from voicerank.errors import VoicerankError

Command = TypeVar("Command", bound=Callable[..., Any])


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Workspace = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The workspace. Default: $VOICERANK_WORKSPACE, else ./voicerank-data."),
]
By = Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Answer separately for each value.")]
Seed = Annotated[int, typer.Option(help="For random draws: the same seed gives the same answer.")]
_WHERE = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=VALUE", help="Select rows. Values of one field are ORed, fields are ANDed."),
]
_FILTERS = {
    "where": _WHERE,
    "since": Annotated[str | None, typer.Option(metavar="DATE", help="From this day on, such as 2026-03-01.")],
    "until": Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day.")],
}

app = typer.Typer(
    help="Which text-to-speech system listeners prefer, for which language, why, and how sure you can be.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="rich",
    pretty_exceptions_enable=False,
)


def command(name: str | None = None) -> Callable[[Command], Command]:
    """Register a command. A `study` parameter adds --workspace, and `filters` adds --where, --since and --until.

    If it is annotated as returning "Answer", it takes --format and its answer is printed.
    """

    def register(function: Command) -> Command:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.name not in ("study", "filters")]
        shared: dict[str, tuple[Any, Any]] = {}
        if "filters" in signature.parameters:
            shared |= {option: (annotation, None) for option, annotation in _FILTERS.items()}
        if signature.return_annotation is not None:
            shared["format"] = (
                Annotated[Format, typer.Option(help="JSON has unrounded numbers.")],
                Format.table,
            )
        if "study" in signature.parameters:
            shared["workspace"] = (Workspace, None)

        def run(context: typer.Context, **given: Any) -> None:
            format = given.pop("format", None)
            if "filters" in signature.parameters:
                given["filters"] = {option: given.pop(option) for option in _FILTERS}
                given["filters"]["where"] = grouped("--where", given["filters"]["where"])
            if "study" in signature.parameters:
                given["study"] = voicerank.open(given.pop("workspace") or context.obj)
            if (answer := function(**given)) is not None:
                from voicerank.cli.output import show

                show(answer, format)

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = [
            inspect.Parameter("context", keyword, annotation=typer.Context),
            *(parameter.replace(kind=keyword) for parameter in own),
            *(inspect.Parameter(option, keyword, annotation=a, default=d) for option, (a, d) in shared.items()),
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        run.__module__ = function.__module__
        app.command(name or function.__name__.replace("_", "-"), help=function.__doc__)(run)
        return function

    return register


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
