"""The simple faults: clipping, long silences, loudness, and a duration that does not fit the text."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from voicerank.analytics.arrays import Bools, Floats, sum_by
from voicerank.analytics.audio.decoding import Samples
from voicerank.analytics.audio.loudness import loudness
from voicerank.analytics.audio.recording import Recording, Span

_FRAME_SECONDS = 0.02
_SILENT_BELOW_SPEECH_DB = 35
_ALWAYS_SILENT_DB = -65
_QUIETEST_LUFS = -70.0
"""The gate of ITU-R BS.1770, below which loudness is not defined."""
_LETTERS_PER_SECOND = 11.5
_LEAD_IN_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Levels:
    """What one pass over a recording finds."""

    segments: list[dict[str, float]]
    whole: dict[str, float]
    silent_below: float
    """The power of a frame without speech."""
    speech_power: float


def levels(recording: Recording, spans: list[Span]) -> Levels:
    segments, powers = [], []
    frame = round(_FRAME_SECONDS * recording.rate)
    for span in spans:
        channels = recording.channels(span)
        mono = channels.mean(axis=1)
        powers.append(mono[: len(mono) // frame * frame].reshape(-1, frame).var(axis=1))
        lufs = max(loudness(channels, recording.rate), _QUIETEST_LUFS)
        segments.append({"clipping": _clipped_share(channels), "loudness": lufs})
    power = np.concatenate(powers).astype(np.float64)
    # The loudest twentieth of what can be heard, so that a recording that is mostly silence has a level too.
    audible = power[power > _power(_ALWAYS_SILENT_DB)]
    loud = float(np.quantile(audible, 0.95)) if len(audible) else 0.0
    silent_below = max(loud / _power(_SILENT_BELOW_SPEECH_DB), _power(_ALWAYS_SILENT_DB))
    silences = np.split(_silence_around(power <= silent_below), np.cumsum([len(part) for part in powers[:-1]]))
    for scores, silence in zip(segments, silences, strict=True):
        scores["longest_silence"] = float(silence.max()) * frame / recording.rate
    seconds = np.diff(spans)[:, 0]
    by_segment = np.array([scores["loudness"] for scores in segments])
    heard = seconds * (by_segment > by_segment.max() - 20)
    whole = {
        "clipping": float(np.average([scores["clipping"] for scores in segments], weights=seconds)),
        "loudness": float(10 * np.log10(np.average(10 ** (by_segment / 10), weights=heard))),
        "longest_silence": max(scores["longest_silence"] for scores in segments),
        "seconds": recording.seconds,
    }
    spoken = power[power > silent_below]
    return Levels(segments, whole, silent_below, float(spoken.mean()) if len(spoken) else silent_below)


def expected_seconds(text: str) -> float:
    """Roughly how long a text takes to say, in any script."""
    return _LEAD_IN_SECONDS + sum(map(_letters_in, unicodedata.normalize("NFC", text))) / _LETTERS_PER_SECOND


def _letters_in(character: str) -> float:
    """A digit or a symbol is read as a word, and a Chinese, Japanese or Korean character as a syllable."""
    category = unicodedata.category(character)
    if category[0] == "N" or category in ("Sc", "Sm") or character in "%&@":
        return 5
    if category[0] == "L":
        return 2.3 if unicodedata.east_asian_width(character) == "W" else 1
    return 0.7 if category[0] == "M" else 0


def _clipped_share(channels: Samples) -> float:
    """The samples in flat tops, at full scale or at the peak of audio that was turned down after it clipped."""
    size = np.abs(channels)
    if size.max() < 0.05:
        return 0.0
    at_limit = size >= min(float(size.max()), 0.999)
    return float((at_limit[1:] & at_limit[:-1]).mean(axis=0).max())


def _silence_around(silent: Bools) -> Floats:
    """For each frame, the length in frames of the silence that it lies in."""
    run = np.cumsum(~silent, dtype=np.int64)
    return sum_by(run, silent.astype(np.float64), 0)[run] * silent


def _power(decibels: float) -> float:
    return float(10 ** (decibels / 10))
