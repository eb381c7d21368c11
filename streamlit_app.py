"""`streamlit run streamlit_app.py` opens the workspace, or the demo where there is none."""

import streamlit as st

from voicerank.dashboard.access import GATE
from voicerank.dashboard.app import main
from voicerank.dashboard.server import lifespan

# Streamlit imports this file once for its server, and then runs it for every page.
if __name__ == "__main__":
    main(demo_if_empty=True)
else:
    app = st.App(__file__, middleware=GATE.middleware, lifespan=lifespan)
