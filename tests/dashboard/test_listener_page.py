"""The listeners' server in a real browser."""

import re

from listening_support import settings_file
from playwright.sync_api import expect
from simulations.listening_load import write_clips
from support import ROOT, settle, stored, votes_of

import voicerank


def play_all(page):
    expect(page.locator(".player button").last).to_be_enabled()
    for player in page.locator(".player").all():
        player.locator("button").click()
        expect(player).to_have_class(re.compile("heard"))


def test_a_vote_on_a_folder_of_clips_moves_the_running_dashboard(study, serve, page, tmp_path):
    study.load(votes_of(("aurora", "birch", "a", 3), ("aurora", "birch", "b", 3)))
    address = serve("listen", write_clips(tmp_path / "clips", ["aurora", "birch"], 2))
    board = page.context.new_page()
    board.goto(serve("serve") + "/leaderboard")
    expect(board.get_by_text("6 votes")).to_be_visible()

    traffic = []
    page.on("request", lambda request: traffic.append(request.url))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: traffic.append(str(frame))))
    page.goto(address + "/leaderboard")
    vote = page.get_by_role("button", name="B is better")
    expect(vote).to_be_disabled()
    second_tab = page.context.new_page()
    second_tab.goto(address)
    play_all(second_tab)
    play_all(page)
    vote.dblclick()
    # benchmarks/listening_browsers.py times this.
    expect(board.get_by_text("7 votes")).to_be_visible()

    second_tab.get_by_role("button", name="A is better").click()
    expect(second_tab.get_by_text("Saved: B is better")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Saved: B is better")).to_be_visible()
    for key in "abgnab":
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Comparison 2 of 2")).to_be_visible()
    found = "select outcome, first_played, intelligibility, liveliness, noise from votes where test = 'clips'"
    assert stored(voicerank.open(study.folder), found) == [("b", "a", "a", "both_bad", "b")]
    assert "Comparison 1 of 2" in str(traffic)
    assert not re.search("aurora|birch", str(traffic) + page.content())


def test_a_crowd_worker_rates_on_a_phone_by_keyboard(study, serve, page, tmp_path):
    text = "یہ <b>ایک</b> *جملہ* ہے"
    clips = write_clips(tmp_path / "clips", ["aurora"], 1)
    (clips / "sentences.csv").write_text(f"sentence,text,language\n0,{text},ur\n", encoding="utf-8")
    settings = """clips = "clips"
        task = "mos"
        consent = "May we?"
        background = {City = []}
        crowd = {parameter = "PID", completion_code = "C0DE"}"""
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(serve("listen", settings_file(tmp_path, settings)) + "?PID=007")
    page.get_by_role("button", name="I agree").press("Enter")
    page.get_by_role("textbox").fill("Lahore")
    page.get_by_role("button", name="Continue").press("Enter")
    expect(page.locator("#text")).to_have_text(text)
    expect(page.locator("#text")).to_have_css("direction", "rtl")
    best = page.get_by_role("button", name="Excellent")
    expect(best).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Play")).to_be_enabled()
    page.keyboard.press("1")  # Too early to count.
    page.keyboard.press("p")
    expect(best).to_be_enabled()
    page.keyboard.press("4")
    expect(page.get_by_text("C0DE")).to_be_visible()
    assert stored(voicerank.open(study.folder), "select rater, score, city from ratings join raters using (rater)") == [
        ("007", 4, "Lahore")
    ]


def test_the_arena_names_its_engines_after_the_vote(study, serve, page, program):
    program("espeak-ng")
    page.goto(serve("listen", ROOT / "examples/arena.toml"))
    settle(page)
    page.get_by_role("textbox").fill("Hello")
    page.get_by_role("button", name="Speak").click()
    play_all(page)
    page.get_by_role("button", name="A is better").click()
    expect(page.get_by_text("Saved: A is better")).to_be_visible()
    expect(page.get_by_text("espeak")).to_have_count(0)
    page.get_by_role("button", name="Skip these").click()
    [(winner,)] = stored(voicerank.open(study.folder), "select system_a from votes where outcome = 'a'")
    expect(page.get_by_text(f"A was {winner}")).to_be_visible()
