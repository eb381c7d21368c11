"""Starting a Streamlit server on one of this package's entry scripts."""

import os
import socket
from collections.abc import Mapping
from pathlib import Path

from voicerank.dashboard.sharing import PASSWORD_VARIABLE, Sharing, is_loopback
from voicerank.errors import VoicerankError

_SHORTEST_PASSWORD = 8


def serve_dashboard(folder: Path, host: str, port: int | None, sharing: Sharing, open_browser: bool) -> None:
    if not is_loopback(host) and not sharing.is_guarded:
        raise VoicerankError(
            f"Serving on {host} would show the whole study to anyone who can reach this machine. Set a shared "
            f"password in ${PASSWORD_VARIABLE}, name who may sign in with --allow, or show boards only with --public."
        )
    if sharing.public and sharing.allowed:
        raise VoicerankError("--public needs no sign-in, so --allow does not apply.")
    if sharing.public_fields and not sharing.public:
        raise VoicerankError("--public-field applies to --public alone.")
    if 0 < len(sharing.password) < _SHORTEST_PASSWORD:
        raise VoicerankError(f"${PASSWORD_VARIABLE} needs at least {_SHORTEST_PASSWORD} characters.")
    environment = {"VOICERANK_WORKSPACE": str(folder), **sharing.as_environment()}
    run_server("app.py", host, port, environment, any_host=sharing.is_guarded, open_browser=open_browser)


def run_server(
    script: str,
    host: str,
    port: int | None,
    environment: Mapping[str, str],
    *,
    any_host: bool,
    open_browser: bool,
) -> None:
    """Serve until interrupted. `any_host` accepts any Host header, as a proxy or another machine sends."""
    if port is not None:
        _require_free(host, port)
    os.environ.update(environment)
    flags = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    flags += [f"--server.port={port}"] if port else []
    flags += ["--server.allowedHosts=*"] if any_host else []
    flags += [] if open_browser else ["--server.headless=true"]
    from streamlit.web.cli import main

    main(["run", str(Path(__file__).parent / script), *flags], prog_name="streamlit")


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise VoicerankError(f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.") from error
