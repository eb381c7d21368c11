"""Real browsers: how soon a vote shows on the dashboard, and how many listeners one server holds.

Run: uv run python benchmarks/listening_browsers.py [MOST_SESSIONS]
The browsers run on the same machine and need far more of it than the server does.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import voicerank
from voicerank.demo.files import simulated_tables

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.listening_load import write_clips
from support import running_server

EARLIER_VOTES = 120_000
SECONDS_PER_ROUND = 30
# Votes, skips the axes and waits for the next clips, about every 10 s, until it is told to rest.
LISTEN = """async (trial) => {
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const until = async (selector) => { while (!trial.querySelector(selector)) await sleep(20); };
  for (window.waits = []; ; ) {
    await sleep(5000 + 10000 * Math.random());
    if (!window.busy) continue;
    await until("#choices button:enabled");
    const started = performance.now();
    trial.querySelector("#choices button").click();
    await until(".axis");
    window.waits.push(performance.now() - started);
    await until("#next:enabled");
    trial.querySelector("#next").click();
  }
}"""


def open_listener(browser, address):
    page = browser.new_context().new_page()
    page.set_default_timeout(120_000)
    page.goto(address)
    page.locator("#choices button:enabled").first.wait_for()
    return page


def seconds_to_dashboard(browser, address, study):
    counted = study.leaderboard().table["votes"].sum() // 2
    listener, times = open_listener(browser, address), []
    with running_server("serve", "--workspace", study.folder) as dashboard:
        board = listener.context.new_page()
        board.goto(f"{dashboard}/leaderboard")
        board.get_by_text(f"{counted:,} votes").wait_for(timeout=120_000)
        for number in range(1, 11):
            listener.locator("#choices button:enabled").first.wait_for()
            started = time.perf_counter()
            listener.keyboard.press("a")
            board.get_by_text(f"{counted + number:,} votes").wait_for()
            times.append(time.perf_counter() - started)
            listener.locator("#next").click()
        listener.context.close()
    return times


def sessions(browser, address, server, sizes):
    pages = []
    for size in sizes:
        while len(pages) < size:
            pages.append(open_listener(browser, address))
            pages[-1].locator("#trial").evaluate(f"trial => {{ ({LISTEN})(trial) }}")
        for page in pages:
            page.evaluate("window.waits = []; window.busy = true")
        server.cpu_percent()
        time.sleep(SECONDS_PER_ROUND)
        load = server.cpu_percent()
        waits = [page.evaluate("window.busy = false; window.waits") for page in pages]
        times = np.concatenate(waits)
        yield (
            f"| {size} | {sum(map(bool, waits))} | {len(times)} | {np.median(times):.0f} | {times.max():.0f} "
            f"| {load:.0f}% | {server.memory_info().rss / 1e6:.0f} |"
        )


def main(folder, most):
    study = voicerank.open(folder / "workspace")
    study.load(simulated_tables(votes=EARLIER_VOTES)["votes"])
    write_clips(folder / "clips", study.system_names(), 50, seconds=5)
    (folder / "browsers.toml").write_text('clips = "clips"\nlisten_seconds = 0')
    with running_server("listen", folder / "browsers.toml", "--workspace", study.folder) as address:
        [server] = psutil.Process().children()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            times = seconds_to_dashboard(browser, address, study)
            print(f"From a vote to the open leaderboard of {EARLIER_VOTES:,} votes, over {len(times)} votes: ", end="")
            print(f"median {np.median(times):.1f} s, longest {max(times):.1f} s.\n")
            print(
                "| Sessions | That voted | Votes | Median wait, ms | Longest, ms | Server, of one core | Server, MB |"
            )
            print("|---|---|---|---|---|---|---|")
            for row in sessions(browser, address, server, [size for size in (10, 25, 50, 100) if size <= most]):
                print(row, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100)
