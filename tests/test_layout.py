"""Imports run down the layers and never in a circle, and each layer keeps to its job."""

import ast
import re
import subprocess
import sysconfig
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
from support import ROOT, SOURCE_FOLDERS

SOURCES = [path for folder in SOURCE_FOLDERS for path in sorted((ROOT / folder).rglob("*.py"))]
TREES = {path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in SOURCES}
OF_OTHER_PROGRAMS = r"(?!server\.|browser\.|stdout|no-deps|extra)"


def texts_matching(pattern, outside):
    return [
        f"{path}:{node.lineno}"
        for path, tree in TREES.items()
        if path.parts[0] not in outside
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.search(pattern, node.value)
    ]


def test_the_layers_hold():
    command = [Path(sysconfig.get_path("scripts"), "lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_modules_import_each_other():
    graph = grimp.build_graph("voicerank", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(SOURCES)


def test_only_commands_spell_flags():
    flag = rf"(?<![\w-])--{OF_OTHER_PROGRAMS}[a-z]"
    assert texts_matching(flag, outside=()) and texts_matching(flag, outside={"cli"}) == []


def test_only_the_warehouse_holds_sql():
    sql = r"(?s)\bfrom (rows|store\.)|^\s*(select .* from|insert into|update .* set|delete from) (?!file\b)"
    assert texts_matching(sql, outside=()) and texts_matching(sql, outside={"warehouse"}) == []


def test_no_folder_has_over_twenty_modules():
    sizes = Counter(path.parent for path in TREES if path.stem != "__init__" and "app_pages" not in path.parts)
    assert [folder for folder, size in sizes.items() if size > 20] == []


def test_a_class_name_has_one_meaning():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.parts for path in TREES}
    assert set(listed) == {".".join(["voicerank", *parts[parts[0] == "api" :]]) for parts in folders}


def test_the_clone_and_the_package_give_streamlit_the_same_settings():
    """Streamlit reads them beside the script that it runs, and a Windows clone would check out a link as text."""
    clone, package = (folder / ".streamlit" / "config.toml" for folder in (ROOT, ROOT / "dashboard"))
    assert not clone.is_symlink() and clone.read_text() == package.read_text()
