"""Imports run down the layers, never up, and each layer keeps to its libraries."""

import ast
import tomllib

import pytest
from support import ROOT

LAYERS = ["cli", "dashboard", "api", "arena", "warehouse", "analytics", "sql"]
ONLY_IN = {"streamlit": {"dashboard"}, "click": {"cli"}, "duckdb": {"warehouse"}, "sqlite3": {"warehouse", "arena"}}
SOURCES = [path for layer in LAYERS for path in sorted((ROOT / layer).rglob("*.py"))]


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def violations(layer, source):
    for name in imported_by(source):
        top, below = [*name.split("."), None][:2]
        target = below if below in LAYERS else "api"
        upward = top == "voicerank" and below != "errors" and LAYERS.index(target) < LAYERS.index(layer)
        if upward or layer not in ONLY_IN.get(top, LAYERS):
            yield name


def test_imports_run_downward():
    found = {
        str(path.relative_to(ROOT)): list(violations(path.relative_to(ROOT).parts[0], path.read_text("utf-8")))
        for path in SOURCES
    }
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize("source", ["from voicerank.warehouse import rows", "import voicerank", "import duckdb"])
def test_the_check_catches_an_upward_import(source):
    assert list(violations("analytics", source))


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT).parts for path in SOURCES}
    assert set(listed) == {".".join(["voicerank", *parts[parts[0] == "api" :]]) for parts in folders}


def test_the_clone_and_the_package_give_streamlit_the_same_settings():
    """Streamlit reads them beside the script that it runs, and a Windows clone would check out a link as text."""
    clone, package = (folder / ".streamlit" / "config.toml" for folder in (ROOT, ROOT / "dashboard"))
    assert not clone.is_symlink() and clone.read_text() == package.read_text()
