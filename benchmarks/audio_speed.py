"""How much faster than real time `voicerank measure` is, start-up included, and the memory that it takes.

Needs espeak-ng. The default measures must reach 10 times real time on two cores.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from speech import RATE, SENTENCES, samples_of, say, write
from support import VOICERANK

VOICES = [f"{accent}+{variant}" for accent in ("en-us", "en-gb") for variant in ("m1", "m3", "m7", "f1", "f3")]


def run(label, clips, *options):
    audio = sum(soundfile.info(path).duration for path in clips.glob("*/*.wav"))
    command = [VOICERANK, "measure", clips, "--workspace", clips.with_name("workspace"), "--workers", "2", *options]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    assert status == 0, f"{label} failed"
    figures = [audio, seconds, cpu, audio / seconds, usage.ru_maxrss / 1024]
    print(f"| {label} | {' | '.join(f'{figure:,.1f}' for figure in figures)} |", flush=True)


def main():
    print("| Run | Audio (s) | Time (s) | CPU (s) | Times real time | Peak memory (MB) |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        clips = Path(folder) / "clips"
        paths = [say(clips / v / f"{name}.wav", text, v) for v in VOICES for name, text in SENTENCES.items()]
        run(f"{len(paths)} clips, default measures", clips)
        run("The same, unchanged", clips)
        run("The same, with a reference", clips, "--reference", VOICES[0])
        reading = np.concatenate([samples_of(path) for path in paths[: len(SENTENCES)]])
        for minutes in (2, 10):
            long = Path(folder) / f"long{minutes}"
            write(long / "reader" / f"{minutes}.wav", np.resize(reading, minutes * 60 * RATE))
            run(f"One recording of {minutes} minutes", long)


if __name__ == "__main__":
    main()
