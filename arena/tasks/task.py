"""What each kind of trial asks, which answers it takes, and the row that an answer becomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from voicerank.arena.config import Config
from voicerank.arena.sound import TONES_SECONDS
from voicerank.arena.steps import Choice
from voicerank.warehouse.kinds.fields import SLICES
from voicerank.warehouse.listening.trials import Item, Role, Side, Trial

AXIS_LINES = {
    "intelligibility": ("Intelligibility", "Every word is clear and pronounced correctly."),
    "expressiveness": ("Expressiveness", "Tone, stress and emotion fit the meaning."),
    "voice_quality": ("Voice quality", "It sounds like a real person, not a machine."),
    "liveliness": ("Liveliness", "It has energy and a natural pace."),
    "hallucinations": ("Keeps to the text", "No word is added, skipped or repeated."),
    "noise": ("Free of noise", "There is no hiss, buzz, click or distortion."),
}
PREFERENCES = (
    Choice("a", "A is better", "A"),
    Choice("b", "B is better", "B"),
    Choice("both_good", "Both good", "G"),
    Choice("both_bad", "Both bad", "N"),
)
HEARING_HERTZ = (500, 1_000, 2_000, 4_000)
HEARING_PASS_MARK = 3
_MOST_TONES = 6
_FIVE_POINTS = ("Bad", "Poor", "Fair", "Good", "Excellent")
_SLICES = frozenset(field.name for field in SLICES) - {"test", "judge_kind"}
ANSWER_FIELDS = _SLICES | {"span", "category"}
"""The columns of sentences.csv that are stored with each answer."""


@dataclass(frozen=True)
class Task:
    kind: str
    prompt: str
    choices: tuple[Choice, ...]


HEARING = Task(
    "",
    "Put on headphones and set a comfortable volume. How many beeps do you hear?",
    tuple(Choice(str(count), str(count), str(count)) for count in range(_MOST_TONES + 1)),
)


def task_of(config: Config) -> Task:
    if config.task == "preference":
        return Task("votes", config.question or "Which do you prefer?", PREFERENCES)
    if config.task == "pronunciation":
        verdicts = tuple(Choice(verdict, verdict.title(), verdict[0].upper()) for verdict in ("yes", "no", "unclear"))
        return Task("pronunciation", config.question or "Are the marked words spoken correctly?", verdicts)
    low, high = config.scale
    scores = [str(score) for score in range(low, high + 1)]
    names = [f"{s} · {word}" for s, word in zip(scores, _FIVE_POINTS, strict=True)] if (low, high) == (1, 5) else scores
    prompt = f"Rate the {config.axis or 'overall quality'} of this speech, from {low} (worst) to {high} (best)."
    choices = tuple(Choice(score, name, score if high < 10 else "") for score, name in zip(scores, names, strict=True))
    return Task("ratings", config.question or prompt, choices)


def hearing_item(number: int, generator: np.random.Generator) -> Item:
    count = int(generator.integers(1, _MOST_TONES + 1))
    return Item((Side(TONES_SECONDS, tones=count, hertz=HEARING_HERTZ[number]),))


def passed_hearing(trials: Sequence[Trial]) -> bool:
    return sum(trial.answer == str(trial.item.sides[0].tones) for trial in trials) >= HEARING_PASS_MARK


def check_item(item: Item, generator: np.random.Generator) -> Item:
    """A clip turned to noise: alone, or against the clip itself."""
    clear = item.sides[0]
    sides = [replace(clear, garbled=True), clear][: len(item.sides)]
    return replace(item, sides=tuple(sides[place] for place in generator.permutation(len(sides))))


def _passed_check(config: Config, item: Item, answer: str) -> bool:
    if config.task == "preference":
        return answer == ("b" if item.sides[0].garbled else "a")
    return int(answer) < sum(config.scale) / 2 if config.task == "mos" else answer != "yes"


def row_of(
    config: Config, trial: Trial, rater: str, answer: str, first_played: str | None, now: float
) -> dict[str, object]:
    """The cells of a vote, a rating or a verdict."""
    item, moment = trial.item, datetime.fromtimestamp(now, UTC).isoformat(timespec="microseconds")
    row: dict[str, object] = {name: cell for name, cell in item.attributes.items() if name in _SLICES}
    row |= {"test": config.name, "vote_id": trial.id, "rater": rater, "sentence": item.sentence, "text": item.text}
    if config.arena:
        row["arena"] = config.arena
    if all(side.voice_gender for side in item.sides):
        row["voice_gender"] = item.sides[0].voice_gender
    if trial.role == Role.CHECK:
        row["exclusion_reason"] = f"attention check {'passed' if _passed_check(config, item, answer) else 'failed'}"
    if config.task == "preference":
        for letter, side in zip("ab", item.sides, strict=True):
            row |= {f"system_{letter}": side.system, f"voice_{letter}": side.voice}
            row[f"audio_{letter}"] = None if side.garbled else side.path
        row["seconds_taken"] = f"{now - trial.shown_at:.2f}"
        row["audio_seconds"] = f"{sum(side.seconds for side in item.sides):.2f}"
        return row | {"outcome": answer, "first_played": first_played, "voted_at": moment}
    row |= {"system": item.sides[0].system, "rated_at": moment}
    if config.task == "pronunciation":
        return row | {"verdict": answer, "span": item.span, "category": item.attributes.get("category")}
    clip = f"{item.sides[0].name}/{item.sentence}"
    return row | {"score": answer, "scale": "{}-{}".format(*config.scale), "axis": config.axis, "clip": clip}


def must_hear(config: Config, item: Item) -> tuple[float, ...]:
    most = float("inf") if config.listen_seconds is None else config.listen_seconds
    return tuple(min(side.seconds, most) for side in item.sides)
