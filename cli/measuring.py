"""Commands on machine measures."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from voicerank import defaults
from voicerank.cli.commands import command, question
from voicerank.cli.output import progress_bar
from voicerank.cli.parameters import By
from voicerank.cli.types import Answer, Study

Measure = Annotated[str | None, Argument(metavar="MEASURE", help="One measure, such as predicted_mos.")]


@command()
def measure(
    study: Study,
    clips: Annotated[
        Path, Argument(metavar="CLIPS", help="A folder of <system>/<sentence>.wav, and maybe sentences.csv.")
    ],
    reference: Annotated[
        str | None,
        Option(metavar="DIR|SYSTEM", help="Compare pitch and spectrum with these recordings of the sentences."),
    ] = None,
    wav2vec: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            help="Compare embeddings with the reference too, by a hub's model or a folder, such as "
            "facebook/wav2vec2-base-960h. Needs the embeddings extra.",
        ),
    ] = None,
    speaker_model: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder of Resemblyzer's pretrained.pt. Default: the installed package."),
    ] = None,
    segment_seconds: Annotated[
        float, Option(help="Long recordings are scored in segments this long.")
    ] = defaults.SEGMENT_SECONDS,
    workers: Annotated[int | None, Option(help="Clips at a time. Default: one for each core, up to 8.")] = None,
    force: Annotated[bool, Option("--force", help="Score unchanged clips again.")] = False,
) -> Answer:
    """Score audio with programs, and store the scores. They predict MOS, and find faults and a change of voice.

    Needs the audio extra. Unchanged clips are skipped, so an interrupted run resumes.
    """
    with progress_bar() as progress:
        return study.measure(
            clips,
            reference=reference,
            wav2vec=wav2vec,
            speaker_model=speaker_model,
            segment_seconds=segment_seconds,
            workers=workers,
            force=force,
            progress=progress,
        )


@question
def measures(measure: Measure = None, by: By = None) -> None:
    """Give each system's mean machine scores. Each has its interval and the share of clips with a fault."""


@question
def measure_segments(measure: Measure = None) -> None:
    """Follow a machine measure along long recordings. By default it is the voice's similarity to the opening."""


@question
def measure_agreement(by: By = None) -> None:
    """Say how well machine measures agree with listeners. Uses MOS and votes, by clip and by system."""


@question
def at_risk(by: By = None) -> None:
    """List liked systems that fail on a machine measure."""
