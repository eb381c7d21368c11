"""The entry script of the listeners' server: their page, the clips, and the cookie that lets them resume."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.routing import Route

from voicerank.dashboard.listener_server import remember_browser, send_clip

app = st.App(
    "listener_page.py",
    routes=[Route("/clips/{trial}/{place:int}", send_clip)],
    middleware=[Middleware(BaseHTTPMiddleware, dispatch=remember_browser)],
)
