"""The patterns that could take a system and a sentence out of names such as vits_LJ001-0004.wav."""

import re
from collections.abc import Iterator, Sequence

from voicerank.warehouse.kinds.fields import AUDIO_SUFFIX
from voicerank.warehouse.labels import shared_start

_SEPARATOR = re.compile(r"([_\- ]+)")
_MOST_PARTS = 8


def templates_for(names: Sequence[str]) -> Iterator[str]:
    """Each fits names of this form. Which of them finds real systems is for the answers to show."""
    # A pattern cannot spell a brace, so a star stands in for it.
    paths = [re.split(r"[/\\]", re.sub(r"[{}*]+", "*", name)) for name in names]
    suffixes = {found[0] if (found := re.search(rf"{AUDIO_SUFFIX}(\?.*)?$", name)) else "" for name in names}
    suffix = next(iter(suffixes)) if len(suffixes) == 1 else ".*"
    stems = [re.sub(rf"{AUDIO_SUFFIX}(\?.*)?$", "", path[-1]) for path in paths]
    depths = {len(path) - 1 for path in paths}
    if len(depths) > 1:
        # A star takes the shortest text, so with folders of several depths only the first can be told.
        yield f"*/{{system}}/{{sentence}}{suffix}" if min(depths) > 1 else f"{{system}}/{{sentence}}{suffix}"
        return
    levels = [{path[place] for path in paths} for place in range(depths.pop())]
    folders = [min(level) if len(level) == 1 else "*" for level in levels]
    varying = [place for place, level in enumerate(levels) if len(level) > 1]
    for place in varying:
        yield "/".join([*folders[:place], "{system}", *folders[place + 1 :], f"{{sentence}}{suffix}"])
    if varying:
        yield "/".join([*("{sentence}" if p in varying else f for p, f in enumerate(folders)), f"{{system}}{suffix}"])
    for stem in _within_a_name(stems):
        yield "/".join([*folders, stem + suffix])


def _within_a_name(stems: Sequence[str]) -> Iterator[str]:
    split = [_SEPARATOR.split(stem) for stem in stems]
    if len({tuple(pieces[1::2]) for pieces in split}) == 1:
        yield from _of_even_names(split)
        return
    # The names have unequal numbers of parts, so one of the two fields holds separators itself.
    fewest = min(map(len, split)) // 2
    shared = shared_start([pieces[: 2 * fewest] for pieces in split]) // 2
    start = "".join(split[0][: 2 * shared])
    for count in range(1, min(fewest - shared, 3) + 1):
        marks = {tuple(pieces[2 * shared + 1 : 2 * (shared + count) : 2]) for pieces in split}
        if len(marks) == 1:
            separators = marks.pop()
            yield start + "".join(f"{{sentence}}{mark}" for mark in separators) + "{system}"
            yield start + "".join(f"{{system}}{mark}" for mark in separators) + "{sentence}"
        # The shortest text fits first, so the last part is found only by how it starts.
        ends = ["".join(pieces[-2 * count :]) for pieces in split]
        if len(anchor := ends[0][: shared_start(ends)]) > 1:
            yield f"{start}{{system}}{anchor}{{sentence}}"


def _of_even_names(split: Sequence[list[str]]) -> Iterator[str]:
    pieces, count = split[0], len(split[0]) // 2 + 1
    varying = [place for place in range(count) if len({each[2 * place] for each in split}) > 1]
    if count == 1 and all(re.fullmatch(r"[^\W\d]\d+", each[0]) for each in split):
        yield "{system}{sentence}"
    if not 1 < count <= _MOST_PARTS:
        return
    choices = [[first] for first in varying] + [[one, other] for one in varying for other in varying if one < other]
    choices += [varying[:-1], varying[1:]] if len(varying) > 3 else []
    for chosen in choices:
        named = list(pieces)
        for place in varying:
            named[2 * place] = "{system}" if place in chosen else "{sentence}"
        # One field at the end takes the rest, separators and all.
        yield re.sub(r"(\{\w+\})([_\- ]+\1)+$", r"\1", "".join(named))
