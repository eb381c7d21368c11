"""JSON and JSON Lines. The standard library parses: polars refuses a key whose type varies by record."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing import table as tables
from voicerank.warehouse.importing.headers import find_header
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.text import open_text
from voicerank.warehouse.kinds.fields import LINE

Record = dict[str, str | None]


def read_records(path: Path, options: Options) -> tuple[pl.DataFrame, str]:
    """An array, an object that holds one, or an object on each line; and what its numbers count."""
    with open_text(path, options) as file:
        text = file.read().rstrip() or "[]"
    # Numbers stay as they were written, so that no id loses digits.
    decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).decode
    line = 0
    try:
        try:
            numbered: Iterable[tuple[int, object]] = enumerate(_records_in(decode(text)), start=1)
            return _frame_of(numbered, path), "record"
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise

        def lines() -> Iterator[tuple[int, object]]:
            nonlocal line
            for line, content in enumerate(text.split("\n"), start=1):
                if content.strip():
                    yield line, decode(content)

        return _frame_of(lines(), path), "line"
    except json.JSONDecodeError as error:
        raise VoicerankError(f"{path.name}, line {line or error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise VoicerankError(f"{path.name} is nested too deeply to be a table.") from None


def _records_in(document: object) -> list[object]:
    if isinstance(document, dict):
        lists = [held for held in document.values() if isinstance(held, list) and held and isinstance(held[0], dict)]
        is_record = find_header([list(document)], Options())[0][0] >= 3
        return max(lists, key=len) if lists and not is_record else [document]
    return document if isinstance(document, list) else [document]


def _frame_of(numbered: Iterable[tuple[int, object]], path: Path) -> pl.DataFrame:
    frames, iterator = [], iter(numbered)
    while chunk := list(islice(iterator, 50_000)):
        records = []
        for number, record in chunk:
            if not isinstance(record, dict):
                raise VoicerankError(f"{path.name}, record {number}: expected an object, not {str(record)[:40]}.")
            records.append(_flatten(record))
        keys = list(dict.fromkeys(key for record in records for key in record))
        tables.column_names(keys, path.name)
        frame = pl.DataFrame({key: pl.Series([record.get(key) for record in records], dtype=pl.String) for key in keys})
        frames.append(frame.with_columns(pl.Series(LINE, [number for number, _ in chunk])))
    if not frames:
        raise VoicerankError(f"{path.name} is empty.")
    return pl.concat(frames, how="diagonal")


def _flatten(record: dict[str, object], prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in record.items():
        if value is None or isinstance(value, str):
            flat[prefix + key] = value
        elif isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = tables.list_as_text(value) if isinstance(value, list) else str(value).lower()
    return flat
