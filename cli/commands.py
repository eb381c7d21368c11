"""The decorator that turns a function of a `Study` into a command."""

import inspect
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

import voicerank
from voicerank.cli.output import note, progress_bar, show
from voicerank.cli.parameters import FILTERS, Format, Workspace, grouped, parameter
from voicerank.errors import VoicerankError

Command = TypeVar("Command", bound=Callable[..., Any])

BY_MODULE: dict[str, list[click.Command]] = {}
_PROVIDED = ("study", "filters")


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
                del given["workspace"]
                given["study"] = voicerank.open(_named_workspace())
            answer = function(**given)
            if format:
                show(answer, format)

        called = name or function.__name__.replace("_", "-")
        BY_MODULE.setdefault(function.__module__, []).append(
            click.Command(called, callback=run, params=parameters, help=function.__doc__)
        )
        return function

    return register


def study_of(files: Sequence[str]) -> "voicerank.Study":
    """These files by themselves, in a workspace that lasts as long as the command."""
    from tempfile import TemporaryDirectory

    if _named_workspace():
        raise VoicerankError(
            "A file is read by itself, so --workspace does not apply. To add it: voicerank import FILE"
        )
    study = voicerank.open(click.get_current_context().with_resource(TemporaryDirectory(ignore_cleanup_errors=True)))
    with progress_bar() as progress, refusals_as_commands():
        summary = study.load(*files, progress=progress)
    for text in (summary.headline, *summary.notes):
        note(text)
    return study


@contextmanager
def refusals_as_commands() -> Iterator[None]:
    """Words each remedy of an import that stops as a whole command."""
    from voicerank.warehouse.refusals import Refusal

    try:
        yield
    except Refusal as refusal:
        raise VoicerankError(refusal.worded(partial(_import_command, refusal.files))) from None


def _import_command(files: Sequence[str | None], options: Mapping[str, Any]) -> str:
    words = ["voicerank", "import", *filter(None, files)]
    for name, given in {**options, "workspace": _named_workspace()}.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(given, dict):
            words += [word for key, value in given.items() for word in (flag, f"{key}={value}")]
        elif given is not None:
            values = given if isinstance(given, list) else [given]
            words += [flag] if given is True else [word for value in values for word in (flag, str(value))]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _named_workspace() -> Path | None:
    """--workspace may stand after the command or before it."""
    context = click.get_current_context()
    named: Path | None = context.params["workspace"] or context.find_root().params["workspace"]
    return named
