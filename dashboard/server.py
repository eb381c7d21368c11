"""Starting a Streamlit server on one of this package's entry scripts."""

import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import streamlit as st
from streamlit import net_util
from streamlit.web.cli import main
from streamlit.web.server.server_util import get_display_address, get_url
from streamlit.web.server.starlette import starlette_server

from voicerank.dashboard.sharing import PASSWORD_VARIABLE, Sharing, is_loopback
from voicerank.errors import VoicerankError

_MOST_MEGABYTES_FROM_A_PAGE = 1


def serve_dashboard(folder: Path, host: str, port: int | None, sharing: Sharing, open_browser: bool) -> None:
    sharing.check()
    if not is_loopback(host) and not sharing.is_guarded:
        raise VoicerankError(
            f"Serving on {host} would show the whole study to anyone who can reach this machine. Set a shared "
            f"password in ${PASSWORD_VARIABLE}, name who may sign in with `allow`, or show boards only with `public`."
        )
    environment = {"VOICERANK_WORKSPACE": str(folder), **sharing.as_environment()}
    run_server("server_app.py", host, port, environment, any_host=sharing.is_guarded, open_browser=open_browser)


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
    flags += [f"--server.maxWidgetStateSize={_MOST_MEGABYTES_FROM_A_PAGE}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [f"--server.allowedHosts={name}" for name in (["*"] if any_host else ["localhost", "127.0.0.1", host])]
    flags += [] if open_browser else ["--server.headless=true"]
    # The server passes the signal on once it has stopped, which is its usual end.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    # Streamlit would receive as much from any visitor as it may send, 200 MB, before it checks the size.
    vars(starlette_server).update(get_max_message_size_bytes=lambda: _MOST_MEGABYTES_FROM_A_PAGE * 10**6)
    main(["run", str(Path(__file__).parent / script), *flags], prog_name="streamlit")


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Announce a server that has begun to listen, with no look-up of this machine's addresses."""
    # Streamlit asks Amazon for them whenever a page of another site connects, and has no setting against it.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    host = st.get_option("server.address") or "0.0.0.0"
    shown = get_display_address(host)
    url = get_url(f"[{shown}]" if ":" in shown else shown)
    print(f"URL: {url}", flush=True)
    if shown != host:
        for address in _network_addresses():
            print(f"Network URL: {get_url(address)}", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _network_addresses() -> list[str]:
    own = (each for interface in psutil.net_if_addrs().values() for each in interface)
    return [each.address for each in own if each.family == socket.AF_INET and not is_loopback(each.address)]


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise VoicerankError(f"Cannot listen on {host}:{port} ({error}). Choose another `port` or `host`.") from error
