"""`streamlit run streamlit_app.py` opens the workspace, or the demo where there is none."""

from voicerank.dashboard.app import main

main(demo_if_empty=True)
