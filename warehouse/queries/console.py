"""Running people's SQL: read-only, in a process of its own that is ended at its time or memory limit."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl
import psutil
import pyarrow as pa

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.table import unused_name
from voicerank.warehouse.queries import console_process
from voicerank.warehouse.storage.generations import ENGINE_SETTINGS, Generation
from voicerank.warehouse.storage.workspace import Workspace

_AT_ONCE = threading.BoundedSemaphore(3)
_FILE_TROUBLE = re.compile("corrupt|IO Error|Serialization Error", re.IGNORECASE)
_PASSED_ON = ("PATH", "SYSTEMROOT", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")


@dataclass(frozen=True)
class QueryLimits:
    seconds: float = 60
    memory_bytes: int = 2 * 10**9
    """For the query, and again for its result."""
    rows: int | None = None

    def __post_init__(self) -> None:
        if not (0 < self.seconds < 10**8 and self.memory_bytes >= 10**8):
            raise VoicerankError("A query needs a time limit above 0 and a memory limit of at least 0.1 GB.")


def run_query(workspace: Workspace, query: str, limits: QueryLimits) -> pl.DataFrame:
    if not _AT_ONCE.acquire(timeout=limits.seconds):
        raise VoicerankError("Other queries are using the console. Try again in a moment.")
    try:
        while (generation := workspace.current()) is not None:
            code, message, table = _run_process(generation, query, limits)
            if table is not None:
                return _as_frame(table)
            if code != console_process.CANNOT_OPEN or workspace.current() == generation:
                if code == console_process.CANNOT_OPEN or _FILE_TROUBLE.search(message):
                    generation.check()
                raise VoicerankError(message)
    finally:
        _AT_ONCE.release()
    with TemporaryDirectory() as folder:
        with (empty := Workspace(Path(folder))).writing():
            pass
        return run_query(empty, query, limits)


def query_database(path: Path, query: str, limits: QueryLimits) -> pl.DataFrame:
    """Run a query within its limits on a DuckDB file outside any workspace."""
    _, message, table = _run_process(Generation(path), query, limits)
    if table is None:
        raise VoicerankError(message)
    return _as_frame(table)


def _run_process(generation: Generation, query: str, limits: QueryLimits) -> tuple[int, str, pa.Table | None]:
    files = {"path": str(generation.path), "opening": generation.opening}
    request = {**files, "query": query, "settings": ENGINE_SETTINGS, **asdict(limits)}
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    command, pipe = [sys.executable, "-P", "-B", console_process.__file__], subprocess.PIPE
    with (
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment | {"OPENBLAS_NUM_THREADS": "1"}
        ) as process,
        ThreadPoolExecutor(2) as readers,
    ):
        assert process.stdin and process.stdout and process.stderr
        try:
            result, said = readers.submit(_read, process.stdout, limits), readers.submit(process.stderr.read)
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(json.dumps(request).encode())
            _watch(process, result, limits)
            table = result.result()
            code = process.wait(limits.seconds)
        finally:
            process.kill()
    if code == 0:
        return code, "", table
    if code in (console_process.MISTAKE, console_process.CANNOT_OPEN):
        return code, said.result().decode(errors="replace")[:4_000], None
    raise _too_large(limits)


def _watch(process: subprocess.Popen[bytes], result: Future[pa.Table | None], limits: QueryLimits) -> None:
    """DuckDB's own limits miss some queries, so this one looks from outside."""
    deadline = time.monotonic() + limits.seconds
    while not wait([result], timeout=0.05).done:
        if time.monotonic() > deadline:
            raise VoicerankError(
                f"The query was stopped at its time limit of {limits.seconds:g} seconds. "
                "Narrow it, or run it outside the dashboard with a higher `time_limit`."
            )
        with suppress(psutil.Error):
            # A virtual environment on Windows starts Python as a child of its launcher.
            family = [root := psutil.Process(process.pid), *(root.children() if os.name == "nt" else [])]
            if sum(member.memory_info().rss for member in family) > limits.memory_bytes + 2 * 10**8:
                raise _too_large(limits)


def _read(stream: IO[bytes], limits: QueryLimits) -> pa.Table | None:
    """None if the process ended before its result did."""
    try:
        reader, batches, size = pa.ipc.open_stream(stream), [], 0
        for batch in reader:
            batches.append(batch)
            if (size := size + batch.nbytes) > limits.memory_bytes:
                raise _too_large(limits)
        return pa.Table.from_batches(batches, reader.schema)
    except (pa.ArrowInvalid, OSError):
        return None


def _too_large(limits: QueryLimits) -> VoicerankError:
    return VoicerankError(
        f"The query was stopped at its memory limit of {limits.memory_bytes / 1e9:g} GB. "
        "Narrow it, or run it outside the dashboard with a higher `memory_limit`."
    )


def _as_frame(table: pa.Table) -> pl.DataFrame:
    columns: dict[str, pl.Series] = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_interval(column.type):
            spans = [
                span and timedelta(30 * span.months + span.days, 0, span.nanoseconds / 1e3)
                for span in column.to_pylist()
            ]
            cells = pl.Series(spans, dtype=pl.Duration)
        elif pa.types.is_union(column.type):
            cells = pl.Series([cell and str(cell) for cell in column.to_pylist()], dtype=pl.String)
        else:
            cells = pl.Series(column)
        if isinstance(cells.dtype, pl.Decimal):
            # DuckDB sums integers as 128-bit decimals, which charts and spreadsheets do not expect.
            plain = cells.cast(pl.Float64 if cells.dtype.scale else pl.Int64, strict=False)
            cells = plain if plain.null_count() == cells.null_count() else cells
        columns[unused_name(name, columns)] = cells
    return pl.DataFrame(columns)
