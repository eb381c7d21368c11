"""Commands that open the dashboard."""

from typing import Annotated

from typer import Option

import voicerank
from voicerank.cli.commands import command
from voicerank.cli.output import note
from voicerank.cli.types import Study

LOOPBACK = "127.0.0.1"
Port = Annotated[int | None, Option(min=1, max=65_535, metavar="N", help="Default: the first free port from 8501.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 reaches other machines.")]
Browser = Annotated[bool, Option("--browser/--no-browser", help="Open a browser window.")]


@command()
def demo(port: Port = None, browser: Browser = True) -> None:
    """Open the dashboard on a simulated study. It has a workspace of its own."""
    from voicerank.dashboard.server import serve_dashboard
    from voicerank.dashboard.sharing import Sharing

    study = voicerank.demo()
    note(f"The simulated study is in {study.folder}. Other commands read it with --workspace.")
    serve_dashboard(study.folder, LOOPBACK, port, Sharing(), browser)


@command()
def serve(
    study: Study,
    port: Port = None,
    host: Host = LOOPBACK,
    public: Annotated[bool, Option("--public", help="Show boards, and nothing else, to anyone.")] = False,
    public_field: Annotated[
        list[str] | None, Option(metavar="FIELD", help="A further field that the public may filter by.")
    ] = None,
    allow: Annotated[
        list[str] | None, Option(metavar="EMAIL|@DOMAIN", help="Who may sign in with OpenID Connect.")
    ] = None,
    browser: Browser = True,
) -> None:
    """Open the dashboard on the workspace. Set $VOICERANK_PASSWORD to ask for a shared password."""
    from voicerank.dashboard.server import serve_dashboard
    from voicerank.dashboard.sharing import Sharing

    sharing = Sharing(public, tuple(public_field or ()), tuple(allow or ()))
    serve_dashboard(study.folder, host, port, sharing, browser)
