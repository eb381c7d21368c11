"""The listeners' server. It runs one page, so nothing of the dashboard can be reached from it."""

import secrets
import signal
import sys
from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response

from voicerank.arena.service import ListeningTest
from voicerank.dashboard.server import run_server
from voicerank.dashboard.sharing import is_loopback

COOKIE = "voicerank_listener"
_COOKIE_SECONDS = 365 * 86_400
_running: list[ListeningTest] = []


def serve_listeners(test: ListeningTest, host: str, port: int | None, open_browser: bool) -> None:
    _running[:] = [test]
    # Listeners upload nothing, and the menu holds nothing for them.
    settings = {"STREAMLIT_SERVER_MAX_UPLOAD_SIZE": "1", "STREAMLIT_CLIENT_TOOLBAR_MODE": "minimal"}
    # The server passes the signal on once it has stopped. It is the usual end, after which the last votes are folded.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    with test:
        run_server("listener_app.py", host, port, settings, any_host=not is_loopback(host), open_browser=open_browser)


def running_test() -> ListeningTest:
    return _running[0]


def send_clip(request: Request) -> Response:
    audio = running_test().audio(request.path_params["trial"], request.path_params["place"])
    if audio is None:
        return Response(status_code=404)
    return Response(audio, media_type="audio/flac", headers={"Cache-Control": "private, max-age=3600"})


async def remember_browser(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    """In a cookie, not the URL: people pass the address on, and all who got it would be one listener."""
    response = await respond(request)
    if COOKIE not in request.cookies and "text/html" in request.headers.get("accept", ""):
        response.set_cookie(COOKIE, secrets.token_hex(16), max_age=_COOKIE_SECONDS, httponly=True)
    return response
