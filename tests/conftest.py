"""Fixtures for every test: workspaces, the command line, servers and a browser."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import VOICERANK, running_server

import voicerank
from voicerank.demo.files import simulated_tables


def _skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test reads or writes the workspace, the cache or the password of whoever runs it."""
    monkeypatch.setenv("VOICERANK_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("VOICERANK_PASSWORD", raising=False)


@pytest.fixture
def study(tmp_path):
    """An empty study, which the `cli` fixture works on too."""
    return voicerank.open(tmp_path / "workspace")


@pytest.fixture(scope="session")
def small_demo(tmp_path_factory):
    """A tenth of the demo study, shared between tests: read it, never change it."""
    study = voicerank.open(tmp_path_factory.mktemp("small-demo"))
    study.load(simulated_tables(votes=12_000))
    return study


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public listening data with independently computed results."""
    folder = os.environ.get("VOICERANK_REFERENCE_DATA")
    if not folder:
        _skip_outside_ci("Set VOICERANK_REFERENCE_DATA to the folder of reference data; see docs/architecture.md.")
    return Path(folder)


@pytest.fixture(scope="session")
def program():
    """Finds a program that a test needs, such as chromium."""
    return lambda name: shutil.which(name) or _skip_outside_ci(f"{name} is not on PATH.")


@pytest.fixture
def cli():
    """Runs the installed command. It must succeed unless `fails`, and must never show a traceback."""

    def run(*arguments, fails=False):
        done = subprocess.run([VOICERANK, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=120)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run


@pytest.fixture
def serve():
    """Starts `voicerank ARGUMENTS --port N` for the length of the test, and returns its address."""
    with ExitStack() as servers:
        yield lambda *arguments, **environment: servers.enter_context(running_server(*arguments, **environment))


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    yield context.new_page()
    context.close()
