"""From paths to tables: folders, globs, and the reader for each format."""

import glob
import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.importing import table as tables
from voicerank.warehouse.importing.delimited import read_delimited
from voicerank.warehouse.importing.headers import ROWS_SEARCHED, find_header
from voicerank.warehouse.importing.options import MOST_IN_MEMORY_BYTES, MOST_ROWS, MOST_TEXT_BYTES, Options
from voicerank.warehouse.importing.records import read_records
from voicerank.warehouse.importing.table import Batch, Table
from voicerank.warehouse.kinds.fields import LINE

_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
SUFFIXES = (*_DELIMITED, *_JSON, *_WORKBOOKS, *_PARQUET)


def read_files(sources: Iterable[str | Path], options: Options) -> list[list[Table]]:
    """The tables of each file that paths, folders or globs name. Files of one record each make one table."""
    found, single = [], []
    for path in (path for source in sources for path in _expand(Path(source).expanduser())):
        suffix = path.suffix.lower()
        try:
            _check_options_apply(path, options)
            if suffix in _PARQUET:
                found.append([_read_parquet(path)])
            elif suffix in _WORKBOOKS:
                found.append(_read_workbook(path, options))
            elif suffix not in _JSON:
                _check_size(path, path.stat().st_size, MOST_TEXT_BYTES)
                found.append([read_delimited(path, options, _digest(path))])
            else:
                _check_size(path, path.stat().st_size, MOST_IN_MEMORY_BYTES)
                records, unit = read_records(path, options)
                if records.height == 1:
                    single.append((path, records))
                else:
                    found.append([tables.from_frame(records, path.name, unit, _digest(path))])
        except OSError as error:
            raise VoicerankError(f"Cannot read {path}: {error.strerror or error}.") from error
    if single:
        frame = pl.concat([record.drop(LINE) for _, record in single], how="diagonal")
        name = single[0][0].name if len(single) == 1 else f"{len(single):,} JSON files in {single[0][0].parent.name}"
        found.append([tables.from_frame(frame, name, "record")])
    return found


def _expand(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    if source.is_dir():
        inside = [path for path in source.rglob("*") if path.suffix.lower() in SUFFIXES and path.suffix != ".txt"]
        paths = [p for p in inside if not any(part.startswith((".", "~$")) for part in p.relative_to(source).parts)]
    else:
        paths = [Path(match) for match in glob.glob(str(source), recursive=True)]  # noqa: PTH207
    if not (files := sorted(path for path in paths if path.is_file())):
        raise VoicerankError(f"There is no file to import at {source}. Formats: {' '.join(SUFFIXES)}")
    return files


def _check_options_apply(path: Path, options: Options) -> None:
    if options.sheet and path.suffix.lower() not in _WORKBOOKS:
        raise VoicerankError(f"--sheet applies to workbooks, and {path.name} is not one.")
    if options.encoding and path.suffix.lower() in (*_WORKBOOKS, *_PARQUET):
        raise VoicerankError(f"--encoding applies to text files, and {path.name} is not one.")


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise VoicerankError(
            f"{path.name} holds {size / 1e9:.1f} GB, and the limit for its format is {limit / 1e9:.0f} GB. "
            "Split it, or save it as Parquet."
        )


def _digest(path: Path) -> str:
    """From the size and both ends, so that a Parquet file's gigabytes of audio are never read."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(2**20)
        file.seek(max(0, size - 2**20))
        return hashlib.sha256(b"%d %b %b" % (size, start, file.read())).hexdigest()


def _read_parquet(path: Path) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    def batches(rows: int) -> Iterator[Batch]:
        try:
            with parquet.ParquetFile(path) as file:
                total, done = file.metadata.num_rows, 0
                if total > MOST_ROWS:
                    raise VoicerankError(f"{path.name} has {total:,} rows, and the limit is {MOST_ROWS:,}.")
                leaves = [file.schema.column(index) for index in range(len(file.schema))]
                wanted = [
                    leaf.path
                    for leaf in leaves
                    if (leaf.physical_type != "BYTE_ARRAY" or leaf.logical_type.type != "NONE")
                    and not (leaf.path.startswith("audio") and leaf.max_repetition_level)
                ]
                for batch in file.iter_batches(rows, columns=wanted) if total else [file.read(wanted)]:
                    yield (
                        tables.as_text(pl.DataFrame(batch), path.name, done),
                        (done + len(batch)) / max(total, 1),
                    )
                    done += len(batch)
        except (pa.ArrowException, OSError) as error:
            raise VoicerankError(f"{path.name} is not a readable Parquet file: {error}") from error

    return Table(path.name, batches, "row", _digest(path))


def _read_workbook(path: Path, options: Options) -> list[Table]:
    import fastexcel

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()), MOST_IN_MEMORY_BYTES)
    try:
        workbook = fastexcel.read_excel(path)
        names = workbook.sheet_names
        if options.sheet:
            if (chosen := labels.find(options.sheet, names)) is None:
                raise unknown("sheet", options.sheet, names)
            names = [chosen]
        grids = {
            name: workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars() for name in names
        }
    except fastexcel.FastExcelError as error:
        raise VoicerankError(f"{path.name} is not a readable workbook: {str(error).splitlines()[0]}") from error
    sheets = []
    for sheet, grid in grids.items():
        if not grid.is_empty():
            name, header = f"{path.name} [{sheet}]", find_header(grid.head(ROWS_SEARCHED).rows(), options)[1]
            written = [cell or "" for cell in grid.row(header)]
            grid.columns = tables.column_names(written, name)
            rows = grid.with_row_index(LINE, offset=1).slice(header + 1)
            table = tables.from_frame(rows, name, "row", f"{_digest(path)} {sheet}")
            sheets.append(replace(table, sheet=sheet, headers=dict(zip(grid.columns, written, strict=True))))
    if not sheets:
        raise VoicerankError(f"{path.name} is empty.")
    return sheets
