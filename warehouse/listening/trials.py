"""A trial: one question put to one listener. These hold the systems' names, so they never reach a page."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    HEARING = "hearing"
    TRAINING = "training"
    CHECK = "check"
    TEST = "test"


class State(StrEnum):
    OPEN = "open"
    LOCKED = "locked"
    """Stage one is answered, and stage two is not."""
    DONE = "done"
    VOID = "void"
    """Its audio could not be played."""


@dataclass(frozen=True)
class Side:
    seconds: float
    name: str = ""
    """The folder of clips, or the engine."""
    system: str = ""
    voice: str | None = None
    voice_gender: str | None = None
    path: str = ""
    garbled: bool = False
    tones: int = 0
    hertz: int = 0


@dataclass(frozen=True)
class Item:
    sides: tuple[Side, ...]
    sentence: str | None = None
    text: str | None = None
    span: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def language(self) -> str | None:
        return self.attributes.get("language")

    def as_json(self) -> str:
        return json.dumps(self, default=vars)


@lru_cache(maxsize=50_000)
def item_from_json(text: str) -> Item:
    """Cached, since each step of a listener reads all their earlier trials."""
    cells = json.loads(text)
    return Item(**cells | {"sides": tuple(Side(**side) for side in cells["sides"])})


@dataclass(frozen=True)
class Trial:
    id: str
    role: str
    item: Item
    shown_at: float
    state: str
    answer: str | None
    entry: int | None
    """Its row in the journal."""

    @property
    def is_pending(self) -> bool:
        return self.state in (State.OPEN, State.LOCKED)


@dataclass(frozen=True)
class Listener:
    id: str
    rater: str
    has_consented: bool
    languages: tuple[str, ...] | None
    """None until the background questions are answered."""
    has_finished: bool
    trials: tuple[Trial, ...]

    def answered(self, *roles: Role) -> list[Trial]:
        return [trial for trial in self.trials if trial.role in roles and trial.answer is not None]

    def items(self) -> list[Item]:
        """What they have been given to judge, which they are not given again."""
        return [trial.item for trial in self.trials if trial.role == Role.TEST]
