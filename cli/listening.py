"""Commands that collect answers."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command
from voicerank.cli.output import note, progress_bar
from voicerank.cli.serving import LOOPBACK, Browser, Host, Port
from voicerank.cli.types import Answer, Study

ConfigFile = Annotated[Path, Argument(metavar="CONFIG.toml", help="The settings of the test or the arena.")]


@command()
def listen(
    study: Study,
    source: Annotated[
        Path, Argument(metavar="CLIPS|CONFIG.toml", help="A folder of <system>/<sentence>.wav, or settings.")
    ],
    port: Port = None,
    host: Host = LOOPBACK,
    name: Annotated[str | None, Option(help="The test to begin or continue. Default: named after the source.")] = None,
    browser: Browser = True,
) -> None:
    """Serve a blind listening test or a live arena, and nothing else. Answers go into the workspace."""
    from voicerank.dashboard.listener_server import serve_listeners

    test = study.listening_test(source, name=name)
    note(f'Answers to "{test.config.name}" go to {study.folder}. Watch them with: voicerank serve')
    if host == LOOPBACK:
        note("Only this machine can open the test. For listeners elsewhere, add: --host 0.0.0.0")
    serve_listeners(test, host, port, browser)


@command()
def generate(
    study: Study,
    config: ConfigFile,
    sentences: Annotated[
        Path, Argument(metavar="SENTENCES", help="A table with a column text, or a .txt with one to a line.")
    ],
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: the clips of the settings.")] = None,
) -> Answer:
    """Speak each sentence with each engine into a folder of clips, timing each. Run it again to resume."""
    with progress_bar() as progress:
        return study.generate(config, sentences, out=out, progress=progress)


@command()
def invite(
    study: Study,
    config: ConfigFile,
    raters: Annotated[list[str], Argument(metavar="RATER", help="The ids that their answers will carry.")],
    url: Annotated[str, Option(help="Where listeners reach the test.")] = defaults.URL,
) -> Answer:
    """Print a personal link for each rater of a test with invitations = true."""
    return study.invite(config, raters, url=url)


@command()
def listeners(study: Study) -> Answer:
    """List who has opened a listening test, how many answers they gave, and whether they finished."""
    return study.listeners()
