"""The filters of a question: one immutable value behind the SQL, the cache key, the URL and the caption."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from datetime import UTC, date, datetime, timedelta

from voicerank.errors import VoicerankError
from voicerank.sql import literal

MISSING = "(none)"
"""The value that selects rows in which a field is empty."""

Where = Mapping[str, object]
Moment = date | str | None


class TestGroup(str):
    """The label of some listening tests whose votes are answered together. It need not show their `names`."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, label: str, names: Iterable[str]) -> "TestGroup":
        group = cls(label)
        group.names = tuple(names)
        return group

    @property
    def spoken(self) -> str:
        return f"{'test' if len(self.names) == 1 else 'tests'} {self}"


@dataclass(frozen=True)
class Slice:
    """Values of one field are ORed and fields are ANDed. A day given as `until` is included whole."""

    where: tuple[tuple[str, tuple[str, ...]], ...] = ()
    since: date | None = None
    until: date | None = None
    _: KW_ONLY
    tests: TestGroup | None = None
    """Narrows votes further, and takes the place of a filter on `test` in words."""

    @property
    def labels(self) -> dict[str, tuple[str, ...]]:
        """The filters on fields, as a reader is told them."""
        return dict(self.where) | ({"test": (self.tests,)} if self.tests else {})

    @classmethod
    def of(cls, where: "Where | Slice | None" = None, since: Moment = None, until: Moment = None) -> "Slice":
        if isinstance(where, Slice):
            return replace(cls.of(dict(where.where), since or where.since, until or where.until), tests=where.tests)
        if not isinstance(where or {}, Mapping):
            raise VoicerankError(f'`where` takes a mapping such as {{"language": "Tamil"}}, not {where!r}.')
        chosen = tuple((field, _as_texts(field, values)) for field, values in (where or {}).items())
        return cls(chosen, _as_moment("since", since), _as_moment("until", until))

    def narrowed(self, field: str, *values: str) -> "Slice":
        """With `field` set to these values, in place of any that it had."""
        where = tuple((dict(self.where) | {field: values}).items())
        return replace(self, where=where, tests=None if field == "test" else self.tests)

    def within(self, labels: Mapping[str, str]) -> "Slice":
        """Narrowed to one value of each of these fields, or to a group of tests."""
        chosen = self
        for field, one in labels.items():
            chosen = replace(chosen, tests=one) if isinstance(one, TestGroup) else chosen.narrowed(field, one)
        return chosen

    def without(self, field: str) -> "Slice":
        return replace(self, where=tuple(pair for pair in self.where if pair[0] != field))

    def conditions(self, column: Callable[[str], str], time: str | None) -> list[str]:
        """As SQL, given each field's expression and the name of the field that holds the time."""
        conditions = []
        for field, values in self.where:
            named = [literal(value) for value in values if value != MISSING]
            tests = [f"{column(field)} in ({', '.join(named)})"] if named else []
            tests += [f"{column(field)} is null"] if MISSING in values else []
            conditions.append(tests[0] if len(tests) == 1 else f"({' or '.join(tests)})")
        if self.since and time:
            conditions.append(f"{column(time)} >= timestamp '{self.since}'")
        if isinstance(self.until, datetime) and time:
            conditions.append(f"{column(time)} <= timestamp '{self.until}'")
        elif self.until and time and self.until < date.max:
            conditions.append(f"{column(time)} < timestamp '{self.until + timedelta(days=1)}'")
        return conditions

    def __str__(self) -> str:
        parts = [f"{field.replace('_', ' ')}: {' or '.join(values)}" for field, values in self.labels.items()]
        parts += [f"{word} {day}" for word, day in (("since", self.since), ("until", self.until)) if day]
        return "; ".join(parts)


def _as_texts(field: str, values: object) -> tuple[str, ...]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise VoicerankError(f'The filter on "{field}" lists no value. Leave it out to take all.')
    return tuple(dict.fromkeys(MISSING if value is None else str(value) for value in listed))


def _as_moment(option: str, value: Moment) -> date | None:
    if isinstance(value, str):
        try:
            text = value.strip()
            value = date.fromisoformat(text) if len(text) <= len("2026-01-31") else datetime.fromisoformat(text)
        except ValueError:
            raise VoicerankError(f'`{option}` takes a date such as 2026-03-31, not "{value}".') from None
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value
