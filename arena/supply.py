"""A folder of clips as the trials of a test, in each of its languages."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from voicerank.analytics.audio.decoding import Unreadable, seconds_of
from voicerank.arena.clips import Clip, Clips
from voicerank.arena.config import Config
from voicerank.arena.pools import Material, Pool
from voicerank.arena.voices import Voice
from voicerank.errors import VoicerankError, require_choice
from voicerank.warehouse.listening.trials import Item


class ClipPool:
    def __init__(self, clips: Clips, config: Config, earlier: pl.DataFrame, generator: np.random.Generator) -> None:
        for name in config.systems:
            require_choice(f"system in {clips.folder}", name, clips.systems)
        self._generator = generator
        voices = {name: config.systems.get(name, Voice()) for name in clips.systems}
        spoken = [clip for clip in clips.clips if voices[clip.system].speaks(clips.sentences[clip.sentence].language)]
        sides = {
            (clip.system, clip.sentence): voices[clip.system].side(clip.system, str(clip.path), seconds)
            for clip, seconds in zip(spoken, _lengths(spoken), strict=True)
        }
        self._parts: dict[str | None, Pool] = {}
        for language in dict.fromkeys(sentence.language for sentence in clips.sentences.values()):
            sentences = [sentence for sentence in clips.sentences.values() if sentence.language == language]
            part = config.task.pool(Material(language, sentences, voices, sides, earlier, generator))
            if part.size:
                self._parts[language] = part
        if not self._parts:
            raise VoicerankError(f"{clips.folder} holds nothing to judge. {config.task.needs}")
        self.languages = sorted(filter(None, self._parts))
        heard = {name for part in self._parts.values() for name in part.names}
        unheard = [f'Nobody will hear "{name}". {config.task.needs}' for name in clips.systems if name not in heard]
        self.left_out = (*clips.passed_over, *unheard)
        """A sentence on each part of the folder that is not in the test."""

    def size(self, languages: Sequence[str]) -> int:
        return sum(part.size for part in self._open_to(languages))

    def choose(self, languages: Sequence[str], history: Sequence[Item]) -> Item | None:
        """It counts towards the spread of pairs and sentences only once it is given to `serve`."""
        parts = self._open_to(languages)
        chosen = (parts[place].choose(history) for place in self._generator.permutation(len(parts)))
        return next(filter(None, chosen), None)

    def serve(self, item: Item) -> None:
        self._parts[item.language].serve(item)

    def recall(self, items: Iterable[Item]) -> None:
        """What was served before a restart."""
        for item in items:
            if item.language in self._parts:
                self._parts[item.language].count(item)

    def record(self, item: Item, answer: str) -> None:
        if item.language in self._parts:
            self._parts[item.language].record(item, answer)

    def _open_to(self, languages: Sequence[str]) -> list[Pool]:
        return [part for language, part in self._parts.items() if not languages or language in (None, *languages)]


def _lengths(clips: Sequence[Clip]) -> list[float]:
    """Every clip is decoded, so that all that are broken are named before anyone listens."""
    lengths, problems = [], []
    for clip in clips:
        try:
            lengths.append(seconds_of(clip.path))
        except Unreadable as error:
            problems.append(f"{clip.path} {error.cause}.")
    if problems:
        raise VoicerankError("\n".join([*problems, f"Replace or remove {'them' if problems[1:] else 'it'}."]))
    return lengths
