"""Ten people on the demo at once. Run: uv run python benchmarks/visitors.py [browsers]

By default they speak Streamlit's protocol, as browsers on other machines would. With `browsers` they are Chromiums
on this one, which checks what each is shown but leaves the server little of the processor.
"""

import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from everywhere import change_language, open_dashboard, running_server
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from studies import header, row, scratch
from websockets.sync.client import connect

import voicerank
from voicerank.dashboard.menu import PAGES
from voicerank.demo.files import simulated_tables
from voicerank.demo.study import LANGUAGES

VISITORS, CLICKS = 10, 20
READING_SECONDS = (2, 8)


def open_page(socket, name, query):
    """The seconds until the server has sent the whole page."""
    asked, start, has_title = BackMsg(), time.perf_counter(), False
    asked.rerun_script.page_name, asked.rerun_script.query_string = name, query
    asked.rerun_script.is_history_navigation = True  # or an address that was seen before would count as out of date
    socket.send(asked.SerializeToString())
    while not (message := ForwardMsg.FromString(socket.recv(60))).HasField("script_finished"):
        assert not message.delta.new_element.HasField("exception"), f"{name}?{query} failed"
        has_title |= message.delta.new_element.HasField("heading")
    assert has_title
    return time.perf_counter() - start


def browse(address, pages, number):
    """Each click opens a random page for a random language, so most answers are new to the server."""
    chance, times = random.Random(number), []
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    with connect(stream, subprotocols=["streamlit"], max_size=None) as socket:
        for _ in range(CLICKS):
            time.sleep(chance.uniform(*READING_SECONDS))
            times.append(open_page(socket, chance.choice(pages), f"language={chance.choice(LANGUAGES)}"))
    return times


def browse_in_chromium(address, everyone_in, number):
    with sync_playwright() as playwright:
        page = open_dashboard(playwright, address)
        everyone_in.wait()
        return [change_language(page, LANGUAGES[(number + step) % len(LANGUAGES)]) for step in range(4)]


if __name__ == "__main__":
    with scratch() as folder:
        (study := voicerank.open(folder)).load(simulated_tables())
        visit, shared = browse, [spec.name for spec in PAGES if spec.has_data(study)]
        if "browsers" in sys.argv:
            visit, shared = browse_in_chromium, threading.Barrier(VISITORS, timeout=300)
        with running_server("serve", "--workspace", folder) as address, ThreadPoolExecutor(VISITORS) as pool:
            [server] = psutil.Process().children()
            server.cpu_percent()
            times = np.concatenate(list(pool.map(lambda number: visit(address, shared, number), range(VISITORS))))
            used = f"{server.cpu_percent():.0f}%", f"{server.memory_info().rss / 1e6:.0f} MB"
    header("Visitors", "Clicks", "Median (s)", "90% within (s)", "Slowest (s)", "Server's share of a core", "Memory")
    row(VISITORS, len(times), *np.quantile(times, [0.5, 0.9, 1]), *used)
