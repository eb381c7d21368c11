"""Who gets what from a running server. Each one here is kept from reaching beyond this machine."""

import http.client
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from listening_support import settings_file
from playwright.sync_api import expect
from simulations.listening_load import write_clips
from support import ROOT, VOICERANK, free_port, go_to, open_page, running, settle, text_of, votes_of
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from voicerank import VoicerankError
from voicerank.dashboard.server import serve_dashboard
from voicerank.dashboard.sharing import Sharing

PASSWORD = "correct horse"
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", ROOT / "streamlit_app.py"]


@pytest.fixture
def page(page, monkeypatch, tmp_path):
    """A page whose test fails if a server that it starts tries to contact anything."""
    noted = tmp_path / "contacts"
    noted.touch()
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests" / "offline"))
    monkeypatch.setenv("CONTACTS", str(noted))
    # The mock provider's pages name a style sheet elsewhere.
    page.context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    yield page
    assert noted.read_text() == ""


@pytest.fixture
def study(study):
    study.load(votes_of(("Aurora", "Birch", "a", 80), ("Aurora", "Birch", "b", 20)))
    return study


def announce_an_upload(address):
    """The status of a gigabyte's upload, of which no byte is sent."""
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=10)
    connection.request("PUT", "/_stcore/upload_file/session/file", headers={"Content-Length": str(10**9)})
    response = connection.getresponse()
    return response.status, response.read().decode()


def socket_of(address, **options):
    return connect(f"{address.replace('http', 'ws')}/_stcore/stream", proxy=None, **options)


def downloaded(page):
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "Aurora" in Path(download.value.path()).read_text()
    return download.value.url


@pytest.mark.parametrize(
    "command",
    [
        [VOICERANK, "serve", "--host", "0.0.0.0", "--no-browser", "--port"],
        [*STREAMLIT_RUN, "--server.address=0.0.0.0", "--server.headless=true", "--server.port"],
    ],
    ids=["serve", "streamlit run"],
)
def test_a_password_guards_pages_uploads_and_downloads(study, page, command, tmp_path):
    port = free_port()
    with running([*command, str(port)], port, cwd=tmp_path, VOICERANK_PASSWORD=PASSWORD) as address:
        with pytest.raises(InvalidStatus, match="403"), socket_of(address, origin="http://another.invalid"):
            pass
        page.goto(f"{address}/study")
        for typed, then in (("wrong", "That is not the password."), (PASSWORD, "100 votes on 2 systems")):
            settle(page)
            assert "100 votes" not in page.content()
            assert "needs a sign-in" in page.request.put(f"{address}/_stcore/upload_file/session/file").text()
            page.get_by_role("textbox", name="Password").fill(typed)
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_text(then)).to_be_visible()
        copied = downloaded(page)
        assert page.request.get(copied).headers["cache-control"] == "private, no-store"
        for cookies in ({}, {"voicerank_browser": "made up"}):
            assert requests.get(copied, cookies=cookies).status_code == 403
        assert announce_an_upload(address) == (403, "This address needs a sign-in. Open the page that it came from.")

        go_to(page, "Data", "Import")
        page.locator("input[type=file]").set_input_files(ROOT / "tests" / "inputs" / "clean.csv")
        expect(page.get_by_text("clean.csv holds votes, ready to import.")).to_be_visible()


def test_the_public_downloads_boards_and_sends_nothing_large(study, serve, page):
    page.goto((address := serve("serve", "--public")) + "/leaderboard")
    assert "Aurora" in requests.get(downloaded(page)).text
    assert announce_an_upload(address) == (403, "This server takes no uploads.")
    with socket_of(address) as socket, pytest.raises(ConnectionClosedError, match="limit of 1000000 bytes"):
        socket.send(bytes(10**6 + 1))
        socket.recv(10)


@pytest.fixture
def provider(program, tmp_path):
    """The address of oidc-provider-mock. It has an environment of its own, as it fails on the product's Authlib."""
    uv, folder, port = program("uv"), tmp_path / "provider", free_port()
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True, cwd=tmp_path)
    install = [uv, "pip", "install", "-q", "--python", folder, "oidc-provider-mock==0.3.4", "authlib<1.7"]
    subprocess.run(install, check=True, cwd=tmp_path)
    with running([next(folder.glob("*/oidc-provider-mock*")), "--port", str(port)], port) as address:
        yield address


def test_openid_connect_admits_verified_addresses_that_are_allowed(study, provider, page, tmp_path):
    port = free_port()
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f"""[auth]
        redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
        cookie_secret = "known to this test alone, and long"
        client_id = "voicerank"
        client_secret = "any"
        server_metadata_url = "{provider}/.well-known/openid-configuration"
        """)
    command = [VOICERANK, "serve", "--allow", "@example.org", "--no-browser", "--port", str(port)]
    with running(command, port, cwd=tmp_path) as address:
        for claims, then in (
            ({"email": "a@example.org"}, "has not verified"),
            ({"email": "a@example.org", "email_verified": False}, "has not verified"),
            ({"email": "a@example.com", "email_verified": True}, "This account has no access"),
            ({"email": "a@example.org", "email_verified": True}, "Aurora leads"),
        ):
            requests.put(f"{provider}/users/asha", json=claims).raise_for_status()
            page.context.clear_cookies()
            page.goto(address)
            page.get_by_role("button", name="Sign in").click()
            page.get_by_placeholder("sub").fill("asha")
            page.get_by_role("button", name="Authorize").click()
            expect(page.get_by_text(then).first).to_be_visible()
            is_let_in = then == "Aurora leads"
            assert ("Aurora" in page.content()) == page.request.get(f"{address}/_stcore/metrics").ok == is_let_in
        copied = downloaded(page)
        assert requests.get(copied).status_code == 403
        page.get_by_role("button", name="Sign out").click()
        page.get_by_role("button", name="End session").click()
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        assert page.request.get(copied).status == 403


def test_openid_connect_without_a_provider_says_what_to_write(study, monkeypatch):
    monkeypatch.setenv(*Sharing(allowed=("@example.org",)).as_environment().popitem())
    assert "server_metadata_url under [auth]" in text_of(open_page(study, "study"))


def test_only_invited_listeners_hear_a_clip_and_nobody_uploads(study, serve, page, tmp_path):
    write_clips(tmp_path / "clips", ["aurora", "birch"], 1)
    settings = settings_file(tmp_path, 'clips = "clips"\ninvitations = true')
    address = serve("listen", settings)
    with page.expect_response(re.compile("/clips/")) as clip:
        page.goto(study.invite(settings, "Asha", url=address).table["link"].item())
    assert clip.value.ok
    assert requests.get(clip.value.url).status_code == 403
    assert announce_an_upload(address) == (403, "This server takes no uploads.")


@pytest.mark.parametrize(
    ("sharing", "password", "cause"),
    [
        (Sharing(public=True), PASSWORD, "nobody would be asked for it under `public`"),
        (Sharing(allowed=("@example.org",)), PASSWORD, "nobody would be asked for it under `allow`"),
        (Sharing(), "short", "at least 8 characters"),
        (Sharing(allowed=("example.org",)), "", "is neither"),
    ],
)
def test_a_sign_in_that_would_not_work_is_refused(tmp_path, monkeypatch, sharing, password, cause):
    monkeypatch.setenv("VOICERANK_PASSWORD", password)
    monkeypatch.setattr("voicerank.dashboard.server.run_server", lambda *_, **__: pytest.fail("it was served"))
    with pytest.raises(VoicerankError, match=cause):
        serve_dashboard(tmp_path, "127.0.0.1", None, sharing, open_browser=False)
