"""A running listening test or arena. It keeps every rule, so a page only shows steps and passes answers on."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Self
from weakref import WeakValueDictionary

import numpy as np

from voicerank.arena.clips import read_clips
from voicerank.arena.config import Config
from voicerank.arena.course import Course
from voicerank.arena.live import LiveEngines
from voicerank.arena.naming import ledger_of, named
from voicerank.arena.playback import render
from voicerank.arena.steps import Finished, Prompt, Step
from voicerank.arena.supply import ClipPool
from voicerank.arena.tasks import hearing
from voicerank.arena.tasks.task import ANSWER_FIELDS
from voicerank.errors import VoicerankError, require_choice
from voicerank.warehouse.listening.ledger import DAY
from voicerank.warehouse.listening.trials import Item, Listener, Role, State, Trial
from voicerank.warehouse.queries.votes import outcomes_in_arena
from voicerank.warehouse.storage import folding
from voicerank.warehouse.storage.workspace import ARENA_CLIPS, Workspace

LONGEST_ANSWER = 200
_SHARE_OF_AUDIO = 0.8
"""Of the time that the clips take. The page asks for more, so an honest listener never meets this limit."""
_SECONDS_BETWEEN_FOLDS = 0.5
_TURN_SECONDS = 0.0005


class ListeningTest:
    """Safe to share between threads. Whatever a method has accepted is on disk when it returns.

    As a context manager it keeps the warehouse up to date, and closes the journal at the end.
    """

    def __init__(
        self, workspace: Workspace, config: Config, seed: int | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        self._workspace, self._clock = workspace, clock
        generator, earlier = np.random.default_rng(seed), outcomes_in_arena(workspace.snapshot(), config.arena)
        self.clips_folder = config.clips or workspace.folder / ARENA_CLIPS
        clips = read_clips(config.clips) if config.clips else None
        self._supply = (
            ClipPool(clips, config, earlier, generator)
            if clips
            else LiveEngines(config, self.clips_folder, earlier, generator.spawn(1)[0])
        )
        self.config = named(workspace.folder, config, clips)
        self._course = Course(self.config, self._supply, generator)
        self._ledger = ledger_of(workspace, self.config)
        if isinstance(self._supply, ClipPool):
            for note in self._supply.left_out:
                logging.getLogger("voicerank").warning("%s", note)
            with self._ledger.writing():
                self._supply.recall(self._ledger.answered_items())
        self._speaking: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._described: set[str | None] = set()
        self._closing = threading.Event()
        self._folding = threading.Thread(target=self._keep_folding, daemon=True)

    def __enter__(self) -> Self:
        # Each SQLite call gives up the interpreter, and by default waits 5 ms to get it back while a fold runs.
        self._usual_turn = sys.getswitchinterval()
        sys.setswitchinterval(_TURN_SECONDS)
        folding.prepare()
        self._folding.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._folding.join()
        self._ledger.close()
        sys.setswitchinterval(self._usual_turn)

    def join(self, browser: str, link: Mapping[str, str] | None = None) -> str:
        """The listener behind a browser's secret and the parameters of their link: the same one each time."""
        link, crowd = link or {}, self.config.crowd
        with self._ledger.writing():
            if self.config.invitations:
                rater = self._ledger.invited(link.get("invitation", ""))
                if rater is None:
                    raise VoicerankError("This test is by invitation. Please open the whole link that you were sent.")
            else:
                rater = link.get(crowd.parameter if crowd else "participant", "").strip()
                # A platform leaves its placeholder in the link of a preview.
                if (crowd and not rater) or len(rater) > LONGEST_ANSWER or not rater.isprintable() or "{" in rater:
                    raise VoicerankError("This link has no valid participant id. Please open the one you were given.")
            return self._ledger.join(f"named {rater}" if rater else f"browser {browser}", rater, self._clock())

    def step(self, listener: str) -> Step:
        """Where the listener is. It stays the same until they answer."""
        with self._ledger.writing():
            person = self._ledger.listener(listener)
            step = self._course.following(person)
            if isinstance(step, tuple):
                return self._course.question(person, self._ledger.open_trial(person, *step, self._clock()))
            if isinstance(step, Finished) and not person.has_finished:
                self._ledger.finish(listener, self._clock())
            return step

    def consent(self, listener: str) -> None:
        with self._ledger.writing():
            self._ledger.consent(listener, self._clock())

    def describe(self, listener: str, languages: Sequence[str] = (), answers: Mapping[str, str] | None = None) -> None:
        """Take the background questions' answers, once. Any but the languages may be left out."""
        asked, told = self._course.background, {question: text for question, text in (answers or {}).items() if text}
        if asked.languages and not languages:
            raise VoicerankError("Please choose at least one language.")
        for language in languages:
            require_choice("language", language, asked.languages)
        for question, text in told.items():
            require_choice("question", question, asked.questions)
            if choices := asked.questions[question]:
                require_choice("answer", text, choices)
            elif len(text) > LONGEST_ANSWER:
                raise VoicerankError(f"Please keep each answer to {LONGEST_ANSWER} characters.")
        with self._ledger.writing():
            person = self._ledger.listener(listener)
            if person.languages is None and (person.has_consented or not self.config.consent):
                self._ledger.set_languages(listener, list(languages))
                self._describe_rater(person, {**told, "languages": ", ".join(sorted(languages)) or None})

    def answer(self, listener: str, trial: str, answer: str, first_played: str | None = None) -> bool:
        """Lock stage one. Returns False, and changes nothing, where the trial was answered before."""
        with self._ledger.writing():
            person, now = self._ledger.listener(listener), self._clock()
            asked = _current(person, trial, State.OPEN)
            if asked is None:
                return False
            task = self.config.task
            require_choice("answer", answer, [choice.value for choice in self._course.choices(asked)])
            require_choice("side", first_played or "a", ("a", "b"))
            if now - asked.shown_at < _SHARE_OF_AUDIO * sum(self.config.must_hear(asked.item)):
                raise VoicerankError("Please listen to the end before you answer.")
            entry = None
            if asked.role in (Role.TEST, Role.CHECK):
                row = task.row(asked, answer, first_played, now) | {"test": self.config.name, "rater": person.rater}
                row |= {"arena": self.config.arena} if self.config.arena else {}
                entry = self._ledger.append(task.kind, row)
                self._describe_sentence(asked.item)
            has_axes = task.asked_axes and asked.role != Role.HEARING
            self._ledger.lock_answer(trial, answer, State.LOCKED if has_axes else State.DONE, entry)
            if asked.role == Role.TEST:
                self._supply.record(asked.item, answer)
            elif asked.role == Role.HEARING:
                self._describe_hearing(self._ledger.listener(listener))
        return True

    def judge_axes(self, listener: str, trial: str, axes: Mapping[str, str]) -> bool:
        """End stage two with any of its answers. Returns False, and changes nothing, outside stage two."""
        for axis, answer in axes.items():
            require_choice("axis", axis, self.config.task.asked_axes)
            require_choice("answer", answer, [choice.value for choice in self.config.task.choices])
        with self._ledger.writing():
            asked = _current(self._ledger.listener(listener), trial, State.LOCKED)
            if asked:
                self._ledger.close_trial(trial)
                if axes and asked.entry and asked.role == Role.TEST:
                    self._ledger.amend(asked.entry, axes)
        return asked is not None

    def speak(self, listener: str, text: str, language: str | None = None) -> None:
        """In an arena: have two engines speak a text, as the next trial. Ignored while one is open."""
        text, limits = " ".join(text.replace("\0", "").split()), self.config.limits
        if not isinstance(self._supply, LiveEngines):
            raise VoicerankError("This test plays clips. Only an arena speaks a listener's text.")
        if not any(map(str.isalnum, text)) or len(text) > limits.characters:
            raise VoicerankError(f"Please type some words, up to {limits.characters:,} characters.")
        language = language or next(iter(self._supply.languages), None)
        if language:
            require_choice("language", language, self._supply.languages)
        with self._ledger.writing():
            turn = self._speaking.setdefault(listener, threading.Lock())
        with turn:
            with self._ledger.writing():
                person = self._ledger.listener(listener)
                if not isinstance(self._course.following(person), Prompt):
                    return
                self._admit_request(listener)
            item = self._supply.speak(text, language, person.items(), self._store_timing)
            with self._ledger.writing():
                self._ledger.open_trial(self._ledger.listener(listener), Role.TEST, item, self._clock())

    def audio(self, trial: str, place: int) -> bytes | None:
        """One of a trial's clips, as FLAC. A trial whose clips cannot be read is replaced, and gives None."""
        with self._ledger.writing():
            item = self._ledger.item(trial)
        if item is None or place not in range(len(item.sides)):
            return None
        try:
            return render(trial, item.sides, self.config.match_loudness)[place]
        except VoicerankError as error:
            logging.getLogger("voicerank").warning("%s", error)
            with self._ledger.writing():
                self._ledger.close_trial(trial)
            return None

    def _admit_request(self, listener: str) -> None:
        limits, now = self.config.limits, self._clock()
        if self._ledger.requests_since(now - DAY) >= limits.all_per_day:
            raise VoicerankError("The arena has spoken all that it can for today. Please come back tomorrow.")
        own, everyone = self._ledger.requests_since(now - 60, listener), self._ledger.requests_since(now - 60)
        if own >= limits.visitor_per_minute or everyone >= limits.all_per_minute:
            raise VoicerankError("The arena has had too many requests. Please try again in a minute.")
        self._ledger.add_request(listener, now)

    def _store_timing(self, timing: dict[str, object]) -> None:
        with self._ledger.writing():
            self._ledger.append("speed", timing)

    def _describe_rater(self, listener: Listener, cells: Mapping[str, str | None]) -> None:
        self._ledger.append("raters", {"rater": listener.rater, "test": self.config.name, **cells})

    def _describe_hearing(self, listener: Listener) -> None:
        heard = listener.answered(Role.HEARING)
        if len(heard) == len(hearing.HERTZ):
            self._describe_rater(listener, {"hearing_screen": "passed" if hearing.is_passed(heard) else "failed"})

    def _describe_sentence(self, item: Item) -> None:
        """Further columns of sentences.csv become filters."""
        further = {name: cell for name, cell in item.attributes.items() if name not in ANSWER_FIELDS}
        if further and item.sentence not in self._described:
            self._ledger.append("sentences", {**further, "sentence": item.sentence, "test": self.config.name})
            self._described.add(item.sentence)

    def _keep_folding(self) -> None:
        while not self._closing.wait(_SECONDS_BETWEEN_FOLDS):
            folding.fold_if_behind(self._workspace)
        # As a new reader, which does not rest after the last fold.
        folding.fold_if_behind(Workspace(self._workspace.folder))


def _current(listener: Listener, trial: str, state: State) -> Trial | None:
    return next((last for last in listener.trials[-1:] if last.id == trial and last.state == state), None)
