"""JSON and JSON Lines. The standard library parses: polars refuses a key whose type varies by record."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing import table as tables
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.readers import nesting
from voicerank.warehouse.importing.readers.text import open_text
from voicerank.warehouse.kinds.fields import LINE

_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
_SURROGATES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def _with_inner_json(record: dict[str, Any]) -> dict[str, Any]:
    for key, value in record.items():
        if isinstance(value, str) and value.startswith(('{"', '[{"')):
            with suppress(json.JSONDecodeError):
                record[key] = decoded(whole_characters(value), has_inner_json=True)
    return record


# Numbers stay as they were written, so that no id loses digits.
_DECODER, _OPENING_DECODER = (
    json.JSONDecoder(object_hook=hook, parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    for hook in (None, _with_inner_json)
)


def holds_json(path: Path) -> bool:
    with path.open("rb") as file:
        return _OPENING.match(file.read(100)) is not None


def read_records(path: Path, options: Options) -> tuple[pl.DataFrame, str]:
    """The records of a document, or of an object on each line; and what their numbers count."""
    with open_text(path, options) as file:
        text = whole_characters(file.read().rstrip()) or "[]"
    decode = partial(decoded, has_inner_json='"{\\"' in text or '"[{\\"' in text)
    line = 0
    try:
        try:
            return _frame_of(enumerate(nesting.records_of(decode(text), options), start=1), path), "record"
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise

        def lines() -> Iterator[tuple[int, Any]]:
            nonlocal line
            for line, content in enumerate(text.split("\n"), start=1):
                if content.strip():
                    yield line, decode(content)

        return _frame_of(_unnested_lines(lines, options), path), "line"
    except json.JSONDecodeError as error:
        raise VoicerankError(f"{path.name}, line {line or error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise VoicerankError(f"{path.name} is nested too deeply to be a table.") from None


def decoded(text: str, has_inner_json: bool = False) -> Any:
    """Some servers store what a page sent them as one string, which is then opened too."""
    return (_OPENING_DECODER if has_inner_json else _DECODER).decode(text)


def whole_characters(text: str) -> str:
    """JSON in which half an emoji, as a program that cuts text leaves it, is the replacement character."""
    return _SURROGATES.sub(lambda found: found[1] or "\ufffd", text) if "\\ud" in text or "\\uD" in text else text


def cell_of(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return tables.list_as_text(value) if isinstance(value, list) else str(value).lower()


def _unnested_lines(lines: Callable[[], Iterator[tuple[int, Any]]], options: Options) -> Iterable[tuple[int, Any]]:
    rest = lines()
    first = list(islice(rest, tables.SAMPLE_ROWS))
    levels = nesting.levels_of([record for _, record in first], options)
    return ((number, row) for number, record in chain(first, rest) for row in nesting.unnested([record], levels))


def _frame_of(numbered: Iterable[tuple[int, object]], path: Path) -> pl.DataFrame:
    frames, iterator = [], iter(numbered)
    while chunk := list(islice(iterator, 50_000)):
        records = []
        for number, record in chunk:
            if not isinstance(record, dict):
                raise VoicerankError(f"{path.name}, record {number}: expected an object, not {str(record)[:40]}.")
            records.append(nesting.flattened(record))
        keys = list(dict.fromkeys(key for record in records for key in record))
        tables.column_names(keys, path.name)
        columns = [pl.Series(key, [cell_of(record.get(key)) for record in records], pl.String) for key in keys]
        frames.append(pl.DataFrame([*columns, pl.Series(LINE, [number for number, _ in chunk])]))
    if not frames:
        raise VoicerankError(f"{path.name} is empty.")
    return pl.concat(frames, how="diagonal")
