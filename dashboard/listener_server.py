"""The listeners' server. It runs one page, so nothing of the dashboard can be reached from it."""

from starlette.requests import Request
from starlette.responses import Response

from voicerank.arena.service import ListeningTest
from voicerank.dashboard.gate import RouteGuard
from voicerank.dashboard.server import run_server
from voicerank.dashboard.sharing import is_loopback

# A listener is known by a cookie, not the URL: people pass the address on, and all who got it would be one listener.
GATE = RouteGuard(
    "voicerank_listener",
    is_open=lambda: not running_test().config.invitations,
    takes_uploads=lambda: False,
    cookie_seconds=365 * 86_400,
)
_running: list[ListeningTest] = []


def serve_listeners(test: ListeningTest, host: str, port: int | None, open_browser: bool) -> None:
    _running[:] = [test]
    settings = {"STREAMLIT_CLIENT_TOOLBAR_MODE": "minimal"}  # The menu holds nothing for listeners.
    any_host = test.config.invitations or not is_loopback(host)
    with test:
        run_server("listener_app.py", host, port, settings, any_host=any_host, open_browser=open_browser)


def running_test() -> ListeningTest:
    return _running[0]


def send_clip(request: Request) -> Response:
    audio = running_test().audio(request.path_params["trial"], request.path_params["place"])
    if audio is None:
        return Response(status_code=404)
    return Response(audio, media_type="audio/flac", headers={"Cache-Control": "private, max-age=3600"})
