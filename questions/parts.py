"""The words of an answer that is given for several parts of the data, such as each language."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import MISSING, TestGroup
from voicerank.wording import capitalised, counted, listed, spoken

TESTS_APART = "The listening tests disagree beyond chance, so only those that agree are pooled."
GROUP = "connected_group"
"""The label that tells apart the boards of systems that cannot be compared."""
LENGTHS = "text_length"
"""The label that tells apart timings of short and long texts."""
MOST_SAID = 3


def name_of(labels: Mapping[str, str]) -> str:
    name, tests = ", ".join(without_tests(labels).values()), labels.get("test")
    if not isinstance(tests, TestGroup):
        return name
    return f"{name} ({tests.spoken})" if name else tests.spoken


def setting_of(rows: Rows) -> str:
    """The opening of a sentence about these rows, such as "In Tamil, "."""
    return setting_for(rows.slice.labels)


def opened(rows: Rows, sentence: str) -> str:
    """A sentence that starts with a lower-case word of ours, after the setting or else with a capital."""
    return setting + sentence if (setting := setting_of(rows)) else capitalised(sentence)


def noun_of(labels: Mapping[str, str], otherwise: str) -> str:
    """What the parts are: languages, say, unless several fields tell them apart."""
    return spoken(next(iter(labels))) if len(labels) == 1 and not pooling_notes([labels]) else otherwise


def joint_headline(headlines: Sequence[str], summary: str = "") -> str:
    if len(headlines) <= MOST_SAID:
        return " ".join(headlines)
    return summary or f"{headlines[0]} The table also answers for {counted(len(headlines) - 1, 'other slice')}."


def joint_notes(parts: Sequence[tuple[Mapping[str, str], Sequence[str]]]) -> tuple[str, ...]:
    """A note that holds for all the parts is said once; any other names its parts."""
    counts = Counter(note for _, notes in parts for note in dict.fromkeys(notes))
    said = tuple(
        note if count == len(parts) else f"{listed(name_of(named) for named, said in parts if note in said)}: {note}"
        for note, count in counts.items()
    )
    return (*pooling_notes(labels for labels, _ in parts), *said)


def pooling_notes(parts: Iterable[Mapping[str, str]]) -> tuple[str, ...]:
    """Why an answer has parts that nobody asked for."""
    return (TESTS_APART,) if any(isinstance(labels.get("test"), TestGroup) for labels in parts) else ()


def without_tests(labels: Mapping[str, str]) -> dict[str, str]:
    """The labels for a table whose rows name their own test."""
    return {field: value for field, value in labels.items() if not isinstance(value, TestGroup)}


def setting_for(where: Mapping[str, tuple[str, ...]]) -> str:
    """The opening of a sentence about a slice: "In Tamil, " or "For domain News, "."""
    phrases = [_phrase(*pair) for pair in sorted(where.items(), key=lambda pair: pair[0] != "language")]
    opening = ", ".join(phrases)
    return f"{capitalised(opening)}, " if opening else ""


def _phrase(field: str, values: tuple[str, ...]) -> str:
    if values == (MISSING,):
        return f"with no {spoken(field)}"
    if isinstance(values[0], TestGroup):
        return f"in {values[0].spoken}"
    preposition = {"language": "in", GROUP: "in", LENGTHS: "on"}.get(field, f"for {spoken(field)}")
    return f"{preposition} {listed(values)}"
