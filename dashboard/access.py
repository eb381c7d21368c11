"""The gate in front of every page. It runs on the server, on every run."""

import hmac
import threading
import time

import streamlit as st

from voicerank.dashboard.sharing import Sharing, is_loopback
from voicerank.errors import VoicerankError

_SECONDS_PER_WRONG_GUESS = 1
_guessing = threading.Lock()


def is_admitted(sharing: Sharing) -> bool:
    if sharing.public:
        return True
    if sharing.allowed:
        verified = st.user.get("is_logged_in") and st.user.get("email_verified") not in (False, "false")
        return bool(verified) and sharing.admits(str(st.user.get("email", "")))
    if sharing.password:
        return bool(st.session_state.get("signed_in"))
    if not is_loopback(st.get_option("server.address")):
        raise VoicerankError(
            "This server can be reached from other machines but has no sign-in, so it shows nothing. "
            "Start it with `voicerank serve --host ...` and a password, --allow or --public."
        )
    return True


def sign_in_page(sharing: Sharing) -> None:
    st.title("Sign in to voicerank", anchor=False)
    if not sharing.allowed:
        _ask_for(sharing.password)
    elif st.user.get("is_logged_in"):
        st.error("This account has no access to the study.")
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", type="primary", on_click=st.login)


def _ask_for(password: str) -> None:
    with st.form("sign_in", width=380):
        typed = st.text_input("Password", type="password")
        if not st.form_submit_button("Sign in", type="primary"):
            return
    # One lock for all sessions, so that opening more of them buys no more guesses.
    with _guessing:
        is_right = hmac.compare_digest(typed.encode(), password.encode())
        time.sleep(0 if is_right else _SECONDS_PER_WRONG_GUESS)
    if is_right:
        st.session_state["signed_in"] = True
        st.rerun()
    st.error("That is not the password.", width=380)
