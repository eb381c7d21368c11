"""Where to draw the line between one voice and two, for the speaker model of `voicerank measure`.

    uv run --with piper-tts --with huggingface_hub python benchmarks/speaker_threshold.py

Six Piper voices, each trained on a different person, read passages of about a segment's length.
Every two passages with different words are compared.
"""

from itertools import combinations

import numpy as np
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice

from voicerank.analytics.audio.recording import RATE
from voicerank.analytics.audio.speaker import SpeakerEncoder, installed_weights
from voicerank.analytics.measures.definitions import VOICE_CHANGED_BELOW

VOICES = ["en_GB-cori-high", *(f"en_US-{name}-medium" for name in ("bryce", "john", "kristin", "ljspeech", "norman"))]
PASSAGES = [
    "She opened the old wooden box, and found a bundle of letters that nobody had read for fifty years. "
    "They were tied with a ribbon, and smelled faintly of smoke and of the sea.",
    "Rain is expected across the northern hills by early evening. Tomorrow will start cold and clear, "
    "with a light wind from the east and a chance of fog along the river valleys.",
    "Your order has left our warehouse and should arrive on Thursday. If nobody is at home, the driver "
    "will leave it with a neighbour, or try again on the next working day.",
    "Why would anyone build a lighthouse so far from the water? The answer, it turns out, is that the coast "
    "has moved. Three hundred years ago, ships sailed where sheep now graze!",
    "Heat the oil in a heavy pan, add the onions, and stir until they turn golden. Then lower the flame, "
    "pour in the stock, and let everything simmer for twenty minutes.",
    "The committee met twice in March, but failed to agree on a budget. A smaller group will now study "
    "both proposals, and report its findings before the summer holidays begin.",
]


def speak(name):
    locale, person, quality = name.split("-")
    model, config = (
        hf_hub_download("rhasspy/piper-voices", f"en/{locale}/{person}/{quality}/{name}.onnx{suffix}")
        for suffix in ("", ".json")
    )
    voice = PiperVoice.load(model, config)
    for passage in PASSAGES:
        samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(passage)])
        yield soxr.resample(samples, voice.config.sample_rate, RATE)


def main():
    encoder = SpeakerEncoder(installed_weights())
    spoken = {(name, index): speech for name in VOICES for index, speech in enumerate(speak(name))}
    print(f"| Segment | Voices | Pairs | Lowest | Median | Highest | Below {VOICE_CHANGED_BELOW} |")
    print("|---|---|---|---|---|---|---|")
    for seconds in (10, 5):
        means = {key: encoder.voice(x[: seconds * RATE], x.var() / 1000).mean for key, x in spoken.items()}
        pairs = [(a[0] == b[0], means[a] @ means[b]) for a, b in combinations(means, 2) if a[1] != b[1]]
        for label, wanted in (("the same", True), ("different", False)):
            found = np.array([similarity for same, similarity in pairs if same == wanted])
            spread = " | ".join(f"{value:.2f}" for value in np.quantile(found, [0, 0.5, 1]))
            print(f"| {seconds} s | {label} | {len(found)} | {spread} | {(found < VOICE_CHANGED_BELOW).mean():.1%} |")


if __name__ == "__main__":
    main()
