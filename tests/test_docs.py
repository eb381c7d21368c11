"""The manual's examples run, its links lead somewhere, and its reference matches the code."""

import re
import runpy
import shlex
import shutil
import subprocess

import pytest
from support import ROOT
from typer.testing import CliRunner

from voicerank.cli.main import app

PAGES = sorted((ROOT / "docs").glob("*.md"))
EXAMPLES = {
    page.name: re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M) for page in PAGES
}


@pytest.mark.parametrize("name", [name for name, blocks in EXAMPLES.items() if blocks])
def test_examples_run(name, small_demo, study, tmp_path, monkeypatch):
    if name != "tutorial.md":
        shutil.copytree(small_demo.folder, study.folder)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    variables = {}
    for language, code in EXAMPLES[name]:
        if language == "python":
            exec(code, variables)
            continue
        # A command is one line, or reaches to the end of its here-document.
        for line, _ in re.findall(r"^([^\n]*<<\s*'?(\w+)'?\n.*?^\2$|[^\n]+)", code.replace("\\\n", " "), re.S | re.M):
            words = shlex.split(line.partition("\n")[0], comments=True)
            if words[:1] == ["voicerank"] and not {">", "|", "&&", "||"} & set(words):
                done = CliRunner().invoke(app, words[1:])
                assert done.exit_code == 0, (line, done.exception, done.output)
            else:
                subprocess.run(["bash", "-ec", line], check=True)


def test_the_reference_is_current_and_complete():
    for name, text in runpy.run_path(str(ROOT / "docs" / "reference.py"))["pages"]().items():
        assert "UNDOCUMENTED" not in text and "` |  |\n" not in text
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "Run: uv run python docs/reference.py"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [*PAGES, ROOT / "README.md"]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES if f"docs/{page.name}" not in readme] == []
