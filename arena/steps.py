"""What a listener is shown. No system is named here, except in an arena after the vote."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Consent:
    text: str


@dataclass(frozen=True)
class Background:
    languages: tuple[str, ...]
    questions: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Choice:
    value: str
    label: str
    key: str
    """The key that picks it; empty on a scale too long for keys."""


@dataclass(frozen=True)
class Question:
    trial: str
    heading: str
    """Such as "3 of 150" or "Practice 1 of 2"."""
    progress: float | None
    text: str | None
    span: str | None
    language_tag: str | None
    prompt: str
    choices: tuple[Choice, ...]
    must_hear: tuple[float, ...]
    """For each clip, the seconds to be played before an answer is taken."""
    answer: str | None
    """The locked answer, during stage two."""
    axes: tuple[tuple[str, str, str], ...]
    """During stage two: the name, title and explanation of each axis."""


@dataclass(frozen=True)
class Reveal:
    text: str
    names: tuple[str, ...]
    answer: str


@dataclass(frozen=True)
class Prompt:
    """An arena asks for a text."""

    languages: tuple[str, ...]
    most_characters: int
    last: Reveal | None


@dataclass(frozen=True)
class Finished:
    answers: int
    completion_code: str | None
    completion_url: str | None
    last: Reveal | None


@dataclass(frozen=True)
class ScreenedOut:
    pass


Step = Consent | Background | Question | Prompt | Finished | ScreenedOut
