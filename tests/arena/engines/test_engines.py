import io
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile
from listening_support import Room, settings_file
from support import ROOT, stored

from voicerank.arena.clips import read_clips
from voicerank.arena.config import read_config
from voicerank.arena.engines.kinds import CommandEngine, EngineFailed
from voicerank.arena.engines.running import engines_of
from voicerank.arena.steps import Prompt, Question
from voicerank.errors import VoicerankError

KEY = "sk-test-0123456789"
ENGINES = """
import io, os, threading, numpy, soundfile

class Tone:
    def __init__(self, log="", fault=""):
        self.log, self.fault = log, fault

    def generate(self, text):
        with open(self.log, "a", encoding="utf-8") as log:
            log.write(text + "\\n")
        if self.fault == "hangs":
            threading.Event().wait(20)
        if self.fault == "raises" or text in (self.fault, os.environ.get(self.fault)):
            raise RuntimeError("out of memory")
        file = io.BytesIO()
        soundfile.write(file, 0.1 * numpy.sin(numpy.arange(4000) / 3), 8000, format="WAV")
        return b"<html>" if self.fault == "garbage" else file.getvalue()
"""


@pytest.fixture
def engines(tmp_path):
    """Settings for Python engines, by name with their fault. Each logs the texts that it is given."""
    (tmp_path / "engines.py").write_text(ENGINES)
    return lambda **faults: "".join(
        f"[systems.{name}]\npython = 'engines.py:Tone'\ntimeout = {0.2 if fault == 'hangs' else 30}\n"
        f"options = {{log = '{tmp_path / name}.log', fault = '{fault}'}}\n"
        for name, fault in faults.items()
    )


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A speech server on this machine. It gives the queued `replies` first, and then audio."""
    audio = io.BytesIO()
    soundfile.write(audio, np.full(8_000, 0.1), 8_000, format="WAV")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            local.requests.append((self.path, self.headers["Authorization"], self.headers["Content-Type"], body))
            status, content = local.replies.pop(0) if local.replies else (200, audio.getvalue())
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("SPEECH_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as local:
        local.requests, local.replies = [], []
        local.settings = settings_file(
            tmp_path,
            f"""[systems.hosted]
            url = "http://127.0.0.1:{local.server_port}/v1"
            model = "tts-1"
            voice = "alloy"
            api_key_env = "SPEECH_KEY"
            options = {{speed = 1.25}}""",
        )
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        yield local
        local.shutdown()


def error_body(message):
    return json.dumps(
        {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None}}
    ).encode()


def test_a_server_gets_the_documented_request_and_the_key_is_not_stored(study, server, tmp_path):
    (tmp_path / "texts.txt").write_text("வணக்கம்\n", encoding="utf-8")
    server.replies.append((429, error_body("Rate limit reached")))
    study.generate(server.settings, tmp_path / "texts.txt", out=tmp_path / "clips")
    body = {"model": "tts-1", "voice": "alloy", "input": "வணக்கம்", "response_format": "wav", "speed": 1.25}
    assert server.requests == [("/v1/audio/speech", f"Bearer {KEY}", "application/json", body)] * 2
    assert stored(study, "select system, characters, audio_seconds from speed") == [("hosted", 7, 1)]
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("status", "content", "message"),
    [
        (400, error_body("Unknown voice"), "HTTP 400: Unknown voice$"),
        (401, error_body(f"Incorrect API key provided: {KEY[:9]}***"), "HTTP 401: check the key"),
        (502, f"Bad gateway for {KEY}".encode(), r"HTTP 502: Bad gateway for \[key\]"),
        (200, b"{}", "hold no audio"),
    ],
)
def test_a_servers_errors_are_told_without_the_key(server, status, content, message):
    server.replies.append((status, content))
    with pytest.raises(EngineFailed, match=message) as caught:
        engines_of(read_config(server.settings))[0].speak("Hello", None)
    assert KEY[:9] not in str(caught.value)


def test_a_missing_key_stops_the_start(server, monkeypatch):
    monkeypatch.delenv("SPEECH_KEY")
    with pytest.raises(VoicerankError, match="is not set"):
        engines_of(read_config(server.settings))


@pytest.mark.parametrize(
    ("script", "arguments"),
    [
        ("sys.stdout.buffer.write(sys.stdin.buffer.read())", []),
        ("open(sys.argv[2], 'wb').write(sys.argv[1].removeprefix(' ').encode())", ["{text}", "{output}"]),
    ],
)
def test_a_command_gets_the_text_as_data(tmp_path, script, arguments):
    text = '--help; "$HOME" costs $(five) {output} ₹'
    engine = CommandEngine([sys.executable, "-c", f"import sys; {script}", *arguments], tmp_path, 30)
    assert engine.generate(text).decode() == text


def test_a_command_that_fails_or_hangs_says_so(tmp_path):
    with pytest.raises(EngineFailed, match="status 1: no model"):
        CommandEngine([sys.executable, "-c", "raise SystemExit('no model')"], tmp_path, 30).generate("x")
    with pytest.raises(EngineFailed, match=r"more than 0\.1 seconds"):
        CommandEngine([sys.executable, "-c", "import time; time.sleep(20)"], tmp_path, 0.1).generate("x")


def test_names_appear_only_after_both_stages(study, engines):
    room = Room(study, engines(aurora="", birch=""))
    visitor = room.test.join("x")
    assert room.test.step(visitor) == Prompt((), 300, None)
    room.test.speak(visitor, " مرحبا\nبالعالم ")
    question = room.test.step(visitor)
    room.clock.now += 5
    room.test.answer(visitor, question.trial, "b")
    assert "aurora" not in repr([question, room.test.step(visitor)])
    room.test.judge_axes(visitor, question.trial, {"noise": "a"})
    shown = room.test.step(visitor).last
    assert room.rows("select system_a, system_b, outcome, text from votes") == [(*shown.names, "b", "مرحبا بالعالم")]
    assert sorted(room.rows("select system, characters from speed")) == [("aurora", 13), ("birch", 13)]


@pytest.mark.parametrize("fault", ["raises", "hangs", "garbage"])
def test_a_failing_engine_costs_a_retry_and_never_a_vote(study, engines, tmp_path, fault):
    room = Room(study, engines(aurora="", birch="", broken=fault))
    for number in range(6):
        visitor = room.test.join(str(number))
        room.test.speak(visitor, f"Text {number}")
        room.answer(visitor)
    assert room.rows("select count(*), count(*) filter ('broken' in (system_a, system_b)) from votes") == [(6, 0)]
    asked = {name: len((tmp_path / f"{name}.log").read_text().splitlines()) for name in ("aurora", "birch", "broken")}
    assert asked == {"aurora": 6, "birch": 6, "broken": 1}


def test_a_text_that_no_pair_can_speak_names_nobody_and_closes_nothing(study, engines):
    room = Room(study, engines(aurora="odd", birch="odd"))
    visitor = room.test.join("x")
    with pytest.raises(VoicerankError, match=r"^The voices could not speak that just now"):
        room.test.speak(visitor, "odd")
    room.test.speak(visitor, "plain")
    assert isinstance(room.test.step(visitor), Question)


def test_length_and_rate_are_limited_across_visitors_and_restarts(study, engines, tmp_path):
    settings = "limits = {characters = 9, visitor_per_minute = 1, all_per_minute = 2, all_per_day = 3}\n"
    room = Room(study, settings := settings + engines(aurora="", birch=""))
    one, two, three = map(room.test.join, "123")
    for text in ("Ten chars.", " ... "):
        with pytest.raises(VoicerankError, match="up to 9 characters"):
            room.test.speak(one, text)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: room.test.speak(one, "Hi"), range(4)))
    room.answer(one)
    with pytest.raises(VoicerankError, match="in a minute"):
        room.test.speak(one, "Hi")
    room.test.speak(two, "Hi")
    with pytest.raises(VoicerankError, match="in a minute"):
        room.test.speak(three, "Hi")
    room = Room(study, settings)
    room.clock.now += 120
    room.test.speak(three, "Hi")
    with pytest.raises(VoicerankError, match="tomorrow"):
        room.test.speak(one, "Hi")
    assert (tmp_path / "aurora.log").read_text() == "Hi\n" * 3


def test_generate_resumes_where_an_engine_failed(study, engines, tmp_path, monkeypatch):
    texts, out = tmp_path / "texts.csv", tmp_path / "clips"
    texts.write_text("id,text,language\n1,one,en\n2,two,en\n3,trois,fr\n")
    settings = settings_file(tmp_path, engines(aurora="", birch="FAILS_ON") + "languages = ['en']")
    monkeypatch.setenv("FAILS_ON", "two")
    with pytest.raises(VoicerankError, match="birch: 1 clip missing, as RuntimeError: out of memory"):
        study.generate(settings, texts, out=out)
    monkeypatch.delenv("FAILS_ON")
    assert study.generate(settings, texts, out=out).table.rows() == [("aurora", 0, 3, 0, 0), ("birch", 1, 1, 1, 0)]
    assert read_clips(out).sentences["3"].language == "French"
    assert stored(study, "select count(*) from speed") == [(5,)]
    texts.write_text("id,text\n1,uno\n")
    with pytest.raises(VoicerankError, match="clips of another text"):
        study.generate(settings, texts, out=out)
    texts.write_text("sentence,language\ns1,en\n")
    with pytest.raises(VoicerankError, match="has no text"):
        study.generate(settings, texts, out=out)
    texts.write_text("id,text\n../1,uno\n")
    with pytest.raises(VoicerankError, match="cannot be the name of a file"):
        study.generate(settings, texts, out=out)


def test_the_example_speaks_with_espeak(study, cli, program, tmp_path):
    program("espeak-ng")
    cli("generate", ROOT / "examples/arena.toml", ROOT / "examples/sentences.csv", "--out", tmp_path / "clips")
    seconds = {(c.system, c.sentence): soundfile.info(c.path).duration for c in read_clips(tmp_path / "clips").clips}
    assert len(seconds) == 9
    assert 1 < seconds["espeak-fast", "train"] < 0.8 * seconds["espeak-us", "train"]
    assert stored(study, "select count(*) from speed where seconds > 0") == [(9,)]
