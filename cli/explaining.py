"""Commands on why a system wins."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicerank.cli.commands import By, command
from voicerank.cli.output import note

if TYPE_CHECKING:
    from voicerank.answer import Answer
    from voicerank.questions.base import Filters
    from voicerank.study import Study

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of clips.")]


@command()
def axes(study: "Study", filters: "Filters", by: By = None) -> "Answer":
    """Give each system's win rate on each axis, such as expressiveness or noise."""
    return study.axes(by=by, **filters)


@command()
def register_audio(study: "Study", folder: Folder) -> None:
    """Let the dashboard play the clips in a folder. It plays none from anywhere else."""
    note(f"Clips in {study.register_audio(folder)} can now be played.")


@command()
def unregister_audio(study: "Study", folder: Folder) -> None:
    """Stop playing clips from a folder. No file is touched."""
    study.unregister_audio(folder)
    note(f"Clips in {folder} are no longer played.")


@command()
def audio_folders(study: "Study") -> "Answer":
    """List the folders from which clips are played."""
    return study.audio_folders()
