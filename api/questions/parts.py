"""The words of an answer that is given for several parts of the votes, such as each language."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from voicerank.questions import board_wording
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import TestGroup
from voicerank.wording import capitalised, counted, listed, spoken

TESTS_APART = "The listening tests disagree beyond chance, so only those that agree are pooled."
_MOST_SAID = 3


def name_of(labels: Mapping[str, str]) -> str:
    name, tests = ", ".join(without_tests(labels).values()), labels.get("test")
    if not isinstance(tests, TestGroup):
        return name
    return f"{name} ({tests.spoken})" if name else tests.spoken


def setting_of(rows: Rows) -> str:
    """The opening of a sentence about these rows, such as "In Tamil, "."""
    return board_wording.setting_of(rows.slice.labels)


def opened(rows: Rows, sentence: str) -> str:
    """A sentence that starts with a lower-case word of ours, after the setting or else with a capital."""
    return setting + sentence if (setting := setting_of(rows)) else capitalised(sentence)


def by_leader(parts: Iterable[tuple[str, str | None]]) -> tuple[dict[str, list[str]], list[str]]:
    """From each part's name and leader: the parts that each leads, most first, and those that none does."""
    led: dict[str | None, list[str]] = {}
    for name, leader in parts:
        led.setdefault(leader, []).append(name)
    most_first = sorted(led.items(), key=lambda pair: -len(pair[1]))
    return {leader: names for leader, names in most_first if leader is not None}, led.get(None, [])


def leaders_by_part(parts: Sequence[tuple[Mapping[str, str], str | None]], verb: str) -> str:
    """One sentence on several boards, from each one's labels and sole leader."""
    led, undecided = by_leader((name_of(labels), leader) for labels, leader in parts)
    noun = noun_of(parts[0][0], "board")

    def places(names: list[str]) -> str:
        if len(names) == len(parts):
            return f"every {noun}"
        return listed(names) if len(names) <= 3 else f"{len(names)} of {counted(len(parts), noun)}"

    unconnected = led.pop(board_wording.UNCONNECTED, [])
    clauses = [f"{who} {verb} in {places(names)}" for who, names in led.items()]
    clauses = clauses[:4] + (["others lead elsewhere"] if clauses[4:] else [])
    if undecided:
        clauses.append(f"{'first' if clauses else 'First'} place is too close to call in {places(undecided)}")
    if unconnected:
        clauses.append(f"{'the' if clauses else 'The'} votes do not connect all the systems in {places(unconnected)}")
    return "; ".join(clauses) + "."


def noun_of(labels: Mapping[str, str], otherwise: str) -> str:
    """What the parts are: languages, say, unless several fields tell them apart."""
    return spoken(next(iter(labels))) if len(labels) == 1 and not pooling_notes([labels]) else otherwise


def joint_headline(headlines: Sequence[str]) -> str:
    if len(headlines) <= _MOST_SAID:
        return " ".join(headlines)
    return f"{headlines[0]} The table also answers for {counted(len(headlines) - 1, 'other slice')}."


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
