"""The order of a listener's steps: consent, background, hearing screen, training, then the test with its checks."""

import random
from dataclasses import dataclass

import numpy as np

from voicerank.arena.config import DEFAULT_QUOTA, Config
from voicerank.arena.live import LiveEngines
from voicerank.arena.steps import Background, Choice, Consent, Finished, Prompt, Question, Reveal, ScreenedOut, Step
from voicerank.arena.supply import ClipPool
from voicerank.arena.tasks import hearing
from voicerank.arena.tasks.task import check_item
from voicerank.warehouse.listening.trials import Item, Listener, Role, State, Trial


@dataclass(frozen=True)
class Course:
    config: Config
    supply: ClipPool | LiveEngines
    generator: np.random.Generator

    @property
    def background(self) -> Background:
        asked = self.config.ask_languages
        asks = isinstance(self.supply, ClipPool) and (len(self.supply.languages) > 1 if asked is None else asked)
        return Background(tuple(self.supply.languages) if asks else (), self.config.background)

    def following(self, listener: Listener) -> Step | tuple[Role, Item]:
        """The listener's step, or the trial to open for them."""
        config, background = self.config, self.background
        if config.consent and not listener.has_consented:
            return Consent(config.consent)
        if listener.languages is None and (background.languages or background.questions):
            return background
        if listener.trials and listener.trials[-1].is_pending:
            return self.question(listener, listener.trials[-1])
        if config.hearing_screen:
            heard = listener.answered(Role.HEARING)
            if len(heard) < len(hearing.HERTZ):
                return Role.HEARING, hearing.item(len(heard), self.generator)
            if not hearing.is_passed(heard):
                return ScreenedOut()
        done, total = len(listener.answered(Role.TEST, Role.CHECK)), self._total(listener)
        if total is None or done < total:
            if isinstance(self.supply, LiveEngines):
                return Prompt(tuple(self.supply.languages), config.limits.characters, self._reveal(listener))
            if chosen := self._from_clips(self.supply, listener, done, total or 0):
                return chosen
        code, url = (config.crowd.completion_code, config.crowd.completion_url) if config.crowd else (None, None)
        return Finished(done, code, url, self._reveal(listener))

    def question(self, listener: Listener, trial: Trial) -> Question:
        roles: tuple[Role, ...]
        if trial.role == Role.HEARING:
            name, roles, total = "Hearing check", (Role.HEARING,), len(hearing.HERTZ)
        elif trial.role == Role.TRAINING:
            name, roles, total = "Practice", (Role.TRAINING,), self.config.training
        else:
            name, roles, total = self.config.task.noun, (Role.TEST, Role.CHECK), self._total(listener) or 0
        before = sum(other.id != trial.id for other in listener.answered(*roles))
        task, item = self.config.task, trial.item
        axes = task.asked_axes if trial.state == State.LOCKED else {}
        return Question(
            trial=trial.id,
            heading=f"{name} {before + 1}" + (f" of {total}" if total else ""),
            progress=before / total if total else None,
            text=item.text,
            span=item.span,
            language_tag=item.attributes.get("language_tag"),
            prompt=hearing.PROMPT if trial.role == Role.HEARING else task.question or task.usual_question,
            choices=self.choices(trial),
            must_hear=self.config.must_hear(item),
            answer=trial.answer,
            axes=tuple((axis, *lines) for axis, lines in axes.items()),
        )

    def choices(self, trial: Trial) -> tuple[Choice, ...]:
        return hearing.CHOICES if trial.role == Role.HEARING else self.config.task.choices

    def _total(self, listener: Listener) -> int | None:
        """Checks are counted in, so that the progress does not give them away."""
        if isinstance(self.supply, LiveEngines):
            return self.config.quota
        available = self.supply.size(listener.languages or ())
        return min(self.config.quota or DEFAULT_QUOTA, available) + self.config.attention_checks

    def _from_clips(self, pool: ClipPool, listener: Listener, done: int, total: int) -> tuple[Role, Item] | None:
        languages, checks = listener.languages or (), self.config.attention_checks
        # Clips that cannot be played must not keep a listener in training or at a check for ever.
        unplayable = [trial.item for trial in listener.trials if trial.state == State.VOID]
        training = len(listener.answered(Role.TRAINING)) < self.config.training
        # One check falls at random in each equal stretch of the test.
        passed = len(listener.answered(Role.CHECK))
        due = passed < checks and done >= int(
            (passed + random.Random(f"{listener.id} {passed}").random()) * total / checks
        )
        if (training or due) and len(unplayable) < total and (item := pool.choose(languages, unplayable)):
            return (Role.TRAINING, item) if training else (Role.CHECK, check_item(item, self.generator))
        if item := pool.choose(languages, listener.items()):
            pool.serve(item)
            return Role.TEST, item
        return None

    def _reveal(self, listener: Listener) -> Reveal | None:
        """After stage two, since the axes are judged blind too."""
        if isinstance(self.supply, LiveEngines):
            for trial in listener.answered(Role.TEST)[-1:]:
                names = tuple(" · ".join(filter(None, (side.system, side.voice))) for side in trial.item.sides)
                return Reveal(trial.item.text or "", names, trial.answer or "")
        return None
