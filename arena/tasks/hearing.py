"""The hearing screen: counting soft beeps at four pitches."""

from collections.abc import Sequence

import numpy as np

from voicerank.arena.sound import TONES_SECONDS
from voicerank.arena.steps import Choice
from voicerank.warehouse.listening.trials import Item, Side, Trial

HERTZ = (500, 1_000, 2_000, 4_000)
_PASS_MARK = 3
_MOST_TONES = 6
PROMPT = "Put on headphones and set a comfortable volume. How many beeps do you hear?"
CHOICES = tuple(Choice(str(count), str(count), str(count)) for count in range(_MOST_TONES + 1))


def item(number: int, generator: np.random.Generator) -> Item:
    count = int(generator.integers(1, _MOST_TONES + 1))
    return Item((Side(TONES_SECONDS, tones=count, hertz=HERTZ[number]),))


def is_passed(trials: Sequence[Trial]) -> bool:
    return sum(trial.answer == str(trial.item.sides[0].tones) for trial in trials) >= _PASS_MARK
