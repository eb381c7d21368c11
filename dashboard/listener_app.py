"""The entry script of the listeners' server: their page and the clips, behind the gate."""

import streamlit as st
from starlette.routing import Route

from voicerank.dashboard.listener_server import GATE, send_clip
from voicerank.dashboard.server import lifespan

app = st.App(
    "listener_page.py",
    routes=[Route("/clips/{trial}/{place:int}", send_clip)],
    middleware=GATE.middleware,
    lifespan=lifespan,
)
