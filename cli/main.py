"""The `voicerank` program. Command modules import nothing heavy until a command runs."""

import gc
import importlib
import io
import os
import sys
from typing import cast

import click

from voicerank.cli.commands import BY_MODULE
from voicerank.cli.output import note
from voicerank.cli.parameters import Workspace, parameter
from voicerank.errors import VoicerankError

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


class _Sections(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, self.commands))
        for title, commands in _COMMANDS.items():
            formatter.write(f"\n{title}\n")
            with formatter.indentation():
                formatter.write_dl([(str(each.name).ljust(widest), each.get_short_help_str(200)) for each in commands])


app = _Sections(
    "voicerank",
    [each for commands in _COMMANDS.values() for each in commands],
    params=[parameter("workspace", Workspace, None)],
    help="Which text-to-speech system listeners prefer, for which language, why, and how sure you can be.",
    context_settings={"max_content_width": 110, "help_option_names": ["--help", "-h"]},
)
click.version_option(package_name="voicerank", message="%(prog)s %(version)s")(app)


def main() -> None:
    # The matrices are small: BLAS threads cost more to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing the libraries makes many objects and little garbage, so frequent collections only delay it.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a name's script must not lose the whole table.
        cast(io.TextIOWrapper, stream).reconfigure(errors="backslashreplace")
    try:
        app(prog_name="voicerank", windows_expand_args=False)
    except VoicerankError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
        sys.exit(1)
    finally:
        # Spares the exit a search of all those objects for cycles.
        gc.freeze()
