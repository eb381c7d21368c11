"""Two clips side by side: which is better overall, and then on each axis."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from voicerank.analytics.pairwise.votes import AXES
from voicerank.arena.lineup import Lineup
from voicerank.arena.pools import Material, PairPool, Pool
from voicerank.arena.steps import Choice
from voicerank.arena.tasks.task import Given, Task
from voicerank.errors import require_choice
from voicerank.warehouse.listening.trials import Item

AXIS_LINES = {
    "intelligibility": ("Intelligibility", "Every word is clear and pronounced correctly."),
    "expressiveness": ("Expressiveness", "Tone, stress and emotion fit the meaning."),
    "voice_quality": ("Voice quality", "It sounds like a real person, not a machine."),
    "liveliness": ("Liveliness", "It has energy and a natural pace."),
    "hallucinations": ("Keeps to the text", "No word is added, skipped or repeated."),
    "noise": ("Free of noise", "There is no hiss, buzz, click or distortion."),
}


class Preference(Task):
    kind = "votes"
    noun = "Comparison"
    needs = "A comparison needs two systems with a clip of the same name, in voices of one gender."

    axes: bool | tuple[str, ...] = True
    opponent_cap: Annotated[float, Field(gt=0, le=1)] = 0.25

    @model_validator(mode="after")
    def _has_known_axes(self) -> Self:
        for axis in self.axes if isinstance(self.axes, tuple) else ():
            require_choice("axis", axis, AXES)
        return self

    @property
    def usual_question(self) -> str:
        return "Which do you prefer?"

    @property
    def choices(self) -> tuple[Choice, ...]:
        return (
            Choice("a", "A is better", "A"),
            Choice("b", "B is better", "B"),
            Choice("both_good", "Both good", "G"),
            Choice("both_bad", "Both bad", "N"),
        )

    @property
    def asked_axes(self) -> dict[str, tuple[str, str]]:
        return {axis: AXIS_LINES[axis] for axis in (self.axes if isinstance(self.axes, tuple) else AXES * self.axes)}

    def pool(self, material: Material) -> Pool:
        lineup = Lineup(material.voices, material.language, material.earlier, self.opponent_cap, material.generator)
        return PairPool(material.sentences, material.sides, lineup, material.generator)

    def passes_check(self, item: Item, answer: str) -> bool:
        return answer == ("b" if item.sides[0].garbled else "a")

    def cells(self, given: Given) -> dict[str, object]:
        row: dict[str, object] = {"outcome": given.answer, "first_played": given.first_played}
        for letter, side in zip("ab", given.item.sides, strict=True):
            row |= {f"system_{letter}": side.system, f"voice_{letter}": side.voice}
            row[f"audio_{letter}"] = None if side.garbled else side.path
        audio_seconds = sum(side.seconds for side in given.item.sides)
        return row | {"seconds_taken": f"{given.seconds:.2f}", "audio_seconds": f"{audio_seconds:.2f}"}
