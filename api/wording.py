"""Small pieces of the sentences that answers are given in."""

import re
from collections.abc import Callable, Iterable
from datetime import date


def listed(names: Iterable[str], most: int = 5) -> str:
    """ "A, B and C", with "and 7 others" past `most`."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def plural(noun: str) -> str:
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", noun).removesuffix("is")
    return stem + ("es" if stem.endswith(("s", "x", "ch", "sh")) else "s")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def capitalised(sentence: str) -> str:
    """Unlike `str.capitalize`, it leaves the names further on as they are."""
    return sentence[:1].upper() + sentence[1:]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def day_text(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def interval_text(low: float | None, high: float | None, format: str = "z.0f") -> str:
    return "" if low is None or high is None else f"{low:{format}} to {high:{format}}"


def spoken(field: str) -> str:
    """A field's name as it reads in a sentence."""
    return field.replace("_", " ")


def titled(field: str) -> str:
    words = spoken(field).capitalize()
    return words[:-1] + words[-1].upper() if words.endswith((" a", " b")) else words


def with_options(text: str, spelled: Callable[[str, str | None], str | None]) -> str:
    """A message in which each `keyword` or `keyword="value"` is as an interface spells it. None leaves it as it is."""
    return re.sub(r'`([a-z][a-z0-9_]*)(?:="?([^`"]*)"?)?`', lambda found: spelled(found[1], found[2]) or found[0], text)
