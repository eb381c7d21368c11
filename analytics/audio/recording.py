"""An audio file that is read a stretch at a time, so that its length does not decide the memory used."""

from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import soxr

from voicerank.analytics.audio.decoding import Samples, Unreadable, blocks, seconds_of

Span = tuple[float, float]
"""A start and an end, in seconds."""

RATE = 16_000
"""The sampling rate that every model here takes."""
SHORTEST_SECONDS = 0.1


class Recording:
    rate: int
    _held: Samples
    _start: int
    """The place in the file of the first sample that is held."""

    def __init__(self, path: Path) -> None:
        self.path, self.seconds = path, seconds_of(path)
        if self.seconds < SHORTEST_SECONDS:
            raise Unreadable(path, f"holds under {SHORTEST_SECONDS} s of audio")
        self._rewind()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._blocks.close()

    def segments(self, seconds: float) -> list[Span]:
        """Stretches of this length. The last takes what is left over, if that is under half a stretch."""
        count = max(int(self.seconds / seconds + 0.5), 1)
        return list(pairwise([*(index * seconds for index in range(count)), self.seconds]))

    def channels(self, span: Span) -> Samples:
        """As recorded: a column for each channel, at the file's own rate. It is quickest to read forwards."""
        first, last = (round(min(moment, self.seconds) * self.rate) for moment in span)
        if first < self._start:
            self._blocks.close()
            self._rewind()
        parts, end = [self._held], self._start + len(self._held)
        while end < last and (block := next(self._blocks, None)):
            if end <= first:
                parts, self._start = [], end
            parts.append(block[0])
            end += len(block[0])
        self._held, self._start = np.concatenate(parts)[first - self._start :], first
        if len(self._held) < min(last - first, SHORTEST_SECONDS * self.rate / 2):
            raise Unreadable(self.path, "changed while it was read")
        return self._held[: last - first]

    def speech(self, span: Span) -> Samples:
        """Mono, at `RATE`."""
        return soxr.resample(self.channels(span).mean(axis=1), self.rate, RATE)

    def _rewind(self) -> None:
        """Seeking rests on the header, so the way back is to decode from the start."""
        self._blocks, self._start = blocks(self.path), 0
        self._held, self.rate = next(self._blocks)
