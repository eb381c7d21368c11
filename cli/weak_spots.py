"""Commands on where one system loses, down to the clip."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command, question
from voicerank.cli.output import note
from voicerank.cli.parameters import By
from voicerank.cli.types import Answer, Filters, Study

Folder = Annotated[Path, Argument(metavar="DIR", help="A folder of clips.")]
System = Annotated[str, Argument(metavar="SYSTEM", help="The system to look into.")]
Top = Annotated[int, Option(metavar="N", help="How many of the worst sentences; 0 for all.")]


@command()
def weaknesses(
    study: Study, filters: Filters, system: System, top: Top = defaults.WEAK_SENTENCES, by: By = None
) -> Answer:
    """List the sentences on which a system does worst. Only losses beyond what its opponents predict count."""
    return study.weaknesses(system, top=top or None, by=by, **filters)


@question
def weak_slices(system: System, by: By = None) -> None:
    """List the slices in which a system does worst. Only losses beyond what its opponents predict count."""


@command()
def regression_set(study: Study, filters: Filters, system: System, top: Top = defaults.WEAK_SENTENCES) -> Answer:
    """List a system's weak sentences, to test it on again. The result is an importable table of sentences."""
    return study.regression_set(system, top=top or None, **filters)


@question
def sentence_votes(
    system: System, sentence: Annotated[str, Argument(metavar="SENTENCE", help="The sentence's id.")]
) -> None:
    """List a system's votes on one sentence. Each has the axes lost and both clips."""


@command()
def register_audio(study: Study, folder: Folder) -> None:
    """Let the dashboard play the clips in a folder. It plays none from anywhere else."""
    note(f"Clips in {study.register_audio(folder)} can now be played.")


@command()
def unregister_audio(study: Study, folder: Folder) -> None:
    """Stop playing clips from a folder. No file is touched."""
    study.unregister_audio(folder)
    note(f"Clips in {folder} are no longer played.")


@command()
def audio_folders(study: Study) -> Answer:
    """List the folders from which clips are played."""
    return study.audio_folders()
