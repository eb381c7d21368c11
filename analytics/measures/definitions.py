"""What each machine measure means: its name in words, which way is better, and where a fault begins."""

import re
from dataclasses import dataclass
from math import inf

VOICE_CHANGED_BELOW = 0.8
"""For Resemblyzer's embeddings, from benchmarks/speaker_threshold.py. Other models have other thresholds."""


@dataclass(frozen=True)
class Measure:
    title: str
    about: str = "A score from another tool."
    better: int = 1
    """1 if higher is better, -1 if lower is, and 0 if neither."""
    sound: tuple[float, float] | None = None
    """A clip outside this range has a fault."""
    fault: str = ""
    format: str = ".2f"
    perfect: float | None = None
    """What a clip scores against itself, for a measure that needs a reference."""


MEASURES = {
    "predicted_mos": Measure("Predicted MOS", "DNSMOS's overall quality from 1 to 5. It hears noise, not prosody."),
    "predicted_signal": Measure("Predicted signal quality", "DNSMOS's score for the speech itself, from 1 to 5."),
    "predicted_background": Measure("Predicted background", "DNSMOS's score from 1 to 5; 5 is free of noise."),
    "pitch_correlation": Measure(
        "Pitch correlation", "How well the melody follows the reference's; 1 is exactly.", perfect=1
    ),
    "mel_distortion": Measure("Mel distortion", "The distance in dB from the reference's spectrum.", -1, perfect=0),
    "wav2vec_similarity": Measure(
        "Wav2vec similarity", "How like the reference a speech model finds it, up to 1.", perfect=1
    ),
    "speaker_similarity": Measure(
        "Speaker similarity",
        "How like the opening segment the voice is, up to 1. A whole recording gets its lowest.",
        sound=(VOICE_CHANGED_BELOW, inf),
        fault="a change of voice",
    ),
    "voice_change_at": Measure("Voice changes at", "Seconds into a recording whose voice changes.", 0, format=".1f"),
    "clipping": Measure("Clipping", "The share of samples that are cut flat.", -1, (-inf, 0.001), "clipping", ".2%"),
    "longest_silence": Measure("Longest silence", "The longest pause, in seconds.", -1, (-inf, 2), "a long silence"),
    "loudness": Measure("Loudness", "The perceived level, in LUFS.", 0, (-36, -10), "a level too quiet or loud", ".1f"),
    "duration_ratio": Measure(
        "Duration ratio", "The length over what the text should take.", 0, (0.5, 2), "an implausible duration"
    ),
    "seconds": Measure("Length", "The clip's length in seconds.", 0, format=".1f"),
}
DESCRIPTIVE = ("seconds", "voice_change_at")
"""These say nothing of quality, so they are not held against listeners."""
_ERRORS = re.compile(r"(^|[\W_])(wer|cer|per|mcd|lsd|fad|rmse|error|errors|distance|loss)($|[\W_\d])", re.IGNORECASE)
_ACRONYMS = re.compile(r"\b(nisqa|utmos|dnsmos|mos|wer|cer|mcd|pesq|e?stoi|secs|rmse|f0|p808)(?=\b|v\d)")


def describe(name: str) -> Measure:
    """Higher is taken to be better in another tool's measure, unless its name is that of an error or a distance."""
    if name in MEASURES:
        return MEASURES[name]
    title = _ACRONYMS.sub(lambda found: found[0].upper(), name.replace("_", " "))
    return Measure(title[:1].upper() + title[1:], better=-1 if _ERRORS.search(name) else 1)


def in_order(names: set[str]) -> list[str]:
    """Predicted MOS, other tools' measures, and then the rest as declared."""
    places = {name: place for place, name in enumerate(MEASURES)}
    return sorted(names, key=lambda name: (places.get(name, 0.5), name))
