"""All the measures of one recording, segment by segment and as a whole."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicerank.analytics.audio import faults
from voicerank.analytics.audio.dnsmos import Dnsmos
from voicerank.analytics.audio.recording import Recording, Span
from voicerank.analytics.audio.reference import Comparer, Take
from voicerank.analytics.audio.speaker import SpeakerEncoder, VoiceTracker


@dataclass(frozen=True)
class Scored:
    whole: dict[str, float]
    segments: dict[float, dict[str, float]]
    """By the segment's start. Empty for a clip that is one segment."""


@dataclass(frozen=True)
class Scorer:
    """Safe to share between threads."""

    dnsmos: Dnsmos
    speaker: SpeakerEncoder | None = None
    comparer: Comparer | None = None
    segment_seconds: float = 10

    def score(
        self,
        path: Path,
        text: str | None = None,
        reference: Path | None = None,
        advance: Callable[[float], None] = lambda share: None,
    ) -> Scored:
        """`advance` is told the share of the recording that each step adds."""
        with Recording(path) as recording:
            spans = recording.segments(self.segment_seconds)
            levels, tracker = faults.levels(recording, spans), VoiceTracker()
            step = 1 / len(spans) / (2 if reference and self.comparer else 1)
            for span, scores in zip(spans, levels.segments, strict=True):
                speech = recording.speech(span)
                scores |= self.dnsmos.scores(speech)
                if self.speaker and len(spans) > 1:
                    scores |= tracker.follow(self.speaker.voice(speech, levels.silent_below, span[0]))
                advance(step)
            if reference and self.comparer:
                with Recording(reference) as model:
                    theirs = Take(model, faults.levels(model, model.segments(self.segment_seconds)).speech_power)
                    compared = self.comparer.scores(Take(recording, levels.speech_power), theirs, spans)
                    for scores, found in zip(levels.segments, compared, strict=True):
                        scores |= found
                        advance(step)
        whole = _means(levels.segments, spans)
        whole.pop("speaker_similarity", None)
        whole |= levels.whole | tracker.whole()
        if text:
            whole["duration_ratio"] = recording.seconds / faults.expected_seconds(text)
        starts = [start for start, _ in spans]
        return Scored(whole, dict(zip(starts, levels.segments, strict=True)) if len(spans) > 1 else {})


def _means(segments: list[dict[str, float]], spans: list[Span]) -> dict[str, float]:
    """Weighted by length, over the segments that have each measure."""
    found: dict[str, list[tuple[float, float]]] = {}
    for scores, (start, end) in zip(segments, spans, strict=True):
        for name, value in scores.items():
            found.setdefault(name, []).append((value, end - start))
    return {name: float(np.average([v for v, _ in of], weights=[w for _, w in of])) for name, of in found.items()}
