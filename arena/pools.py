"""Choosing from a folder of clips what a listener hears next. Nobody judges the same thing twice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from voicerank.analytics.arrays import Bools, Floats, Ints
from voicerank.analytics.audio.decoding import Unreadable, seconds_of
from voicerank.arena.clips import SENTENCES_FILE, Clip, Clips, Sentence
from voicerank.arena.config import Config, Voice
from voicerank.arena.lineup import Lineup
from voicerank.errors import VoicerankError, require_choice
from voicerank.warehouse.listening.trials import Item, Side

Sides = dict[tuple[str, str], Side]
"""By folder and sentence."""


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


class ClipPool:
    def __init__(self, clips: Clips, config: Config, earlier: pl.DataFrame, generator: np.random.Generator) -> None:
        for name in config.systems:
            require_choice(f"system in {clips.folder}", name, clips.systems)
        self._generator = generator
        voices = {name: config.systems.get(name, Voice()) for name in clips.systems}
        spoken = [clip for clip in clips.clips if voices[clip.system].speaks(clips.sentences[clip.sentence].language)]
        sides = {
            (clip.system, clip.sentence): Side.of(clip.system, voices[clip.system], str(clip.path), seconds)
            for clip, seconds in zip(spoken, _lengths(spoken), strict=True)
        }
        self._parts: dict[str | None, PairPool | SinglePool] = {}
        for language in dict.fromkeys(sentence.language for sentence in clips.sentences.values()):
            sentences = [sentence for sentence in clips.sentences.values() if sentence.language == language]
            part: PairPool | SinglePool
            if config.task == "preference":
                part = PairPool(sentences, sides, Lineup(voices, language, earlier, config, generator), generator)
            else:
                part = SinglePool(list(_single_items(sentences, clips.systems, sides, config)), generator)
            if part.size:
                self._parts[language] = part
        if not self._parts:
            raise VoicerankError(f"{clips.folder} holds nothing to judge. {_NEEDS[config.task]}")
        self.languages = sorted(filter(None, self._parts))
        heard = {name for part in self._parts.values() for name in part.names}
        unheard = [f'Nobody will hear "{name}". {_NEEDS[config.task]}' for name in clips.systems if name not in heard]
        self.left_out = (*clips.passed_over, *unheard)
        """A sentence on each part of the folder that is not in the test."""

    def size(self, languages: Sequence[str]) -> int:
        return sum(part.size for part in self._open_to(languages))

    def choose(self, languages: Sequence[str], history: Sequence[Item]) -> Item | None:
        """It counts towards the spread of pairs and sentences only once it is given to `serve`."""
        parts = self._open_to(languages)
        chosen = (parts[place].choose(history) for place in self._generator.permutation(len(parts)))
        return next(filter(None, chosen), None)

    def serve(self, item: Item) -> None:
        self._parts[item.language].serve(item)

    def recall(self, items: Iterable[Item]) -> None:
        """What was served before a restart."""
        for item in items:
            if item.language in self._parts:
                self._parts[item.language].count(item)

    def record(self, item: Item, answer: str) -> None:
        if item.language in self._parts:
            self._parts[item.language].record(item, answer)

    def _open_to(self, languages: Sequence[str]) -> list[PairPool | SinglePool]:
        return [part for language, part in self._parts.items() if not languages or language in (None, *languages)]


_NEEDS = {
    "preference": "A comparison needs two systems with a clip of the same name, in voices of one gender.",
    "mos": "A system is rated only in the languages that it speaks.",
    "pronunciation": f'Mark the words in a column "span" of {SENTENCES_FILE}, with | between several.',
}


def _lengths(clips: Sequence[Clip]) -> list[float]:
    """Every clip is decoded, so that all that are broken are named before anyone listens."""
    lengths, problems = [], []
    for clip in clips:
        try:
            lengths.append(seconds_of(clip.path))
        except Unreadable as error:
            problems.append(f"{clip.path} {error.cause}.")
    if problems:
        raise VoicerankError("\n".join([*problems, f"Replace or remove {'them' if problems[1:] else 'it'}."]))
    return lengths


def _single_items(sentences: list[Sentence], names: list[str], sides: Sides, config: Config) -> Iterable[Item]:
    for sentence in sentences:
        whole = Item((), sentence.id, sentence.text, attributes=sentence.attributes)
        for item in _marked(whole) if config.task == "pronunciation" else [whole]:
            yield from (replace(item, sides=(sides[n, sentence.id],)) for n in names if (n, sentence.id) in sides)


def _marked(item: Item) -> Iterable[Item]:
    spans, categories = (re.split(r"\s*\|\s*", item.attributes.get(name, "")) for name in ("span", "category"))
    if len(categories) not in (1, len(spans)):
        raise VoicerankError(f'The sentence "{item.sentence}" needs one category, or one for each of its spans.')
    for span, category in dict(zip(spans, categories * len(spans), strict=False)).items():
        if span:
            yield replace(item, span=span, attributes={**item.attributes, "category": category})


def _identity(item: Item) -> tuple[object, ...]:
    return item.sides[0].name, item.sentence, item.span


def _least(generator: np.random.Generator, *keys: Bools | Floats | Ints) -> int:
    """The place with the least first key, then the least second, and so on; ties fall at random."""
    places = np.arange(len(keys[0]))
    for key in keys:
        places = places[key[places] == key[places].min()]
    return int(generator.choice(places))
