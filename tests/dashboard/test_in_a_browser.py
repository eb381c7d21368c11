"""The served dashboard, in Chromium."""

import re
import sys
from pathlib import Path

import psutil
from playwright.sync_api import expect
from support import ROOT, cast, choose, free_port, go_to, running, settle, votes_of

CLEAR = [("Aurora", "Birch", "a", 80), ("Aurora", "Birch", "b", 20)]


def test_filters_follow_from_page_to_page_and_into_sql_without_leaving_this_machine(small_demo, serve, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    address = serve("serve", "--workspace", small_demo.folder)
    page.goto(address)
    choose(page, "Language", "Tamil")
    expect(page.get_by_role("status").first).to_contain_text("In Tamil")
    choose(page, "Domain", "Banking")
    expect(page).to_have_url(re.compile("domain=Banking"))
    page.go_back()
    expect(page.get_by_text("Language: Tamil ·")).to_be_visible()
    go_to(page, "Data", "Study")
    expect(page.get_by_text("Language: Tamil ·")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/study\?.*language=Tamil"))
    page.reload()
    page.get_by_role("link", name="Open the SQL behind this").click()
    expect(page.get_by_label("Query")).to_have_value(re.compile("'Tamil'"))
    page.get_by_label("Query").fill("select 6 * 7 as answer")
    page.get_by_role("button", name="Run").click()
    expect(page).to_have_url(re.compile("q=select.*answer"))
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert Path(download.value.path()).read_text().split() == ["answer,simulated", "42,true"]
    assert all(url.startswith((address, "data:", "blob:")) for url in requested)
    port = int(address.rpartition(":")[2])
    sockets = [c for child in psutil.Process().children() for c in child.net_connections() if c.status == "LISTEN"]
    assert {c.laddr.ip for c in sockets if c.laddr.port == port} == {"127.0.0.1"}


def test_from_an_empty_workspace_through_a_corrected_import_to_a_live_board(study, serve, page, tmp_path):
    (path := tmp_path / "export.csv").write_text("one;other;pick\n" + "Aurora;Birch;1\n" * 80 + "Aurora;Birch;2\n" * 20)
    page.goto(serve("serve"))
    expect(page.get_by_text("This workspace is empty")).to_be_visible()
    page.locator("input[type=file]").set_input_files(path)
    for field, column in (("System A", "one"), ("System B", "other"), ("Outcome", "pick")):
        choose(page, field, column)
    for place, meaning in enumerate(("A is better", "B is better")):
        choose(page, "Meaning", meaning, place)
    expect(page.get_by_text("export.csv holds votes, ready to import.")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="See the leaderboard").click()
    expect(page.get_by_text("Aurora leads, ahead of Birch.")).to_be_visible()
    study.load(votes_of(("Aurora", "Birch", "b", 300)))
    expect(page.get_by_text("Birch leads, ahead of Aurora.")).to_be_visible()
    go_to(page, "Data", "Import")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("Undid import 2: 300 rows removed.")).to_be_visible()


def test_an_open_page_shows_a_live_vote_and_then_the_loss_of_the_journal(study, serve, page):
    study.load(votes_of(("a", "b", "a", 30), ("a", "b", "b", 10)))
    page.goto(serve("serve"))
    expect(page.get_by_text("40 votes").first).to_be_visible()
    cast(study, "1")
    expect(page.get_by_text("41 votes").first).to_be_visible()
    (study.folder / "journal.sqlite").unlink()
    expect(page.get_by_role("alert")).to_contain_text("journal.sqlite is missing")


def test_users_text_stays_text(study, serve, page):
    names = ["![x](/fetched.png) **bold**", "<img src=/fetched.png> :red[x]"]
    study.load(votes_of((*names, "a", 80), (*names, "b", 20), domain=names * 50))
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    address = serve("serve")
    for path in ("leaderboard", "languages", "study?part=Pairs", f"?domain={names[0]}x&where.{names[0]}=1"):
        page.goto(f"{address}/{path}")
        settle(page)
        expect(page.get_by_text("**bold**").first).to_be_attached()
        assert "Page not found" not in page.content()
    assert not [url for url in requested if url.endswith("/fetched.png")]


def test_the_public_sees_boards_only(study, serve, page):
    study.load(votes_of(*CLEAR, email=["a@example.org", "b@example.org"] * 50, site=["north", "south"] * 50))
    address = serve("serve", "--public", "--public-field", "site")
    for path in ("sql?q=from+votes", "imports", "study", "languages?by=email"):
        page.goto(f"{address}/{path}")
        expect(page.get_by_role("status").filter(has_text="Aurora leads").first).to_be_visible()
        assert "example.org" not in page.content() and "Open the SQL" not in page.content()
    page.goto(f"{address}/?where.email=a@example.org")
    expect(page.get_by_text('Unknown field "email"')).to_be_visible()
    assert "b@example.org" not in page.content()


def test_streamlit_run_opens_the_workspace(study, page):
    study.load(votes_of(*CLEAR))
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py", f"--server.port={port}"]
    with running([*command, "--server.headless=true"], port, cwd=ROOT) as address:
        page.goto(address)
        expect(page.get_by_text("Aurora leads, ahead of Birch.")).to_be_visible()
