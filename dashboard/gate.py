"""The gate in front of what Streamlit serves beside its pages, where it asks for no sign-in: uploads and files."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_PRIVATE_PATHS = ("media/", "clips/", "_stcore/metrics")


class _Admission:
    """The sessions of a browser hold this, so it lapses with the last of them."""


@dataclass(frozen=True)
class RouteGuard:
    """Knows each browser by a random cookie, and lets those through that a page has admitted."""

    cookie: str
    is_open: Callable[[], bool]
    """Whether there is no sign-in to ask for."""
    takes_uploads: Callable[[], bool]
    cookie_seconds: int | None = None
    _admitted: WeakValueDictionary[str, _Admission] = field(default_factory=WeakValueDictionary)

    @property
    def middleware(self) -> list[Middleware]:
        return [Middleware(BaseHTTPMiddleware, dispatch=self._guard)]

    @property
    def browser(self) -> str | None:
        """The cookie of the browser whose page is running."""
        return st.context.cookies.get(self.cookie)

    def admit(self) -> None:
        if self.browser:
            st.session_state["admission"] = self._admitted.setdefault(self.browser, _Admission())

    def dismiss(self) -> None:
        self._admitted.pop(self.browser or "", None)

    async def _guard(self, request: Request, respond: RequestResponseEndpoint) -> Response:
        # The path that is routed, since `request.url` is put together from the visitor's Host header.
        path = request.scope["path"].lstrip("/").removeprefix(st.get_option("server.baseUrlPath").strip("/") + "/")
        has_body, is_private = request.method not in ("GET", "HEAD", "OPTIONS"), path.startswith(_PRIVATE_PATHS)
        if has_body and not self.takes_uploads():
            return _refusal("This server takes no uploads.")
        if (has_body or is_private) and not self.is_open() and request.cookies.get(self.cookie) not in self._admitted:
            return _refusal("This address needs a sign-in. Open the page that it came from.")
        response = await respond(request)
        if is_private:
            # Or a proxy's cache would hand it to the next visitor.
            response.headers.setdefault("Cache-Control", "private, no-store")
        if self.cookie not in request.cookies and "text/html" in request.headers.get("accept", ""):
            response.set_cookie(self.cookie, secrets.token_hex(16), max_age=self.cookie_seconds, httponly=True)
        return response


def _refusal(cause: str) -> Response:
    """It closes the connection, so that the rest of a body is never received."""
    return PlainTextResponse(cause, status_code=403, headers={"Connection": "close"})
