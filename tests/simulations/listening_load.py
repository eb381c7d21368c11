"""A hundred listeners vote while imports run and their server is killed at random moments."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
import soundfile

import voicerank
from voicerank.demo.files import simulated_tables

LISTENERS = 100
OUTCOMES = ("a", "b", "both_good", "both_bad")


def write_clips(folder, systems, sentences, seconds=0.5):
    """Tones that stand in for speech: each system has its own pitch."""
    moments = np.arange(int(8_000 * seconds)) / 8_000
    for place, system in enumerate(systems):
        (folder / system).mkdir(parents=True)
        for sentence in range(sentences):
            tone = 0.2 * np.sin(2 * np.pi * (300 + 100 * place) * moments)
            soundfile.write(folder / system / f"{sentence}.wav", tone, 8_000)
    return folder


def serve(workspace, config, pause):
    """Listeners as threads on one service, as in the server. Each prints a line for what was acknowledged."""

    def timed(call, method, *arguments):
        started = time.perf_counter()
        result = method(*arguments)
        line = {"call": call, "ms": 1_000 * (time.perf_counter() - started)}
        if call != "step" and result:
            line |= {"vote": arguments[1], "said": arguments[2]}
        os.write(1, f"{json.dumps(line)}\n".encode())
        time.sleep(random.uniform(0, 2 * float(pause)))
        return result

    def listen(number):
        time.sleep(random.uniform(0, 2 * float(pause)))
        listener = test.join(f"browser {number}")
        while hasattr(question := timed("step", test.step, listener), "trial"):
            # The second answer is a double click on another button.
            for outcome in random.sample(OUTCOMES, 2):
                timed("vote", test.answer, listener, question.trial, outcome)
            timed("axes", test.judge_axes, listener, question.trial, {"noise": random.choice(OUTCOMES)})

    with voicerank.open(workspace).listening_test(config) as test:
        for number in range(LISTENERS):
            threading.Thread(target=listen, args=(number,), daemon=True).start()
        time.sleep(120)


def keep_importing(workspace, votes):
    study, table = voicerank.open(workspace), simulated_tables(votes=int(votes))["votes"]
    for _ in range(200):
        [import_id] = study.load(table).table["import_id"]
        print(import_id, flush=True)
        study.undo(import_id)
        time.sleep(0.3)


@contextmanager
def child(job, *arguments):
    """Killed without warning when the block ends."""
    command = [sys.executable, __file__, job.__name__, *map(str, arguments)]
    # One BLAS thread, as the voicerank command sets.
    process = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def run(folder, lives, pause, imported_votes):
    """One server for each of `lives`, killed that many seconds after its first vote. Returns what they printed."""
    write_clips(folder / "clips", [f"system-{number}" for number in range(7)], 50, seconds=0.1)
    (folder / "load.toml").write_text('clips = "clips"\nlisten_seconds = 0')
    lines = []
    with child(keep_importing, folder / "workspace", imported_votes) as importer:
        assert importer.stdout.readline(), "the import did not start"
        for life in lives:
            with child(serve, folder / "workspace", folder / "load.toml", pause) as server:
                killer = threading.Timer(life, server.kill)
                for line in server.stdout:
                    lines.append(json.loads(line))
                    if "vote" in lines[-1] and killer.ident is None:
                        killer.start()
        assert importer.poll() is None, "the imports stopped"
    return lines


def audit(workspace, lines):
    """As a reader who comes after the last kill: the votes acknowledged, and those lost, changed or doubled."""
    found = "select vote_id, outcome, noise from votes where test = 'load'"
    stored = voicerank.open(workspace).sql(found).table.rows()
    held = {("vote", id_): outcome for id_, outcome, _ in stored} | {
        ("axes", id_): {"noise": n} for id_, _, n in stored
    }
    told = [line for line in lines if "vote" in line]
    return {
        "acknowledged": sum(line["call"] == "vote" for line in told),
        "lost or changed": sum(held.get((line["call"], line["vote"])) != line["said"] for line in told),
        "doubled": len(stored) - len({row[0] for row in stored}),
    }


if __name__ == "__main__":
    {"serve": serve, "keep_importing": keep_importing}[sys.argv[1]](*sys.argv[2:])
