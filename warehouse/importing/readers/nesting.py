"""From nested JSON to flat records: down to the level that holds the answers, with what stands above them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any

from voicerank.warehouse.importing.headers import field_named
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.table import SAMPLE_ROWS, unused_name
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import ANSWERS, AUDIO_SUFFIX
from voicerank.warehouse.kinds.scales import axis_in
from voicerank.warehouse.labels import snake_case

Record = dict[str, Any]
_ANSWERS = {*ANSWERS, "chosen", "wins"}
_SUBJECTS = {"system", "system_a", "chosen", "rejected", "clip", "audio_a"}
_CONTEXT = {"rater", "system", "sentence", "language", "scale"}
"""What a document says once for all its records and is worth keeping, unlike the date or size of the export."""
_NOT_BY_PEOPLE = ("predictions", "drafts")
_FLAT_ALREADY = "annotation_id"
"""Both are Label Studio's."""
_DEEPEST = 6


@dataclass(frozen=True)
class Level:
    """The keys whose collections give a record each. There are several where lists run side by side."""

    keys: tuple[str, ...]

    def records(self, outer: Record) -> Iterator[Record]:
        """A record whose collection is empty stays, with no answer."""
        above = flattened(outer, self.keys)
        collections = [_entries(key, above.pop(key, None)) for key in self.keys]
        for entries in list(zip_longest(*collections, fillvalue={})) or [()]:
            inner = {key: value for entry in entries for key, value in entry.items()}
            yield {unused_name(f"outer.{k}", above) if k in inner else k: v for k, v in above.items()} | inner


def levels_of(sample: Sequence[Record], options: Options) -> list[Level]:
    """The way down from these records to those that are the table's rows."""
    if options.kind and KINDS[options.kind].describes:
        return []
    named = {snake_case(column) for column in (*options.columns.values(), *options.patterns) if column}
    return _descend(sample, named, _DEEPEST)[0]


def records_of(document: object, options: Options) -> Iterable[Any]:
    """The records of a whole document, which may be wrapped in objects or keyed by id."""
    if isinstance(document, list) and all(isinstance(each, dict) for each in document[:SAMPLE_ROWS]):
        return unnested(document, levels_of(document[:SAMPLE_ROWS], options))
    if isinstance(document, list) and not all(isinstance(each, list) for each in document[:SAMPLE_ROWS]):
        return document
    if isinstance(document, dict) and all(isinstance(document.get(key), list) for key in ("columns", "data")):
        columns = list(map(str, document["columns"]))
        return (dict(zip(columns, row, strict=False)) if isinstance(row, list) else row for row in document["data"])
    top: Record = document if isinstance(document, dict) and not _is_keyed(document) else {"": document}
    if not (levels := levels_of([top], options)):
        largest = max(_collections([top]).items(), key=lambda found: found[1], default=None)
        if largest is None or _fields_in(flattened(top)) & _ANSWERS:
            return [top]
        levels = [Level((largest[0],))]
    named = {snake_case(column) for column in options.columns.values()}
    kept = {
        key: value
        for key, value in flattened(top, levels[0].keys).items()
        if key in levels[0].keys or _field(key) in _CONTEXT or snake_case(key) in named
    }
    return unnested([kept], levels)


def unnested(records: Iterable[Any], levels: Sequence[Level]) -> Iterable[Any]:
    if not levels:
        return records
    below = (inner for outer in records for inner in (levels[0].records(outer) if isinstance(outer, dict) else [outer]))
    return unnested(below, levels[1:])


