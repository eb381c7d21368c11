"""Speech engines: a Python class, a command, or a server with OpenAI's /v1/audio/speech."""

import importlib
import json
import os
import runpy
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

import requests

from voicerank.arena import sound
from voicerank.arena.config import Config, Voice
from voicerank.errors import VoicerankError

MOST_AUDIO_BYTES = 100_000_000
_CONCURRENCY = 4


class Engine(Protocol):
    def generate(self, text: str) -> bytes:
        """The text spoken, as the bytes of a wav, flac, mp3 or ogg file."""


class EngineFailed(VoicerankError):
    retry_after: float | None = None
    """Seconds after which a busy server may be asked again."""


@dataclass(frozen=True)
class CommandEngine:
    """The text goes to standard input, or in the argument {text}. Audio comes from standard output, or {output}."""

    command: Sequence[str]
    folder: Path
    timeout: float

    def generate(self, text: str) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch) / "speech.wav"
            # After a space, a text that begins with a dash is no option.
            data = f" {text}" if text.startswith("-") else text
            arguments = [data if part == "{text}" else part.replace("{output}", str(output)) for part in self.command]
            piped = b"" if "{text}" in self.command else text.encode()
            try:
                done = subprocess.run(
                    arguments, input=piped, capture_output=True, cwd=self.folder, timeout=self.timeout
                )
            except subprocess.TimeoutExpired:
                raise _too_slow(self.timeout) from None
            if done.returncode:
                said = done.stderr.decode(errors="replace").strip()[-300:]
                raise EngineFailed(f"it ended with status {done.returncode}: {said}")
            return output.read_bytes() if any("{output}" in part for part in self.command) else done.stdout


@dataclass(frozen=True)
class ServerEngine:
    url: str
    request: Mapping[str, Any]
    key: str = field(repr=False)
    timeout: float

    def generate(self, text: str) -> bytes:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            with requests.post(
                self.url,
                json={"response_format": "wav", **self.request, "input": text},
                headers=headers,
                timeout=self.timeout,
                stream=True,
                allow_redirects=False,
            ) as response:
                body = self._download(response)
        except requests.RequestException as error:
            raise EngineFailed(f"its server did not answer ({type(error).__name__})") from None
        if response.status_code != 200:
            raise self._refusal(response, body)
        return body

    def _download(self, response: requests.Response) -> bytes:
        body, deadline = bytearray(), time.monotonic() + self.timeout
        for chunk in response.iter_content(2**14):
            body += chunk
            if len(body) > MOST_AUDIO_BYTES:
                raise EngineFailed(f"it sent more than {MOST_AUDIO_BYTES // 10**6} MB")
            if time.monotonic() > deadline:
                raise _too_slow(self.timeout)
        return bytes(body)

    def _refusal(self, response: requests.Response, body: bytes) -> EngineFailed:
        try:
            said = str(json.loads(body)["error"]["message"])
        except (ValueError, KeyError, TypeError):
            said = body.decode(errors="replace")
        if response.status_code == 401:  # Servers quote part of the key that they refuse.
            said = "check the key that api_key_env names"
        said = said.replace(self.key, "[key]") if self.key else said
        error = EngineFailed(f"HTTP {response.status_code}: {said[:300]}")
        if response.status_code == 429 or response.status_code >= 500:
            asked = response.headers.get("Retry-After", "")
            error.retry_after = min(float(asked), 60) if asked.isdecimal() else 2
        return error


@dataclass(frozen=True, eq=False)
class Speech:
    sound: sound.Sound
    timing: dict[str, object]
    """A row of the kind `speed`."""


class Speaker:
    """An engine under its name, with its limits on time and on simultaneous requests."""

    def __init__(self, name: str, voice: Voice, engine: Engine) -> None:
        self.name, self.voice, self.system = name, voice, voice.system or name
        self._engine = engine
        # A Python class may hold a model that cannot be shared between threads.
        self._places = threading.Semaphore(voice.concurrency or (1 if voice.python else _CONCURRENCY))

    def speak(self, text: str, language: str | None) -> Speech:
        """Raises `EngineFailed` on any failure of the engine, at the latest after its timeout."""
        deadline = time.monotonic() + self.voice.timeout
        if not self._places.acquire(timeout=self.voice.timeout):
            raise _too_slow(self.voice.timeout)
        result: Future[Speech] = Future()
        # A call that hangs cannot be stopped. It keeps its place, but holds up neither a listener nor the exit.
        threading.Thread(target=self._run, args=(text, language, result), daemon=True).start()
        if not wait([result], deadline - time.monotonic()).done:
            raise _too_slow(self.voice.timeout)
        return result.result()

    def _run(self, text: str, language: str | None, result: Future[Speech]) -> None:
        try:
            asked_at, started = datetime.now(UTC), time.perf_counter()
            audio = self._engine.generate(text)
            seconds = time.perf_counter() - started
            if not isinstance(audio, bytes | bytearray):
                raise EngineFailed(f"generate returned {type(audio).__name__}, not bytes")
            spoken = sound.decode(bytes(audio))
            timing = {"system": self.system, "measured_at": asked_at.isoformat(), "language": language}
            lengths = {"characters": len(text), "seconds": f"{seconds:.6f}", "audio_seconds": f"{spoken.seconds:.6f}"}
            result.set_result(Speech(spoken, {**timing, **lengths}))
        except EngineFailed as error:
            result.set_exception(error)
        except Exception as error:
            named = "" if isinstance(error, VoicerankError) else f"{type(error).__name__}: "
            result.set_exception(EngineFailed(f"{named}{error}"))
        finally:
            self._places.release()


def speakers_of(config: Config) -> list[Speaker]:
    """Every engine of a configuration. A missing program, class or key stops the start, not a listener."""
    speakers = []
    for name, voice in config.systems.items():
        try:
            speakers.append(Speaker(name, voice, _engine(voice, config.folder)))
        except Exception as error:
            raise VoicerankError(f'Cannot start the engine "{name}": {str(error).rstrip(".")}.') from error
    if not speakers:
        raise VoicerankError(f'"{config.name}" names no engines. Add a table such as [systems.NAME] with a command.')
    return speakers


def _engine(voice: Voice, folder: Path) -> Engine:
    if voice.command:
        program = voice.command[0]
        if not shutil.which(folder / program if "/" in program else program):
            raise VoicerankError(f'there is no program "{program}"')
        return CommandEngine(voice.command, folder, voice.timeout)
    if voice.url:
        key = os.environ.get(voice.api_key_env or "", "").strip()
        if voice.api_key_env and not key:
            raise VoicerankError("the environment variable that api_key_env names is not set")
        base, mark, query = voice.url.partition("?")
        url = f"{base.rstrip('/').removesuffix('/audio/speech')}/audio/speech{mark}{query}"
        return ServerEngine(url, {"model": voice.model, "voice": voice.voice, **voice.options}, key, voice.timeout)
    if not voice.python:
        raise VoicerankError("it needs one of command, python and url")
    place, _, name = voice.python.rpartition(":")
    found = runpy.run_path(str(folder / place)) if place.endswith(".py") else vars(importlib.import_module(place))
    if not hasattr(found.get(name), "generate"):
        raise VoicerankError(f"{place} has no class {name} with a method generate(text)")
    engine: Engine = found[name](**voice.options)
    return engine


def _too_slow(timeout: float) -> EngineFailed:
    return EngineFailed(f"it took more than {timeout:g} seconds")
