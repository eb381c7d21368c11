"""The dashboard's entry script: who is looking, at which study, through which filters, on which page."""

import os
import threading
from contextlib import suppress
from pathlib import Path

import streamlit as st
from altair.utils.schemapi import disable_debug_mode

import voicerank
from voicerank import Study, VoicerankError
from voicerank.analytics.drivers.models import load_libraries
from voicerank.dashboard import access, navigation
from voicerank.dashboard.components import context, filters, ui
from voicerank.dashboard.menu import PAGES
from voicerank.dashboard.sharing import Sharing
from voicerank.questions.answer import SIMULATED

_SECONDS_BETWEEN_CHECKS = 1

# Streamlit validates each finished chart, so Altair need not validate every part as it is made.
disable_debug_mode()


def main(demo_if_empty: bool = False) -> None:
    st.set_page_config(page_title="voicerank", page_icon="🎧", layout="wide")
    st.logo(str(Path(__file__).with_name("logo.svg")))
    with ui.problems_shown():
        folder = voicerank.open().folder
        if demo_if_empty and "VOICERANK_WORKSPACE" not in os.environ and not folder.exists():
            folder = _demo_folder()
        sharing = Sharing.from_environment()
        admitted = access.admit(sharing)
        study = _study(folder).public(sharing.public_fields) if sharing.public else _study(folder)
        version = study.version
        # The page is chosen before the sign-in, so that a shared address survives signing in.
        page, spec = navigation.choose(study, PAGES, show_menu=admitted)
        if not admitted:
            access.sign_in_page(sharing)
            return
        st.title(page.title, anchor=False)
        if study.simulated:
            st.badge(SIMULATED, color="orange", icon=":material/science:")
        context.enter(study, filters.sidebar(study, spec.kind))
        if sharing.allowed:
            st.sidebar.button("Sign out", on_click=access.sign_out, type="tertiary")
        with ui.problems_shown():
            page.run()
        # Last, since Streamlit can lose the end of a run that a timed one follows closely.
        _follow_changes(study, version)
        if study.axis_names() and not study.is_public:
            _load_driver_libraries()


@st.cache_resource(show_spinner=False)
def _study(folder: Path) -> Study:
    return voicerank.open(folder)


@st.cache_resource(show_spinner="Simulating the demo study")
def _demo_folder() -> Path:
    return voicerank.demo().folder


@st.cache_resource(show_spinner=False)
def _load_driver_libraries() -> None:
    """While the first page is being read. If they cannot load, the Drivers page says why."""

    def load() -> None:
        with suppress(VoicerankError):
            load_libraries()

    threading.Thread(target=load).start()


@st.fragment(run_every=_SECONDS_BETWEEN_CHECKS)
def _follow_changes(study: Study, shown: str) -> None:
    # If the workspace cannot be read, a whole run says why.
    with suppress(VoicerankError):
        if study.version == shown:
            return
    st.rerun()


if __name__ == "__main__":
    main()
