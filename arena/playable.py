"""Finding the clip behind a vote, in the registered folders and nowhere else."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from voicerank.arena.clips import AUDIO_SUFFIXES, Clip, read_clips
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.storage.audio_folders import inside


class Library:
    def __init__(self, folders: Sequence[Path], aliases: Mapping[str, str]) -> None:
        self._folders, self._aliases = folders, aliases
        self.problems: list[str] = []
        """Why a folder could not be searched, wholly or in part, by system and sentence."""

    def find(self, named: str | None, system: str, sentence: str) -> Path | None:
        """The clip that a vote names, or if it names none, `<system>/<sentence>.wav` or the like."""
        path = named or self._laid_out(system, sentence)
        real = inside(self._folders, path) if path else None
        # The name of the real file counts: a link called clip.wav may lead to anything.
        return real if real and real.suffix.lower() in AUDIO_SUFFIXES else None

    def _laid_out(self, system: str, sentence: str) -> Path | None:
        names = [system, *(alias for alias, merged in self._aliases.items() if merged == system)]
        clips = sorted(self._by_sentence.get(sentence, ()), key=lambda clip: clip.system != system)
        return next((clip.path for clip in clips if labels.find(clip.system, names)), None)

    @cached_property
    def _by_sentence(self) -> dict[str, list[Clip]]:
        found: dict[str, list[Clip]] = {}
        for folder in self._folders:
            try:
                clips = read_clips(folder)
                self.problems += clips.passed_over
                for clip in clips.clips:
                    found.setdefault(clip.sentence, []).append(clip)
            except VoicerankError as error:
                self.problems.append(str(error))
        return found
