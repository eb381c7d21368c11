"""Parquet, read in batches. Its audio, which may be tens of gigabytes, is never read."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.options import MOST_ROWS
from voicerank.warehouse.importing.table import Batch, Table, as_text


def read_parquet(path: Path) -> Table:
    return Table(path.name, partial(_batches, path), "row", partial(_digest, path))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[int, str]]]:
    """The file, and the place and path of each column that holds no audio."""
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            leaves = [file.schema.column(index) for index in range(len(file.schema))]
            yield (
                file,
                {
                    index: leaf.path
                    for index, leaf in enumerate(leaves)
                    if (leaf.physical_type != "BYTE_ARRAY" or leaf.logical_type.type != "NONE")
                    and not (leaf.path.startswith("audio") and leaf.max_repetition_level)
                },
            )
    except (pa.ArrowException, OSError) as error:
        raise VoicerankError(f"{path.name} is not a readable Parquet file: {error}") from error


def _batches(path: Path, rows: int) -> Iterator[Batch]:
    with _opened(path) as (file, leaves):
        total, done, wanted = file.metadata.num_rows, 0, list(leaves.values())
        if total > MOST_ROWS:
            raise VoicerankError(f"{path.name} has {total:,} rows, and the limit is {MOST_ROWS:,}.")
        for batch in file.iter_batches(rows, columns=wanted) if total else [file.read(wanted)]:
            yield as_text(pl.DataFrame(batch), path.name, done), (done + len(batch)) / max(total, 1)
            done += len(batch)


def _digest(path: Path) -> str:
    """A digest of the bytes of the columns that are read."""
    digest = hashlib.sha256()
    with _opened(path) as (file, leaves), path.open("rb") as raw:
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            for chunk in map(group.column, leaves):
                raw.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
                digest.update(raw.read(chunk.total_compressed_size))
    return digest.hexdigest()
