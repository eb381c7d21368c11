"""How far have the listeners of a running test come?"""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import current

# Not remembered with `ask`: a listener may join while the data stays the same.
listeners = current()[0].listeners()
ui.lead(listeners)
columns = {
    "test": "Test",
    "rater": "Listener",
    "answers": ui.number("Answers", "localized"),
    "finished": "Finished",
    "joined_at": ui.moment("Joined (UTC)"),
}
ui.table(listeners.table, columns)
st.button("Refresh", icon=":material/refresh:")
ui.footer(listeners, "listeners")
