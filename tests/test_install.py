"""The product as a user installs it: from a wheel or a git URL, outside the checkout."""

import os
import shutil
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import ROOT, SOURCE_FOLDERS, free_port, running


def run(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, program):
    """The source as it stands, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in SOURCE_FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Source"]):
        run(program("git"), *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory, program):
    folder = tmp_path_factory.mktemp("wheel")
    run(program("uv"), "build", "--wheel", "--out-dir", folder, checkout)
    return next(folder.glob("*.whl"))


def installed(requirement, folder, uv):
    """A new environment with the product alone, which borrows this one's libraries but not its links."""
    run(uv, "venv", "--python", sysconfig.get_path("scripts") + os.sep + "python", folder, cwd=folder.parent)
    run(uv, "pip", "install", "--no-deps", "--python", folder, requirement, cwd=folder.parent)
    (next(folder.rglob("site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return next(folder.glob("*/voicerank*"))


def test_the_wheel_holds_every_source_file_under_one_name(wheel, checkout):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name}
    files = [
        path.relative_to(checkout) for name in SOURCE_FOLDERS for path in (checkout / name).rglob("*") if path.is_file()
    ]
    assert names == {Path("voicerank", *path.parts[path.parts[0] == "api" :]).as_posix() for path in files}


def test_the_wheel_opens_the_demo(wheel, tmp_path, page, program):
    command, port = installed(wheel, tmp_path / "environment", program("uv")), free_port()
    with running([command, "demo", "--port", str(port), "--no-browser"], port, cwd=tmp_path) as address:
        page.goto(address)
        expect(page.get_by_role("status").first).to_contain_text("Aurora leads")
        expect(page.get_by_text("Simulated data: these are not real")).to_be_visible()


def test_a_git_install_shows_real_votes_in_a_browser(checkout, tmp_path, page, program, reference_data):
    command, port = installed(f"git+{checkout.as_uri()}", tmp_path / "environment", program("uv")), free_port()
    assert "8,931 added" in run(command, "import", reference_data / "llmfao" / "votes.csv", cwd=tmp_path)
    with running([command, "serve", "--port", str(port), "--no-browser"], port, cwd=tmp_path) as address:
        page.goto(address)
        expect(page.get_by_role("status").first).to_contain_text("GPT 4")