def flattened(record: Record, whole: Collection[str] = (), prefix: str = "") -> Record:
    """With the keys of inner objects joined by dots, except those that stay `whole`."""
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and prefix + key not in whole:
            flat |= flattened(value, whole, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _descend(sample: Sequence[Record], named: set[str], depth: int) -> tuple[list[Level], bool]:
    """The levels below a sample, and whether they end in answers."""
    sample = [record for record in sample if isinstance(record, dict)]
    sizes = _collections(sample)
    flat = [flattened(record, sizes) for record in sample]
    plain = {key for record in flat for key, value in record.items() if not isinstance(value, list | dict | None)}
    found = _fields_in(plain)
    answered = bool(found & _ANSWERS) or any(map(axis_in, plain))
    if not depth or _FLAT_ALREADY in plain or (found & _ANSWERS and found & _SUBJECTS):
        return [], answered
    if named and named <= set(map(snake_case, plain)) and answered:
        return [], True
    ways = []
    for key in sorted(sizes.keys() - _NOT_BY_PEOPLE, key=lambda key: (-sizes[key], key))[:8]:
        level = Level(tuple(k for k in sizes if k == key or _side_by_side(flat, key, k)))
        inner = list(islice(unnested(sample, [level]), SAMPLE_ROWS))
        below, ends_in_answers = _descend(inner, named, depth - 1)
        new = {k for record in islice(unnested(inner, below), SAMPLE_ROWS) for k in flattened(record)} - plain
        if ends_in_answers and (_fields_in(new - sizes.keys() | set(level.keys) & new) & _ANSWERS or not answered):
            return [level, *below], True
        if len(new - sizes.keys()) > 1:
            ways.append([level, *below])
    # Under unknown keys, a list of records is likelier to hold answers than to describe a system.
    return (ways[0] if ways and not answered and not found & {"system", "system_a"} else []), answered


def _collections(sample: Iterable[Record], prefix: str = "") -> Counter[str]:
    """The keys that hold lists, or objects keyed by id, with the number of their entries."""
    sizes = Counter[str]()
    for record in sample:
        for key, value in record.items():
            if isinstance(value, list) or (isinstance(value, dict) and _is_keyed(value)):
                sizes[prefix + key] += len(value)
            elif isinstance(value, dict):
                sizes += _collections([value], f"{prefix}{key}.")
    return +sizes


def _is_keyed(held: Record) -> bool:
    """Whether an object's keys are data: its values are alike, or its keys are clips or row numbers."""
    keys, values = list(islice(held, 20)), list(islice(held.values(), 20))
    if not keys or len(_fields_in(keys)) > 1:
        return False
    if all(re.search(f"{AUDIO_SUFFIX}$", key) for key in keys) or keys == list(map(str, range(len(keys)))):
        return True
    if len(keys) < 2 or not all(isinstance(value, dict | list) for value in values):
        return False
    firsts = [value[0] if isinstance(value, list) else value for value in values if value]
    shapes = [set(first) if isinstance(first, dict) and not _is_keyed(first) else {""} for first in firsts]
    return all(2 * len(shape & shapes[0]) >= len(shapes[0]) for shape in shapes)


def _side_by_side(records: Sequence[Record], key: str, other: str) -> bool:
    """Whether two keys hold columns of plain values, equally long in every record."""

    def length(held: object) -> int | None:
        values = list(held.values()) if isinstance(held, dict) else held
        is_column = isinstance(values, list) and not any(isinstance(value, dict | list) for value in values[:20])
        return len(values) if isinstance(values, list) and is_column else None

    held = [record for record in records if record.get(key) is not None]
    return all((own := length(record[key])) is not None and own == length(record.get(other)) for record in held)


def _entries(key: str, held: object) -> Iterator[Record]:
    """A collection's entries as records. An id goes under `key`, and a plain value under the collection's name."""
    name = key.rpartition(".")[2]
    if isinstance(held, dict):
        id_column = name if _field(name) in _CONTEXT else "key"
        for id_, entry in held.items():
            record = entry if isinstance(entry, dict) and not _is_keyed(entry) else {_value_column(name, entry): entry}
            yield record if id_column in record else {id_column: id_} | record
    elif isinstance(held, list):
        for place, entry in enumerate(held, start=1):
            if isinstance(entry, dict) and not _is_keyed(entry):
                yield entry
            else:
                yield ({"key": str(place)} if isinstance(entry, list) else {}) | {_value_column(name, entry): entry}
    elif held is not None:
        yield {name: held}


def _value_column(name: str, entry: object) -> str:
    is_inner = isinstance(entry, dict | list)
    return "value" if not name or (is_inner and _field(name) in _CONTEXT) else name


def _fields_in(keys: Iterable[str]) -> set[str]:
    return set(filter(None, map(_field, keys)))


@lru_cache(maxsize=4096)
def _field(key: str) -> str | None:
    return field_named(key) or field_named(key.rpartition(".")[2])
