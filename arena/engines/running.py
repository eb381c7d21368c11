"""Engines as a test uses them: started from its settings, timed, and kept within their limits."""

import importlib
import os
import runpy
import shutil
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from voicerank.arena import sound
from voicerank.arena.config import Config
from voicerank.arena.engines.kinds import CommandEngine, Engine, EngineFailed, ServerEngine, too_slow
from voicerank.arena.voices import Voice
from voicerank.errors import VoicerankError

_CONCURRENCY = 4


@dataclass(frozen=True, eq=False)
class Speech:
    sound: sound.Sound
    timing: dict[str, object]
    """A row of the kind `speed`."""


class RunningEngine:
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
            raise too_slow(self.voice.timeout)
        result: Future[Speech] = Future()
        # A call that hangs cannot be stopped. It keeps its place, but holds up neither a listener nor the exit.
        threading.Thread(target=self._run, args=(text, language, result), daemon=True).start()
        if not wait([result], deadline - time.monotonic()).done:
            raise too_slow(self.voice.timeout)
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


def engines_of(config: Config) -> list[RunningEngine]:
    """Every engine of a configuration. A missing program, class or key stops the start, not a listener."""
    engines = []
    for name, voice in config.systems.items():
        try:
            engines.append(RunningEngine(name, voice, _engine(voice, config.folder)))
        except Exception as error:
            raise VoicerankError(f'Cannot start the engine "{name}": {str(error).rstrip(".")}.') from error
    if not engines:
        raise VoicerankError(f'"{config.name}" names no engines. Add a table such as [systems.NAME] with a command.')
    return engines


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
    return found[name](**voice.options)
