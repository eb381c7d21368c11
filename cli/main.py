"""The `voicerank` program. Command modules import nothing heavy until a command runs."""

import gc
import importlib
import io
import os
import signal
import sys
from contextlib import suppress
from typing import Annotated, Any, NoReturn, cast

import typer
from typer.core import TyperGroup

from voicerank.cli.commands import BY_MODULE
from voicerank.cli.output import note
from voicerank.cli.parameters import Workspace
from voicerank.errors import VoicerankError, explained

_SECTIONS = {
    "serving": "Open the dashboard",
    "data": "Bring data in",
    "boards": "Who wins?",
    "comparing": "Is it really better?",
    "explaining": "Why?",
    "weak_spots": "Where does it lose?",
    "planning": "Is the study large enough?",
    "raters": "Can the raters be trusted?",
    "scoring": "Scores and pronunciation",
    "choosing": "Which should we use?",
    "listening": "Collect answers",
    "measuring": "Machine measures",
    "console": "SQL, copies and repair",
}
_COMMANDS = {
    title: BY_MODULE[importlib.import_module(f"voicerank.cli.{module}").__name__] for module, title in _SECTIONS.items()
}


class _Sections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        widest = max(map(len, self.commands))
        for title, names in _COMMANDS.items():
            formatter.write(f"\n{title}\n")
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(widest), self.commands[name].get_short_help_str(200)) for name in names]
                )


app = typer.Typer(
    name="voicerank",
    cls=_Sections,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"max_content_width": 110, "help_option_names": ["--help", "-h"]},
)
for commands in _COMMANDS.values():
    for name, function in commands.items():
        app.command(name)(function)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("voicerank", version("voicerank"))
        raise typer.Exit


@app.callback()
def _before_the_command(
    workspace: Workspace = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Which text-to-speech system listeners prefer, for which language, why, and how sure you can be."""


def main() -> None:
    # The matrices are small: BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing the libraries makes many objects and little garbage, so frequent collections only delay it.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a name's script must not lose the whole table.
        cast(io.TextIOWrapper, stream).reconfigure(errors="backslashreplace")
    interrupts = _watch_for_interrupts()
    try:
        app(prog_name="voicerank", windows_expand_args=False)
    except (Exception, KeyboardInterrupt) as error:
        # Each library turns Ctrl-C into an error of its own.
        if interrupts or isinstance(error, KeyboardInterrupt):
            _fail("Aborted!")
        if isinstance(error, VoicerankError):
            _fail(f"Error: {error}")
        if isinstance(error, OSError):
            _fail(f"Error: {explained(error)}")
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # Spares the exit a search of all those objects for cycles.
        gc.freeze()


def _watch_for_interrupts() -> list[int]:
    """A list that gains an item at Ctrl-C. A second Ctrl-C ends the program at once, which loses nothing."""
    interrupts: list[int] = []

    def interrupt(number: int, _: object) -> None:
        interrupts.append(number)
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    def unraisable(failure: "sys.UnraisableHookArgs") -> None:
        # Raised inside a finaliser, the interrupt would be printed and then ignored.
        if interrupts:
            note("Aborted!")
            os._exit(1)
        sys.__unraisablehook__(failure)

    sys.unraisablehook = unraisable
    # A shell has its background jobs ignore the signal.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
    return interrupts


def _fail(message: str) -> NoReturn:
    note(message)
    # If standard output is what failed, Python's own last try would complain again.
    with suppress(OSError):
        sys.stdout.close()
    sys.exit(1)
