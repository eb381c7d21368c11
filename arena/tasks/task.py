"""What every listening task has: its settings, the trial that it puts, and the row that an answer becomes."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import ClassVar

import numpy as np

from voicerank.arena.pools import Material, Pool, SinglePool
from voicerank.arena.steps import Choice
from voicerank.arena.voices import SettingsTable, Words
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import SLICES
from voicerank.warehouse.listening.trials import Item, Role, Trial

_SLICES = frozenset(field.name for field in SLICES) - {"test", "judge_kind"}
ANSWER_FIELDS = _SLICES | {"span", "category"}
"""The columns of sentences.csv that are stored with each answer."""


@dataclass(frozen=True)
class Given:
    """A listener's answer to one trial."""

    item: Item
    answer: str
    first_played: str | None
    seconds: float


class Task(SettingsTable):
    """Its fields are settings of a test's file."""

    kind: ClassVar[str]
    """The kind of data that its answers are stored as."""
    noun: ClassVar[str] = "Clip"
    """What a listener is told that a trial is."""
    needs: ClassVar[str]
    """What a folder of clips must hold for it, as a sentence."""

    question: Words | None = None

    @property
    @abstractmethod
    def usual_question(self) -> str: ...

    @property
    @abstractmethod
    def choices(self) -> tuple[Choice, ...]: ...

    @abstractmethod
    def passes_check(self, item: Item, answer: str) -> bool:
        """Whether the answer shows that the listener noticed the garbled clip."""

    @abstractmethod
    def cells(self, given: Given) -> dict[str, object]:
        """The cells of the stored row that are particular to this task."""

    @property
    def asked_axes(self) -> dict[str, tuple[str, str]]:
        """The title and the explanation of each axis that is judged after the first answer, with the same choices."""
        return {}

    def items_of(self, item: Item) -> Iterable[Item]:
        """What is judged in one sentence: by default the whole of it."""
        return [item]

    def pool(self, material: Material) -> Pool:
        """The trials of one language. By default each clip is judged by itself."""
        items = [
            replace(item, sides=(material.sides[name, sentence.id],))
            for sentence in material.sentences
            for item in self.items_of(Item((), sentence.id, sentence.text, attributes=sentence.attributes))
            for name in material.voices
            if (name, sentence.id) in material.sides
        ]
        return SinglePool(items, material.generator)

    def row(self, trial: Trial, answer: str, first_played: str | None, now: float) -> dict[str, object]:
        item, moment = trial.item, datetime.fromtimestamp(now, UTC).isoformat(timespec="microseconds")
        row: dict[str, object] = {name: cell for name, cell in item.attributes.items() if name in _SLICES}
        row |= {"vote_id": trial.id, "sentence": item.sentence, "text": item.text, str(KINDS[self.kind].time): moment}
        if all(side.voice_gender for side in item.sides):
            row["voice_gender"] = item.sides[0].voice_gender
        if trial.role == Role.CHECK:
            row["exclusion_reason"] = f"attention check {'passed' if self.passes_check(item, answer) else 'failed'}"
        return row | self.cells(Given(item, answer, first_played, now - trial.shown_at))


def check_item(item: Item, generator: np.random.Generator) -> Item:
    """A clip turned to noise: alone, or against the clip itself."""
    clear = item.sides[0]
    sides = [replace(clear, garbled=True), clear][: len(item.sides)]
    return replace(item, sides=tuple(sides[place] for place in generator.permutation(len(sides))))
