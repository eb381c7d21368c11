"""The arena: two engines speak a visitor's text."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from voicerank.arena.clips import save_clip
from voicerank.arena.config import Config
from voicerank.arena.engines.kinds import EngineFailed
from voicerank.arena.engines.running import RunningEngine, Speech, engines_of
from voicerank.arena.lineup import Lineup
from voicerank.arena.tasks.preference import Preference
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.listening.trials import Item

MOST_ATTEMPTS = 3
_SECONDS_ON_THE_BENCH = 60


class LiveEngines:
    def __init__(self, config: Config, folder: Path, earlier: pl.DataFrame, generator: np.random.Generator) -> None:
        self._engines = {engine.name: engine for engine in engines_of(config)}
        self._folder, self._lock = folder, threading.Lock()
        self._benched_until: dict[str, float] = {}
        self._tags = dict(labels.language(name) for voice in config.systems.values() for name in voice.languages)
        languages: list[str | None] = [*self._tags] or [None]
        assert isinstance(config.task, Preference)
        lineups = {
            language: Lineup(config.systems, language, earlier, config.task.opponent_cap, generator)
            for language in languages
        }
        self._lineups = {language: lineup for language, lineup in lineups.items() if lineup.may_meet.any()}
        if not self._lineups:
            raise VoicerankError("An arena needs engines of two systems that share a language and a voice gender.")
        self.languages = list(filter(None, self._lineups))

    def speak(
        self, text: str, language: str | None, history: Sequence[Item], timed: Callable[[dict[str, object]], None]
    ) -> Item:
        """A pair that has spoken the text. An engine that fails is replaced, and what was paid for is kept."""
        lineup, results = self._lineups[language], dict[str, Speech | None]()
        for _ in range(MOST_ATTEMPTS):
            pair = self._draw(lineup, [item for item in history if item.language == language], results)
            if pair is None:
                break
            names = [lineup.names[voice] for voice in pair]
            new = [self._engines[name] for name in names if name not in results]
            with ThreadPoolExecutor(2) as pool:
                spoken = list(pool.map(lambda engine: self._attempt(engine, text, language), new))
            for engine, speech in zip(new, spoken, strict=True):
                results[engine.name] = speech
                if speech:
                    timed(speech.timing)
            sides = [(name, speech) for name in names if (speech := results[name])]
            if len(sides) == 2:
                with self._lock:
                    lineup.serve(*pair)
                return self._item(text, language, sides)
        raise VoicerankError("The voices could not speak that just now. Nothing was recorded; please try again.")

    def record(self, item: Item, answer: str) -> None:
        with self._lock:
            if item.language in self._lineups:
                self._lineups[item.language].record(item, answer)

    def _draw(self, lineup: Lineup, history: list[Item], results: dict[str, Speech | None]) -> tuple[int, int] | None:
        working = np.array([results.get(name, True) is not None for name in lineup.names])
        rested = np.array([self._benched_until.get(name, 0) < time.monotonic() for name in lineup.names])
        spoke = np.array([results.get(name) is not None for name in lineup.names])
        possible = lineup.may_meet & np.outer(working, working)
        # The bench is a preference, or one text that trips every engine would close the arena.
        for preferred in (np.outer(rested, rested), spoke[:, None] | spoke):
            possible = possible & preferred if (possible & preferred).any() else possible
        with self._lock:
            return lineup.draw(possible, history) if possible.any() else None

    def _attempt(self, engine: RunningEngine, text: str, language: str | None) -> Speech | None:
        try:
            return engine.speak(text, language)
        except EngineFailed as error:
            logging.getLogger("voicerank").warning('The engine "%s" failed: %r', engine.name, str(error))
            self._benched_until[engine.name] = time.monotonic() + _SECONDS_ON_THE_BENCH
            return None

    def _item(self, text: str, language: str | None, spoken: list[tuple[str, Speech]]) -> Item:
        stem, sides = secrets.token_hex(12), []
        for name, speech in spoken:
            path = self._folder / name / f"{stem}.flac"
            save_clip(path, speech.sound.encode("FLAC"))
            sides.append(self._engines[name].voice.side(name, str(path), speech.sound.seconds))
        described = {"language": language, "language_tag": self._tags.get(language or "")}
        return Item(tuple(sides), text=text, attributes={name: cell for name, cell in described.items() if cell})
