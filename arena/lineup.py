"""The voices that may meet in one language, and the matchmaking between their systems."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools
from voicerank.analytics.pairwise.votes import OUTCOMES, SCORE_OF_A
from voicerank.arena.matchmaking import Matchmaker
from voicerank.arena.voices import Voice
from voicerank.warehouse import labels
from voicerank.warehouse.listening.trials import Item


class Lineup:
    def __init__(
        self,
        voices: Mapping[str, Voice],
        language: str | None,
        earlier: pl.DataFrame,
        opponent_cap: float,
        generator: np.random.Generator,
    ) -> None:
        self.names = [name for name, voice in voices.items() if voice.speaks(language)]
        self._place = {name: place for place, name in enumerate(self.names)}
        self._generator = generator
        keys = labels.keys(pl.Series([voices[name].system or name for name in self.names], dtype=pl.String))
        systems = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        self._system = np.array([systems[key] for key in keys], dtype=np.int64)
        gender = np.array([voices[name].voice_gender or "" for name in self.names], dtype=str)
        alike = (gender[:, None] == gender) | (gender[:, None] == "") | (gender == "")
        self.may_meet: Bools = alike & (self._system[:, None] != self._system)
        """By voice: of different systems, and not known to differ in gender."""
        scored = np.zeros((len(systems), len(systems)))
        votes = earlier if language is None else earlier.filter(language=language)
        for _, a, b, outcome, count in votes.iter_rows():
            if a in systems and b in systems:
                score = SCORE_OF_A[OUTCOMES.index(outcome)]
                scored[[systems[a], systems[b]], [systems[b], systems[a]]] += count * score, count * (1 - score)
        self._shape = scored.shape
        self._matchmaker = Matchmaker(scored, generator, opponent_cap)

    def places(self, item: Item) -> list[int]:
        """The places of the item's two voices in `names`, or none if one has left the test since."""
        found = [self._place[side.name] for side in item.sides if side.name in self._place]
        return found if len(found) == 2 else []

    def draw(self, possible: Bools, history: Iterable[Item]) -> tuple[int, int]:
        """Two of the voices that `possible` pairs, in random order."""
        a, b = np.nonzero(possible)
        eligible, heard = np.zeros(self._shape, dtype=bool), np.zeros(self._shape)
        eligible[self._system[a], self._system[b]] = True
        pairs = self._system[np.array([places for item in history if (places := self.places(item))], dtype=int)]
        np.add.at(heard, tuple(pairs.reshape(-1, 2).T), 1)
        first, second = self._matchmaker.draw(eligible, heard + heard.T)
        chosen = self._generator.choice(np.flatnonzero((self._system[a] == first) & (self._system[b] == second)))
        return int(a[chosen]), int(b[chosen])

    def serve(self, a: int, b: int) -> None:
        self._matchmaker.serve(self._system[a], self._system[b])

    def record(self, item: Item, outcome: str) -> None:
        if places := self.places(item):
            a, b = self._system[places]
            self._matchmaker.record(a, b, SCORE_OF_A[OUTCOMES.index(outcome)])
