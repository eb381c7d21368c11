"""An import that stops to ask: the cause, and the options that would answer it.

A cause names no option, so that each interface can word the remedies in its own way.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from voicerank.errors import VoicerankError

Keywords = Mapping[str, Any]
"""Options as `Study.load` takes them."""


class Blank(str):
    """A value that only the user can fill in, such as an exchange rate."""


@dataclass(frozen=True)
class Remedy:
    when: str
    """The case in which it is right, such as "a positive grade favours A"."""
    options: Keywords
    gives: str = ""
    """What reading the file with these options gave."""

    @property
    def has_blanks(self) -> bool:
        values = [
            v for given in self.options.values() for v in (given.values() if isinstance(given, dict) else [given])
        ]
        return any(isinstance(value, Blank) for value in values)


class Refusal(VoicerankError):
    """A file that cannot be imported as it is read. Its text words each remedy as a call in Python."""

    def __init__(self, cause: str, *remedies: Remedy, files: Sequence[str | None] = (None,)) -> None:
        super().__init__(cause)
        self.cause, self.remedies = cause, remedies
        self.files = files
        """The paths as the user gave them, with None for a frame."""

    def __str__(self) -> str:
        return self.worded(self._as_call)

    def worded(self, spell: Callable[[Keywords], str]) -> str:
        lines = [self.cause]
        for remedy in self.remedies:
            lines += [f"If {remedy.when}{' (fill in the capitals)' * remedy.has_blanks}:", f"  {spell(remedy.options)}"]
            lines += [f"  gives {remedy.gives}"] if remedy.gives else []
        return "\n".join(lines)

    def _as_call(self, options: Keywords) -> str:
        files = ["frame" if name is None else repr(name) for name in self.files]
        keywords = [f"{name}={value!r}" for name, value in options.items()]
        return f"study.load({', '.join(files + keywords)})"
