"""An audio file that is read a stretch at a time, so that its length does not decide the memory used."""

from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from voicerank.errors import VoicerankError

Samples = NDArray[np.float32]
Span = tuple[float, float]
"""A start and an end, in seconds."""

RATE = 16_000
"""The sampling rate that every model here takes."""
SHORTEST_SECONDS = 0.1
_UNKNOWN_LENGTH = 2**62


class Unreadable(VoicerankError):
    """One file cannot be scored. The others can."""


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._file = soundfile.SoundFile(path)
        except soundfile.LibsndfileError as error:
            raise self._unreadable("it holds no audio as wav, flac, mp3 or ogg") from error
        self.rate: int = self._file.samplerate
        self.seconds: float = self._file.frames / self.rate
        if self.seconds < SHORTEST_SECONDS or self._file.frames > _UNKNOWN_LENGTH:
            self._file.close()
            short = self.seconds < SHORTEST_SECONDS
            raise self._unreadable(f"it holds under {SHORTEST_SECONDS} s of audio" if short else "it has no end")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def segments(self, seconds: float) -> list[Span]:
        """Stretches of this length. The last takes what is left over, if that is under half a stretch."""
        count = max(int(self.seconds / seconds + 0.5), 1)
        return list(pairwise([*(index * seconds for index in range(count)), self.seconds]))

    def channels(self, span: Span) -> Samples:
        """As recorded: a column for each channel, at the file's own rate."""
        first, last = (round(min(moment, self.seconds) * self.rate) for moment in span)
        try:
            self._file.seek(first)
            samples: Samples = self._file.read(last - first, dtype="float32", always_2d=True)
        except soundfile.LibsndfileError as error:
            raise self._unreadable("its audio is damaged or cut short") from error
        if len(samples) < min(last - first, SHORTEST_SECONDS * self.rate / 2):
            raise self._unreadable("it ends before its header says")
        if not np.isfinite(samples).all():
            raise self._unreadable("some of its samples are not numbers")
        return samples

    def speech(self, span: Span) -> Samples:
        """Mono, at `RATE`."""
        samples: Samples = soxr.resample(self.channels(span).mean(axis=1), self.rate, RATE)
        return samples

    def _unreadable(self, cause: str) -> Unreadable:
        return Unreadable(f"{self.path}: {cause}")
