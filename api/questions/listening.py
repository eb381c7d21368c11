"""Collecting answers: listening tests, arenas, and the clips that they play."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from voicerank.answer import Answer
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.audio import AudioQuestions
from voicerank.warehouse import journal
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.arena.service import ListeningTest

_LISTENERS = """
    select test, rater,
        count(answer) filter (where role in ('test', 'check')) as answers,
        finished_at is not null as finished,
        consented_at is not null as consented,
        datetime(joined_at, 'unixepoch') as joined_at
    from listeners left join trials on listener = listeners.id
    group by listeners.id order by test, listeners.joined_at"""


class ListeningQuestions(AudioQuestions):
    def listening_test(self, source: str | Path, *, name: str | None = None) -> ListeningTest:
        """The test or arena that `voicerank listen` serves, from a folder of clips or a TOML file.

        It takes the name of the folder or file, unless another test has that. `name` continues the test so named.
        """
        from voicerank.arena.config import read_config
        from voicerank.arena.service import ListeningTest

        self._require_owner()
        self._snapshot()  # Matchmaking starts from every vote so far, also those of a server that was killed.
        test = ListeningTest(self._workspace, read_config(source, name))
        test.clips_folder.mkdir(exist_ok=True)
        self.register_audio(test.clips_folder)
        return test

    def invite(self, config: str | Path, raters: Iterable[str], *, url: str = "http://localhost:8501") -> Answer:
        """A personal link for each rater, to a test with `invitations = true`. A name always gets the same one."""
        from voicerank.arena.clips import read_clips
        from voicerank.arena.config import read_config
        from voicerank.arena.ledger import Ledger
        from voicerank.arena.naming import named

        self._require_owner()
        settings, names = read_config(config), [raters] if isinstance(raters, str) else list(raters)
        if not settings.invitations:
            raise VoicerankError(f"Anyone may take this test. To invite raters, set invitations = true in {config}.")
        if not all(map(str.strip, names)):
            raise VoicerankError("A rater's name cannot be blank.")
        clips = None
        with suppress(VoicerankError):  # Invitations may go out before the clips are made.
            clips = read_clips(settings.clips) if settings.clips else None
        with closing(Ledger(self._workspace, named(self.folder, settings, clips))) as ledger, ledger.writing():
            links = [f"{url.rstrip('/')}/?invitation={ledger.invite(name.strip())}" for name in names]
        return Answer(table=pl.DataFrame({"rater": names, "link": links}))

    def has_listeners(self) -> bool:
        """Whether anyone has opened a listening test of this study."""
        return bool(journal.read(self.folder, "select 1 from listeners limit 1"))

    def listeners(self) -> Answer:
        """Everyone who has opened a listening test of this study, and how far they have come."""
        self._require_owner()
        if not (rows := journal.read(self.folder, _LISTENERS)):
            raise NoData("Nobody has opened a listening test yet. Start one with: voicerank listen CLIPS")
        table = pl.DataFrame(rows, ["test", "rater", "answers", "finished", "consented", "joined_at"], orient="row")
        table = table.with_columns(pl.col("finished", "consented").cast(bool), pl.col("joined_at").str.to_datetime())
        finished, answers = int(table["finished"].sum()), int(table["answers"].sum())
        said = f"{counted(table.height, 'listener')} gave {counted(answers, 'answer')}, and {finished:,} finished."
        return Answer(table=table, headline=said)

    def generate(
        self,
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
        from voicerank.arena.generation import generate

        self._require_owner()
        settings = read_config(config)
        folder = Path(out).expanduser() if out else settings.clips
        if folder is None:
            raise VoicerankError("Name the folder for the clips with --out.")
        results = generate(self._workspace, settings, Path(sentences).expanduser(), folder, progress or _silently)
        table = pl.DataFrame([asdict(result) for result in results]).drop("problem", "is_of_unknown_origin")
        made, kept = int(table["generated"].sum()), int(table["already_there"].sum())
        said = f"Generated {counted(made, 'clip')} in {folder}; {kept:,} already there."
        if failures := [
            f"{r.system}: {counted(r.failed, 'clip')} missing, as {r.problem}" for r in results if r.failed
        ]:
            raise VoicerankError("\n".join([said, *failures, "Run it again to generate the missing clips alone."]))
        self.register_audio(folder)
        adopted = [result.system for result in results if result.is_of_unknown_origin]
        note = f"Nothing records what made the earlier clips of {listed(adopted)}. They count as today's engine's."
        return Answer(table=table, headline=said, notes=(note,) if adopted else ())


def _silently(label: str, done: float) -> None:
    pass
