"""The `voicerank` program. Command modules import nothing heavy until a command runs."""

import gc
import importlib
import io
import os
import sys
from typing import Annotated, cast

import typer

from voicerank.cli.commands import Workspace, app
from voicerank.cli.output import note
from voicerank.errors import VoicerankError

_SECTIONS = {
    "serving": "Open the dashboard",
    "data": "Bring data in",
    "boards": "Who wins?",
    "comparing": "Is it really better, and can the raters be trusted?",
    "explaining": "Why, and how sure are we?",
    "scoring": "Scores and pronunciation",
    "choosing": "Which should we use?",
    "listening": "Collect answers",
    "measuring": "Machine measures",
    "console": "SQL and copies",
}
for _module, _title in _SECTIONS.items():
    importlib.import_module(f"voicerank.cli.{_module}")
    for _command in app.registered_commands:
        if _command.callback and _command.callback.__module__ == f"voicerank.cli.{_module}":
            _command.rich_help_panel = _title


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"voicerank {version('voicerank')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    workspace: Workspace = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    context.obj = workspace


def main() -> None:
    # The matrices are small: BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing the libraries makes many objects and little garbage, so frequent collections only delay it.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a name's script must not lose the whole table.
        cast(io.TextIOWrapper, stream).reconfigure(errors="backslashreplace")
    try:
        app(prog_name="voicerank")
    except VoicerankError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
        sys.exit(1)
    finally:
        # Spares the exit a search of all those objects for cycles.
        gc.freeze()
