"""The entry script of the dashboard's server: the pages, behind the gate."""

import streamlit as st

from voicerank.dashboard.access import GATE
from voicerank.dashboard.server import lifespan

app = st.App("app.py", middleware=GATE.middleware, lifespan=lifespan)
