"""Where may clips be played from?"""

from pathlib import Path

import polars as pl

from voicerank.answer import Answer
from voicerank.questions.base import StudyBase
from voicerank.warehouse import audio_folders
from voicerank.wording import counted


class AudioQuestions(StudyBase):
    def register_audio(self, folder: str | Path) -> Path:
        """Let the dashboard play the clips in this folder, and return its real path. Doing it twice changes nothing.

        Votes name their clips in `audio_a` and `audio_b`, or the folder holds `<system>/<sentence>.wav`.
        """
        self._require_owner()
        return audio_folders.register(self.folder, Path(folder))

    def unregister_audio(self, folder: str | Path) -> None:
        """Stop playing clips from this folder. No file is touched."""
        self._require_owner()
        audio_folders.unregister(self.folder, Path(folder))

    def audio_folders(self) -> Answer:
        """The folders from which clips are played, and whether each still exists."""
        self._require_owner()
        folders = audio_folders.registered(self.folder)
        table = pl.DataFrame(
            [(str(folder), folder.is_dir()) for folder in folders],
            schema={"folder": pl.String, "exists": pl.Boolean},
            orient="row",
        )
        if not folders:
            return Answer(table=table, headline="No audio is played. Add a folder with: voicerank register-audio DIR")
        return Answer(table=table, headline=f"Audio is played from {counted(len(folders), 'folder')}.")
