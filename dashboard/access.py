"""The gate in front of every page. It runs on the server, on every run."""

import hmac
import threading
import time
from typing import NoReturn

import streamlit as st

from voicerank import Study
from voicerank.dashboard.sharing import Sharing, is_loopback
from voicerank.errors import VoicerankError

_SECONDS_PER_WRONG_GUESS = 1
_guessing = threading.Lock()


def admit(study: Study) -> Study:
    """The study as this visitor may see it. Stops the run at the sign-in page for one who may not."""
    sharing = Sharing.from_environment()
    if sharing.public:
        return study.public(sharing.public_fields)
    if sharing.allowed:
        _require_identity(sharing)
    elif sharing.password:
        _require_password(sharing.password)
    elif not is_loopback(st.get_option("server.address")):
        raise VoicerankError(
            "This server can be reached from other machines but has no sign-in, so it shows nothing. "
            "Start it with `voicerank serve --host ...` and a password, --allow or --public."
        )
    return study


def _require_identity(sharing: Sharing) -> None:
    if not st.user.get("is_logged_in"):
        _sign_in_page()
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()
    if st.user.get("email_verified") in (False, "false") or not sharing.admits(str(st.user.get("email", ""))):
        _sign_in_page()
        st.error("This account has no access to the study.")
        st.button("Sign out", on_click=st.logout)
        st.stop()
    st.sidebar.button("Sign out", on_click=st.logout, type="tertiary")


def _require_password(password: str) -> None:
    if not st.session_state.get("signed_in"):
        _ask_for(password)


def _ask_for(password: str) -> NoReturn:
    _sign_in_page()
    with st.form("sign_in", width=380):
        typed = st.text_input("Password", type="password")
        submitted = st.form_submit_button("Sign in", type="primary")
    if submitted:
        # One lock for all sessions, so that opening more of them buys no more guesses.
        with _guessing:
            st.session_state["signed_in"] = hmac.compare_digest(typed.encode(), password.encode())
            if not st.session_state["signed_in"]:
                time.sleep(_SECONDS_PER_WRONG_GUESS)
        if st.session_state["signed_in"]:
            st.rerun()
        st.error("That is not the password.", width=380)
    st.stop()


def _sign_in_page() -> None:
    st.title("Sign in to voicerank", anchor=False)
