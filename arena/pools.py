"""Choosing from a folder of clips what a listener hears next. Nobody judges the same thing twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.arena.clips import Sentence
from voicerank.arena.lineup import Lineup
from voicerank.arena.voices import Voice
from voicerank.warehouse.listening.trials import Item, Side

Sides = dict[tuple[str, str], Side]
"""By folder and sentence."""


@dataclass(frozen=True, eq=False)
class Material:
    """What the trials of one language are made from."""

    language: str | None
    sentences: list[Sentence]
    voices: Mapping[str, Voice]
    sides: Sides
    earlier: pl.DataFrame
    """The study's votes so far, counted by language, pair and outcome."""
    generator: np.random.Generator


class PairPool:
    """The comparisons of one language."""

    def __init__(self, sentences: list[Sentence], sides: Sides, lineup: Lineup, generator: np.random.Generator) -> None:
        self._sentences, self._sides, self._lineup, self._generator = sentences, sides, lineup, generator
        self._place = {sentence.id: place for place, sentence in enumerate(sentences)}
        has = [[(name, sentence.id) in sides for sentence in sentences] for name in lineup.names]
        self._has = np.array(has, dtype=bool).reshape(len(lineup.names), len(sentences))
        self._common = (self._has.astype(float) @ self._has.T) * lineup.may_meet
        self._plays = np.zeros(self._has.shape)
        self.size = int(self._common.sum()) // 2
        self.names = [name for name, shared in zip(lineup.names, self._common, strict=True) if shared.any()]

    def choose(self, history: Sequence[Item]) -> Item | None:
        seen = np.array([found for item in history if (found := self._locate(item))], dtype=int).reshape(-1, 3)
        spent = np.zeros_like(self._common)
        np.add.at(spent, (seen[:, 0], seen[:, 1]), 1)
        possible = self._common > spent + spent.T
        if not possible.any():
            return None
        a, b = self._lineup.draw(possible, history)
        free = self._has[a] & self._has[b]
        free[seen[np.isin(seen[:, :2], (a, b)).all(axis=1), 2]] = False
        own = np.bincount(seen[:, 2], minlength=len(free))
        sentence = self._sentences[_least(self._generator, ~free, own, self._plays[a] + self._plays[b])]
        sides = tuple(self._sides[self._lineup.names[voice], sentence.id] for voice in (a, b))
        return Item(sides, sentence.id, sentence.text, attributes=sentence.attributes)

    def count(self, item: Item) -> None:
        if found := self._locate(item):
            self._plays[found[:2], found[2]] += 1

    def serve(self, item: Item) -> None:
        self.count(item)
        self._lineup.serve(*self._lineup.places(item))

    def record(self, item: Item, answer: str) -> None:
        self._lineup.record(item, answer)

    def _locate(self, item: Item) -> list[int]:
        voices = self._lineup.places(item) if item.sentence in self._place else []
        return [*voices, self._place[item.sentence or ""]] if voices else []


class SinglePool:
    """The clips of one language, each to be judged by itself: as a whole, or once for each marked span."""

    def __init__(self, items: list[Item], generator: np.random.Generator) -> None:
        self._items, self._generator = items, generator
        self._place = {_identity(item): place for place, item in enumerate(items)}
        self._sentence = np.unique([str(item.sentence) for item in items], return_inverse=True)[1]
        self._plays = np.zeros(len(items))
        self.size = len(items)
        self.names = [item.sides[0].name for item in items]

    def choose(self, history: Sequence[Item]) -> Item | None:
        seen = np.zeros(self.size, dtype=bool)
        seen[[self._place[key] for key in map(_identity, history) if key in self._place]] = True
        if seen.all():
            return None
        own = np.bincount(self._sentence, seen)[self._sentence]
        return self._items[_least(self._generator, seen, self._plays, own)]

    def count(self, item: Item) -> None:
        if (place := self._place.get(_identity(item))) is not None:
            self._plays[place] += 1

    def serve(self, item: Item) -> None:
        self.count(item)

    def record(self, item: Item, answer: str) -> None:
        """A score does not change what is played next."""


Pool = PairPool | SinglePool


def _identity(item: Item) -> tuple[object, ...]:
    return item.sides[0].name, item.sentence, item.span


def _least(generator: np.random.Generator, *keys: Bools | Floats | Ints) -> int:
    """The place with the least first key, then the least second, and so on; ties fall at random."""
    places = np.arange(len(keys[0]))
    for key in keys:
        places = places[key[places] == key[places].min()]
    return int(generator.choice(places))
