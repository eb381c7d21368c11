"""One clip, and a score for it on a scale."""

from typing import Self

from pydantic import model_validator

from voicerank.arena.steps import Choice
from voicerank.arena.tasks.task import Given, Task
from voicerank.arena.voices import Count, Words
from voicerank.warehouse.listening.trials import Item

_FIVE_POINTS = ("Bad", "Poor", "Fair", "Good", "Excellent")


class OpinionScore(Task):
    kind = "ratings"
    needs = "A system is rated only in the languages that it speaks."

    scale: tuple[Count, Count] = (1, 5)
    axis: Words | None = None

    @model_validator(mode="after")
    def _has_a_scale(self) -> Self:
        if not self.scale[0] < self.scale[1] <= 100:
            raise ValueError("scale takes the lowest and highest score, such as [1, 5] or [0, 100]")
        return self

    @property
    def usual_question(self) -> str:
        low, high = self.scale
        return f"Rate the {self.axis or 'overall quality'} of this speech, from {low} (worst) to {high} (best)."

    @property
    def choices(self) -> tuple[Choice, ...]:
        low, high = self.scale
        names = [f"{n} · {_FIVE_POINTS[n - 1]}" if self.scale == (1, 5) else str(n) for n in range(low, high + 1)]
        return tuple(Choice(str(n), name, str(n) if high < 10 else "") for n, name in enumerate(names, start=low))

    def passes_check(self, item: Item, answer: str) -> bool:
        return int(answer) < sum(self.scale) / 2

    def cells(self, given: Given) -> dict[str, object]:
        [side], scale = given.item.sides, "{}-{}".format(*self.scale)
        clip = f"{side.name}/{given.item.sentence}"
        return {"system": side.system, "score": given.answer, "scale": scale, "axis": self.axis, "clip": clip}
