"""From paths to tables: folders, globs, and the reader for each format."""

import glob
import hashlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing import table as tables
from voicerank.warehouse.importing.options import MOST_IN_MEMORY_BYTES, MOST_TEXT_BYTES, Options
from voicerank.warehouse.importing.readers.delimited import read_delimited
from voicerank.warehouse.importing.readers.filler import without_filler
from voicerank.warehouse.importing.readers.parquet import read_parquet
from voicerank.warehouse.importing.readers.records import holds_json, read_records
from voicerank.warehouse.importing.readers.workbooks import read_workbook, unpacked_size
from voicerank.warehouse.importing.table import Table
from voicerank.warehouse.kinds.fields import LINE

_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
SUFFIXES = (*_DELIMITED, *_JSON, *_WORKBOOKS, *_PARQUET)


def read_files(sources: Iterable[str | Path], options: Options) -> list[list[Table]]:
    """The tables of each file that paths, folders or globs name. Files of one record each make one table."""
    found, single = [], []
    for path in (path for source in sources for path in _expand(Path(source).expanduser(), options)):
        try:
            if _is_json(path):
                _check_options_apply(path, options, is_text=True)
                _check_size(path, path.stat().st_size, MOST_IN_MEMORY_BYTES)
                records, unit = read_records(path, options)
                if records.height == 1:
                    single.append((path, records))
                    continue
                read = [tables.from_frame(records, path.name, unit)]
            else:
                read = _read(path, options)
        except OSError as error:
            raise VoicerankError(f"Cannot read {path}: {error.strerror or error}.") from error
        digest = cache(partial(_digest, path))
        found.append([without_filler(replace(table, path=path, digest=table.digest or digest)) for table in read])
    if single:
        frame = pl.concat([record.drop(LINE) for _, record in single], how="diagonal")
        name = single[0][0].name if len(single) == 1 else f"{len(single):,} JSON files in {single[0][0].parent.name}"
        found.append([tables.from_frame(frame, name, "record")])
    return found


def _read(path: Path, options: Options) -> list[Table]:
    if path.suffix.lower() in _PARQUET:
        _check_options_apply(path, options)
        return [read_parquet(path)]
    if path.suffix.lower() in _WORKBOOKS:
        _check_options_apply(path, options, is_grid=True, has_sheets=True)
        _check_size(path, unpacked_size(path), MOST_IN_MEMORY_BYTES)
        return read_workbook(path, options)
    _check_options_apply(path, options, is_text=True, is_grid=True)
    _check_size(path, path.stat().st_size, MOST_TEXT_BYTES)
    return [read_delimited(path, options)]


def _expand(source: Path, options: Options) -> list[Path]:
    if source.is_file():
        return [source]
    if source.is_dir():
        inside = [p for p in source.rglob("*") if p.suffix.lower() in SUFFIXES and p.is_file()]
        paths = [p for p in inside if not any(part.startswith((".", "~$")) for part in p.relative_to(source).parts)]
        # A text file beside others is most likely a note.
        paths = [path for path in paths if path.suffix.lower() != ".txt" or _is_json(path)] or paths
    else:
        paths = [Path(match) for match in glob.glob(str(source), recursive=True)]  # noqa: PTH207
    key = Path(options.key).resolve() if isinstance(options.key, str | Path) else None
    if not (files := sorted(path for path in paths if path.is_file() and (key is None or path.resolve() != key))):
        raise VoicerankError(f"There is no file to import at {source}. Formats: {' '.join(SUFFIXES)}")
    return files


def _is_json(path: Path) -> bool:
    return path.suffix.lower() in _JSON or (path.suffix.lower() == ".txt" and holds_json(path))


def _check_options_apply(
    path: Path, options: Options, is_text: bool = False, is_grid: bool = False, has_sheets: bool = False
) -> None:
    if options.sheet and not has_sheets:
        raise VoicerankError(f"{path.name} is not a workbook, so it has no sheet to choose.")
    if options.encoding and not is_text:
        raise VoicerankError(f"{path.name} is not a text file, so it has no encoding to choose.")
    if options.no_header and not is_grid:
        raise VoicerankError(f"{path.name} names its columns itself, so it has no header row to do without.")


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise VoicerankError(
            f"{path.name} holds {size / 1e9:.1f} GB, and the limit for its format is {limit / 1e9:.0f} GB. "
            "Split it, or save it as Parquet."
        )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
