"""Real synthesised speech, for the tests and the benchmark of the audio measures."""

import subprocess

import numpy as np
import soundfile

SENTENCES = {
    "train": "The train to the coast leaves at a quarter past nine.",
    "rain": "Rain is expected across the northern hills by early evening, with clear skies tomorrow.",
    "box": "She opened the old wooden box, and found a bundle of letters that nobody had read for fifty years.",
    "order": "Your order has left our warehouse, and should arrive on Thursday if the roads stay open.",
    "pan": "Heat the oil in a heavy pan, add the onions, and stir until they turn golden.",
    "budget": "The committee met twice in March, but failed to agree on a budget for the coming year.",
}
RATE = 22_050


def say(path, text, voice="en-us", *options):
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["espeak-ng", "-v", voice, *options, "-w", path, text], check=True)
    return path


def samples_of(path):
    return soundfile.read(path)[0]


def write(path, *parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate(parts).clip(-1, 1), RATE)
    return path


def with_noise(samples, decibels_below):
    return samples + np.random.default_rng(0).normal(0, samples.std() * 10 ** (-decibels_below / 20), len(samples))
