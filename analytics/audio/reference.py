"""A clip against a recording of the same words: pitch contour, spectrum and embeddings, after time alignment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import scipy
from swift_f0 import SwiftF0

from voicerank.analytics.arrays import Floats, Ints
from voicerank.analytics.audio.decoding import Samples
from voicerank.analytics.audio.recording import RATE, SHORTEST_SECONDS, Recording, Span
from voicerank.analytics.audio.spectra import frames_of, mel_power
from voicerank.analytics.audio.warping import warp

Embed = Callable[[Samples], Samples]
"""Speech to a unit vector for each of its evenly spaced frames."""

_FRAME, _HOP = 512, 256
"""The pitch model's frames, so that one alignment serves both."""
_FLOOR = 1e-3
"""For mel power, with speech scaled to a power of 1: quieter detail is not heard."""
_CEPSTRA = slice(0, 13)
_LOOKAHEAD_SECONDS = 5
_WIDEST_SECONDS = 60
_FEWEST_VOICED = 10


@dataclass(frozen=True, eq=False)
class Take:
    recording: Recording
    speech_power: float

    def speech(self, span: Span) -> Samples:
        """At one level, so that being louder is no distortion."""
        return self.recording.speech(span) / np.float32(np.sqrt(self.speech_power))


class Comparer:
    def __init__(self, embed: Embed | None = None, threads: int = 1) -> None:
        self._pitch = SwiftF0(threads, spin=False)
        self._embed = embed

    def scores(self, clip: Take, reference: Take, spans: list[Span]) -> Iterator[dict[str, float]]:
        """For each segment of the clip, against the stretch of the reference that says the same."""
        position = 0.0
        for start, end in spans:
            # The path's far end is a guess until the clip ends, so it is looked for beyond the segment.
            ahead = min(end + _LOOKAHEAD_SECONDS, clip.recording.seconds)
            position = max(min(position, reference.recording.seconds - SHORTEST_SECONDS), 0)
            room = _WIDEST_SECONDS if ahead == clip.recording.seconds else min(2.5 * (ahead - start), _WIDEST_SECONDS)
            ends_meet = ahead == clip.recording.seconds and position + room >= reference.recording.seconds
            ours, theirs = clip.speech((start, ahead)), reference.speech((position, position + room))
            our_spectra, their_spectra = _decibels(ours), _decibels(theirs)
            here, there = _path(our_spectra, their_spectra, ends_meet)
            within = here <= (end - start) * RATE / _HOP
            here, there = here[within], there[within]
            ours, theirs = ours[: (here[-1] + 1) * _HOP], theirs[: (there[-1] + 1) * _HOP]
            scores = {"mel_distortion": _distortion(our_spectra[here], their_spectra[there])}
            scores |= _correlation(self._contour(ours, here), self._contour(theirs, there))
            if self._embed:
                cosines = _along(self._embed(ours), here) * _along(self._embed(theirs), there)
                scores["wav2vec_similarity"] = float(cosines.sum(axis=1).mean())
            position += int(there[-1]) * _HOP / RATE
            yield scores

    def _contour(self, speech: Samples, frames: Ints) -> Floats:
        """Log pitch at these frames; NaN where there is no voice."""
        found = self._pitch.detect(0.1 * speech, RATE, fmin=50, fmax=700)
        return np.where(found.confidence >= 0.5, np.log(found.pitch_hz), np.nan).take(frames, mode="clip")


def _decibels(speech: Samples) -> Samples:
    return 10 * np.log10(mel_power(frames_of(speech, _FRAME, _HOP)) + _FLOOR)


def _path(ours: Samples, theirs: Samples, ends_meet: bool) -> tuple[Ints, Ints]:
    """Aligned on the spectral envelope, which a change of pitch hardly moves."""
    return warp(
        scipy.spatial.distance.cdist(
            *(scipy.fft.dct(spectra, norm="ortho")[:, _CEPSTRA] for spectra in (ours, theirs))
        ),
        ends_meet,
    )


def _distortion(ours: Samples, theirs: Samples) -> float:
    """The RMS difference between two frames' bands, averaged over the frames in which either has speech."""
    heard = np.maximum(ours, theirs).max(axis=1) > 10 * np.log10(_FLOOR) + 20
    differences = np.sqrt(((ours - theirs) ** 2).mean(axis=1))
    return float(differences[heard].mean() if heard.any() else differences.mean())


def _correlation(ours: Floats, theirs: Floats) -> dict[str, float]:
    """Nothing where too few frames are voiced in both."""
    voiced = ~np.isnan(ours + theirs)
    if voiced.sum() < _FEWEST_VOICED or not (np.ptp(ours[voiced]) and np.ptp(theirs[voiced])):
        return {}
    return {"pitch_correlation": float(np.corrcoef(ours[voiced], theirs[voiced])[0, 1])}


def _along(vectors: Samples, frames: Ints) -> Samples:
    return vectors[frames * len(vectors) // (frames[-1] + 1)]
