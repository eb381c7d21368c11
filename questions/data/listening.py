"""Collecting answers: listening tests, arenas, and the clips that they play."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from voicerank import defaults
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer
from voicerank.questions.context import Context, as_list
from voicerank.questions.data.audio import register_audio
from voicerank.warehouse.queries.overview import all_listeners, any_listener
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.arena.service import ListeningTest


def listening_test(context: Context, source: str | Path, *, name: str | None = None) -> ListeningTest:
    """The test or arena that `voicerank listen` serves, from a folder of clips or a TOML file.

    It takes the name of the folder or file, unless another test has that. `name` continues the test so named.
    """
    from voicerank.arena.config import read_config
    from voicerank.arena.service import ListeningTest

    context.require_owner()
    context.snapshot()  # Matchmaking starts from every vote so far, also those of a server that was killed.
    test = ListeningTest(context.workspace, read_config(source, name))
    test.clips_folder.mkdir(exist_ok=True)
    register_audio(context, test.clips_folder)
    return test


def invite(context: Context, config: str | Path, raters: Iterable[str], *, url: str = defaults.URL) -> Answer:
    """A personal link for each rater, to a test with `invitations = true`. A name always gets the same one."""
    from voicerank.arena.clips import read_clips
    from voicerank.arena.config import read_config
    from voicerank.arena.naming import ledger_of, named

    context.require_owner()
    settings, names = read_config(config), as_list(raters)
    if not settings.invitations:
        raise VoicerankError(f"Anyone may take this test. To invite raters, set invitations = true in {config}.")
    if not all(map(str.strip, names)):
        raise VoicerankError("A rater's name cannot be blank.")
    clips = None
    with suppress(VoicerankError):  # Invitations may go out before the clips are made.
        clips = read_clips(settings.clips) if settings.clips else None
    with closing(ledger_of(context.workspace, named(context.folder, settings, clips))) as ledger, ledger.writing():
        links = [f"{url.rstrip('/')}/?invitation={ledger.invite(name.strip())}" for name in names]
    return Answer(table=pl.DataFrame({"rater": names, "link": links}))


def has_listeners(context: Context) -> bool:
    """Whether anyone has opened a listening test of this study."""
    return any_listener(context.folder)


def listeners(context: Context) -> Answer:
    """Everyone who has opened a listening test of this study, and how far they have come."""
    context.require_owner()
    if (table := all_listeners(context.folder)).is_empty():
        raise NoData("Nobody has opened a listening test yet. Start one with: voicerank listen CLIPS")
    finished, answers = int(table["finished"].sum()), int(table["answers"].sum())
    said = f"{counted(table.height, 'listener')} gave {counted(answers, 'answer')}, and {finished:,} finished."
    return Answer(table=table, headline=said)


def generate(
    context: Context,
    config: str | Path,
    sentences: str | Path,
    *,
    out: str | Path | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> Answer:
    """Speak each sentence with each engine into a folder of clips, timing every request.

    Clips that are there already are kept, so running it again resumes. It raises at the end if any failed,
    and at the start if an engine or a text has changed since its clips were made.
    """
    from voicerank.arena.config import read_config
    from voicerank.arena.engines.generation import generate_clips

    context.require_owner()
    settings = read_config(config)
    folder = Path(out).expanduser() if out else settings.clips
    if folder is None:
        raise VoicerankError("Name the folder for the clips with `out`.")
    results = generate_clips(context.workspace, settings, Path(sentences).expanduser(), folder, progress or _silently)
    table = pl.DataFrame([asdict(result) for result in results]).drop("problem", "is_of_unknown_origin")
    made, kept = int(table["generated"].sum()), int(table["already_there"].sum())
    said = f"Generated {counted(made, 'clip')} in {folder}; {kept:,} already there."
    if failures := [f"{r.system}: {counted(r.failed, 'clip')} missing, as {r.problem}" for r in results if r.failed]:
        raise VoicerankError("\n".join([said, *failures, "Run it again to generate the missing clips alone."]))
    register_audio(context, folder)
    adopted = [result.system for result in results if result.is_of_unknown_origin]
    note = f"Nothing records what made the earlier clips of {listed(adopted)}. They count as today's engine's."
    return Answer(table=table, headline=said, notes=(note,) if adopted else ())


def _silently(label: str, done: float) -> None:
    pass
