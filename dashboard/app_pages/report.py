"""One file to send to someone who will install nothing."""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.limits import limit_widgets
from voicerank.questions.context import PUBLIC_FIELDS
from voicerank.report.making import TITLE
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.wording import listed, spoken

study, where = current()
top = st.container()
title = st.text_input("Title", placeholder=TITLE, key="title", bind="query-params", width=455)
limits = limit_widgets(study) if study.has("votes") else {}

# Consent is not kept in the URL, so that a shared link cannot give it on the owner's behalf.
private = [field for field, _ in where.where if field not in (*PUBLIC_FIELDS, *UNPOOLED, "rater")]
if private:
    ui.notice(f"A report prints its filters, and this one filters by {listed(map(spoken, private))}.")
    if not st.checkbox("Its readers may see that", key=f"consent_{private}"):
        st.stop()

report = ask(study.report, where=where, title=title, public_fields=private, **limits)
with top, st.container(gap="xsmall"):
    ui.headline(report.headline)
    ui.caption("One HTML file with no scripts and no rater ids. It opens offline, reads on a phone and prints well.")
st.download_button(
    "Download the report",
    lambda: report.html,
    f"voicerank-report-{report.made_on}{'-simulated' if report.simulated else ''}.html",
    "text/html",
    type="primary",
    icon=":material/download:",
    on_click="ignore",
)


def contents() -> None:
    ui.definitions((section.title, section.answer.headline) for section in report.sections)


def preview() -> None:
    with st.spinner("Drawing the charts"):
        # Without a base, a frame resolves the report's own links against the dashboard's address.
        st.iframe(report.html.replace("<head>", '<head><base href="about:srcdoc">', 1), height=900, alt="The report")


ui.tabs({"Contents": contents, "Preview": preview})
