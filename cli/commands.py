"""The decorator that turns a function of a `Study` into a command."""

import inspect
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from inspect import Parameter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import typer

import voicerank
from voicerank.cli.output import note, progress_bar, show, with_flags
from voicerank.cli.parameters import FILTERS, Format, Workspace, grouped
from voicerank.cli.types import Answer, Study
from voicerank.errors import VoicerankError

Command = TypeVar("Command", bound=Callable[..., Any])

BY_MODULE: dict[str, dict[str, Callable[..., None]]] = {}
"""Each command under its name, with the signature that Typer reads."""
_PROVIDED = ("context", "study", "filters")


def command(name: str | None = None) -> Callable[[Command], Command]:
    """Register a command. A `study` parameter adds --workspace, and `filters` adds --where, --since and --until.

    If it is annotated as returning `Answer`, it takes --format and its answer is printed.
    """

    def register(function: Command) -> Command:
        signature = inspect.signature(function)
        takes, prints = signature.parameters, signature.return_annotation is not None
        shared: dict[str, tuple[Any, Any]] = {
            option: (kind, None) for option, kind in FILTERS.items() if "filters" in takes
        }
        shared |= {"format": (Format, "table")} if prints else {}
        shared |= {"workspace": (Workspace, None)} if "study" in takes else {}

        def run(context: typer.Context, **given: Any) -> None:
            chosen = {option: given.pop(option) for option in shared}
            provided: dict[str, Callable[[], Any]] = {
                "context": lambda: context,
                "study": lambda: voicerank.open(_named_workspace(context)),
                "filters": lambda: (
                    {key: chosen[key] for key in FILTERS} | {"where": grouped("--where", chosen["where"])}
                ),
            }
            try:
                answer = function(**given, **{key: make() for key, make in provided.items() if key in takes})
            except VoicerankError as error:
                error.args = (with_flags(context, str(error)),)
                raise
            if prints:
                show(context, answer, chosen["format"])

        own = {p.name: (p.annotation, p.default) for p in takes.values() if p.name not in _PROVIDED}
        parameters = {"context": (typer.Context, Parameter.empty), **own, **shared}
        run.__doc__, run.__annotations__ = function.__doc__, {key: kind for key, (kind, _) in parameters.items()}
        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [Parameter(key, Parameter.KEYWORD_ONLY, annotation=k, default=d) for key, (k, d) in parameters.items()]
        )
        BY_MODULE.setdefault(function.__module__, {})[name or function.__name__.replace("_", "-")] = run
        return function

    return register


def question(declared: Callable[..., None]) -> None:
    """Register a command that passes its options and the filters to the `Study` method of the same name."""

    @wraps(declared)
    def ask(study: Study, filters: Mapping[str, Any], **options: Any) -> Any:
        return getattr(study, declared.__name__)(**options, **filters)

    provided = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in ("study", "filters")]
    parameters = [*provided, *inspect.signature(declared).parameters.values()]
    ask.__signature__ = inspect.Signature(parameters, return_annotation=Answer)  # type: ignore[attr-defined]
    command()(ask)


def study_of(context: typer.Context, files: Sequence[str]) -> Study:
    """These files by themselves, in a workspace that lasts as long as the command."""

    if _named_workspace(context):
        raise VoicerankError(
            "A file is read by itself, so --workspace does not apply. To add it: voicerank import FILE"
        )
    study = voicerank.open(context.with_resource(TemporaryDirectory(ignore_cleanup_errors=True)))
    with progress_bar() as progress, refusals_as_commands(context):
        summary = study.load(*files, progress=progress)
    for text in (summary.headline, *summary.notes):
        note(text)
    return study


@contextmanager
def refusals_as_commands(context: typer.Context) -> Iterator[None]:
    """Words each remedy of an import that stops as a whole command."""
    from voicerank.warehouse.refusals import Refusal

    try:
        yield
    except Refusal as refusal:
        raise VoicerankError(refusal.worded(partial(_import_command, context, refusal.files))) from None


def _import_command(context: typer.Context, files: Sequence[str | None], options: Mapping[str, Any]) -> str:
    words = ["voicerank", "import", *filter(None, files)]
    for name, given in {**options, "workspace": _named_workspace(context)}.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(given, dict):
            words += [word for key, value in given.items() for word in (flag, f"{key}={value}")]
        elif given is not None:
            values = given if isinstance(given, list) else [given]
            words += [flag] if given is True else [word for value in values for word in (flag, str(value))]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _named_workspace(context: typer.Context) -> str | Path | None:
    """--workspace may stand after the command or before it."""
    named: str | Path | None = context.params["workspace"] or context.find_root().params["workspace"]
    return named
