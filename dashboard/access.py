"""Who is let in to the dashboard. This is decided on the server, on every run of a page."""

import hmac
import threading
import time

import streamlit as st

from voicerank.dashboard.gate import RouteGuard
from voicerank.dashboard.sharing import Sharing, is_loopback
from voicerank.errors import VoicerankError

_OPENID_SETTINGS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SECONDS_PER_WRONG_GUESS = 1
_guessing = threading.Lock()


def _needs_no_sign_in() -> bool:
    sharing = Sharing.from_environment()
    return sharing.public or (not sharing.is_guarded and is_loopback(st.get_option("server.address")))


GATE = RouteGuard("voicerank_browser", _needs_no_sign_in, takes_uploads=lambda: not Sharing.from_environment().public)


def admit(sharing: Sharing) -> bool:
    """Whether this visitor may see the pages. One who has signed in may then upload and download too."""
    sharing.check()
    if _needs_no_sign_in():
        return True
    if not sharing.is_guarded:
        raise VoicerankError(
            "This server can be reached from other machines but has no sign-in, so it shows nothing. "
            "Start it with `voicerank serve`, and give it a password, a sign-in or the public mode."
        )
    signed_in = sharing.admits(_verified_email()) if sharing.allowed else bool(st.session_state.get("signed_in"))
    if signed_in:
        GATE.admit()
    return signed_in


def sign_in_page(sharing: Sharing) -> None:
    st.title("Sign in to voicerank", anchor=False)
    if not sharing.allowed:
        _ask_for(sharing.password)
    elif st.user.get("is_logged_in"):
        unverified = "Your provider has not verified this account's e-mail address, so it has no access to the study."
        st.error("This account has no access to the study." if _verified_email() else unverified)
        st.button("Sign out", on_click=sign_out)
    else:
        _require_provider()
        st.button("Sign in", type="primary", on_click=st.login)


def sign_out() -> None:
    GATE.dismiss()
    st.logout()


def _require_provider() -> None:
    settings = st.secrets.get("auth", {}) if st.secrets.load_if_toml_exists() else {}
    if missing := [name for name in _OPENID_SETTINGS if name not in {**settings, **settings.get("default", {})}]:
        raise VoicerankError(
            f"OpenID Connect is not set up. Give {', '.join(missing)} under [auth] in .streamlit/secrets.toml, "
            "in the folder from which the server starts."
        )


def _verified_email() -> str:
    """Empty unless the provider vouches for it, since with some anyone can claim any address."""
    is_verified = st.user.get("is_logged_in") and st.user.get("email_verified") in (True, "true")
    return str(st.user.get("email", "")) if is_verified else ""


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
