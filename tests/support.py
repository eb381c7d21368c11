"""Helpers that tests and benchmarks share."""

import html
import os
import re
import socket
import subprocess
import sysconfig
import time
import tomllib
from contextlib import contextmanager
from pathlib import Path

import polars as pl

import voicerank.dashboard
from voicerank.warehouse.storage import journal

VOICERANK = str(Path(sysconfig.get_path("scripts")) / "voicerank")
ROOT = Path(__file__).parents[1]
SOURCE_FOLDERS = [*tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"].values()]


def votes_of(*tallies, **columns):
    """A frame of votes from (system_a, system_b, outcome, how many)."""
    rows = [(a, b, outcome) for a, b, outcome, times in tallies for _ in range(times)]
    return pl.DataFrame(rows, schema=["system_a", "system_b", "outcome"], orient="row").with_columns(
        pl.Series(name, values) if isinstance(values, list) else pl.lit(values).alias(name)
        for name, values in columns.items()
    )


def record(a, b, wins, losses, **columns):
    """A frame of votes that A wins and loses so many times."""
    return votes_of((a, b, "a", wins), (a, b, "b", losses), **columns)


def stored(study, query):
    """The rows of a query on the study's current warehouse, without the console's start-up time."""
    return study._context.snapshot().query(query).rows()


def cast(study, vote_id, outcome="a", **cells):
    """Puts a vote in the journal, as a listening test does, and returns its entry."""
    vote = {"system_a": "b", "system_b": "a", "outcome": outcome, "vote_id": vote_id, "test": "t", "rater": "007"}
    with journal.transaction(study.folder) as connection:
        return journal.append(connection, "live", "votes", vote | cells)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, cwd=None, **environment):
    """Runs a command that listens on `port` of this machine, and yields its address."""
    process = subprocess.Popen(command, env=os.environ | environment, cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 90
        while True:
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def running_server(*arguments, **environment):
    port = free_port()
    return running([VOICERANK, *map(str, arguments), "--port", str(port), "--no-browser"], port, **environment)


def settle(page):
    """Waits until a Streamlit page has finished its run."""
    page.wait_for_selector("h1")
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")


def choose(page, label, option, place=0):
    """Picks an option of the select box with this label."""
    settle(page)
    page.get_by_role("combobox", name=label).nth(place).click()
    page.get_by_role("option", name=option, exact=True).click()
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(400)


def go_to(page, section, title):
    """Opens a page from the menu."""
    settle(page)
    page.get_by_role("navigation").get_by_role("button", name=section).click()
    page.locator("a").filter(has=page.get_by_text(title, exact=True)).filter(visible=True).click()
    page.get_by_role("heading", name=title, exact=True).wait_for()


def open_page(study, name, **query):
    """Runs a page of the dashboard without a browser. It must not raise."""
    from streamlit.testing.v1 import AppTest

    os.environ["VOICERANK_WORKSPACE"] = str(study.folder)
    app = AppTest.from_file(str(Path(voicerank.dashboard.__file__).with_name("app.py")), default_timeout=90)
    app.run()
    app.query_params.update(query)
    app.switch_page(f"app_pages/{name}.py").run()
    assert not app.exception, app.exception
    return app


def text_of(app):
    """The headlines, captions and notices of a page that `open_page` ran."""
    return html.unescape(re.sub(r"<[^>]+>", " ", " ".join(element.proto.body for element in app.get("html"))))
