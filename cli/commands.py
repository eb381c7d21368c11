"""The decorator that turns a function of a `Study` into a command."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import click

import voicerank
from voicerank.cli.output import show
from voicerank.cli.parameters import FILTERS, Format, Workspace, grouped, parameter

Command = TypeVar("Command", bound=Callable[..., Any])

BY_MODULE: dict[str, list[click.Command]] = {}


def command(name: str | None = None) -> Callable[[Command], Command]:
    """Register a command. A `study` parameter adds --workspace, and `filters` adds --where, --since and --until.

    If it is annotated as returning "Answer", it takes --format and its answer is printed.
    """

    def register(function: Command) -> Command:
        signature = inspect.signature(function)
        takes, prints = signature.parameters, signature.return_annotation is not None
        parameters = [parameter(p.name, p.annotation, p.default) for p in takes.values() if p.name not in _PROVIDED]
        parameters += [parameter(option, kind, None) for option, kind in FILTERS.items()] if "filters" in takes else []
        parameters += [parameter("format", Format, "table")] if prints else []
        parameters += [parameter("workspace", Workspace, None)] if "study" in takes else []

        def run(**given: Any) -> None:
            format = given.pop("format") if prints else None
            if "filters" in takes:
                given["filters"] = {option: given.pop(option) for option in FILTERS}
                given["filters"]["where"] = grouped("--where", given["filters"]["where"])
            if "study" in takes:
                before_the_command = click.get_current_context().find_root().params["workspace"]
                given["study"] = voicerank.open(given.pop("workspace") or before_the_command)
            answer = function(**given)
            if format:
                show(answer, format)

        called = name or function.__name__.replace("_", "-")
        BY_MODULE.setdefault(function.__module__, []).append(
            click.Command(called, callback=run, params=parameters, help=function.__doc__)
        )
        return function

    return register


_PROVIDED = ("study", "filters")
