"""What a listener hears: clips decoded, matched in loudness and encoded afresh, so that no tag survives."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soundfile

from voicerank.analytics.arrays import Floats
from voicerank.analytics.audio.decoding import Source, blocks
from voicerank.analytics.audio.loudness import loudness

TARGET_LUFS = -23.0
_HIGHEST_PEAK = 0.98
TONES_SECONDS = 4.0


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Floats
    """A column for each channel."""
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def peak(self) -> float:
        return float(np.abs(self.samples).max())

    def encode(self, format: str) -> bytes:
        file = io.BytesIO()
        soundfile.write(file, self.samples / max(1, self.peak), self.rate, "PCM_16", format=format)
        return file.getvalue()


def decode(source: Source) -> Sound:
    """The whole of a file, or `Unreadable`."""
    parts, rates = zip(*blocks(source), strict=True)
    return Sound(np.concatenate(parts, dtype=np.float64), rates[0])


def _loudness_in_a_browser(sound: Sound) -> float:
    """A browser plays a mono clip on both channels, which doubles its power."""
    return loudness(sound.samples, sound.rate) + float(10 * np.log10(2 / sound.samples.shape[1]))


def matched(sounds: Sequence[Sound]) -> list[Sound]:
    """Equally loud: at the target, or lower together where one of them would clip."""
    levels = {sound: level for sound in sounds if np.isfinite(level := _loudness_in_a_browser(sound))}
    ceilings = [level + 20 * np.log10(_HIGHEST_PEAK / sound.peak) for sound, level in levels.items()]
    target = min([TARGET_LUFS, *ceilings])
    return [Sound(sound.samples * 10 ** ((target - levels.get(sound, target)) / 20), sound.rate) for sound in sounds]


def garbled(sound: Sound) -> Sound:
    """Noise with the rhythm of the speech and none of its words, for an attention check."""
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (len(sound.samples), 1))
    return Sound(sound.samples * signs, sound.rate)


def tones(count: int, hertz: int) -> Sound:
    """Soft beeps, unevenly spaced, in a clip whose length does not tell their number."""
    rate, slots = 24_000, 8
    time = np.arange(int(rate * TONES_SECONDS / slots)) / rate
    beep = 0.02 * np.sin(2 * np.pi * hertz * time) * np.sin(np.pi * np.minimum(time / 0.25, 1)) ** 2
    sounded = np.zeros(slots)
    sounded[1 + np.random.default_rng([count, hertz]).choice(slots - 1, count, replace=False)] = 1
    return Sound(np.outer(sounded, beep).reshape(-1, 1), rate)
