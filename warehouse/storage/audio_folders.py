"""The folders from which audio may be played. A path in an imported file reaches nothing outside them."""

import os
from collections.abc import Sequence
from pathlib import Path

from voicerank.errors import VoicerankError
from voicerank.warehouse.storage import journal


def registered(workspace: Path) -> list[Path]:
    return [Path(path) for (path,) in journal.read(workspace, "select path from audio_folders order by rowid")]


def register(workspace: Path, folder: Path) -> Path:
    real = _real(folder.expanduser())
    if not real.is_dir():
        raise VoicerankError(f"{folder} is not a folder. Name the folder that holds the clips.")
    with journal.transaction(workspace) as connection:
        connection.execute("insert or ignore into audio_folders values (?)", [str(real)])
    return real


def unregister(workspace: Path, folder: Path) -> None:
    known, spellings = registered(workspace), (folder.expanduser().absolute(), _real(folder.expanduser()))
    found = next((path for path in spellings if path in known), None)
    if found is None:
        raise VoicerankError(f"{folder} is not registered. To list the folders that are, run: voicerank audio-folders")
    with journal.transaction(workspace) as connection:
        connection.execute("delete from audio_folders where path = ?", [str(found)])


def inside(folders: Sequence[Path], named: str | Path) -> Path | None:
    """The file that an absolute path, or one relative to a folder, really leads to, if that lies in a folder."""
    for folder in folders:
        try:
            real = _real(folder / named)
            if any(real.is_relative_to(allowed) for allowed in folders) and real.is_file():
                return real
        except (OSError, ValueError):  # A name too long for the file system, or with a null in it.
            continue
    return None


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))
