"""The process in which one console query runs. It imports nothing of the product's, to start quickly.

It reads a JSON request from standard input, and writes Arrow batches to standard output or a message to
standard error. Its guards do not depend on parsing the query: DuckDB is locked down before it sees it.
"""

import json
import os
import sys
from typing import Any

import duckdb

MISTAKE, OUT_OF_MEMORY, CANNOT_OPEN = 10, 11, 12
_READ_ONLY = "The console only reads the warehouse: it cannot change data or settings, or use other files."


def _run(request: dict[str, Any]) -> None:
    import pyarrow as pa

    settings = {**request["settings"], "memory_limit": f"{request['memory_bytes'] // 2}B"}
    try:
        connection = duckdb.connect(request["path"], read_only=True, config=settings)
        connection.execute(request["opening"])
    except duckdb.Error as error:
        _stop(CANNOT_OPEN, str(error))
    # Without external access DuckDB still allows its own file and log, so the file system goes as well.
    connection.execute("""
        set TimeZone = 'UTC';
        set temp_directory = '';
        set enable_external_access = false;
        set disabled_filesystems = 'LocalFileSystem';
        set lock_configuration = true""")
    statements = connection.extract_statements(request["query"])
    if not statements:
        _stop(MISTAKE, "The query is empty.")
    if statements[-1].type.name not in ("SELECT", "EXPLAIN", "CALL", "MULTI"):
        _stop(MISTAKE, _READ_ONLY)
    try:
        relation = connection.sql(request["query"])
        if request["rows"] is not None and statements[-1].type.name != "EXPLAIN":
            relation = relation.limit(request["rows"])
        reader = relation.to_arrow_reader(100_000)
    except (duckdb.BinderException, duckdb.CatalogException):
        # Only a query that is executed as it was typed gets the caret under its mistake.
        connection.execute(request["query"])
        raise
    with pa.ipc.new_stream(sys.stdout.buffer, reader.schema) as writer:
        for batch in reader:
            writer.write_batch(batch)
    sys.stdout.buffer.flush()
    _stop(0, "")


def _stop(code: int, message: str) -> None:
    sys.stderr.buffer.write(message.encode())
    sys.stderr.flush()
    os._exit(code)


def _limit_resources(request: dict[str, Any]) -> None:
    """The parent watches time and memory everywhere; where it can, the system enforces them too."""
    if sys.platform != "win32":
        import resource
        import signal

        os.nice(10)
        signal.alarm(int(request["seconds"]) + 5)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (request["memory_bytes"] + 2**30,) * 2)


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    _limit_resources(asked)
    try:
        _run(asked)
    except (duckdb.OutOfMemoryException, MemoryError):
        _stop(OUT_OF_MEMORY, "")
    except duckdb.PermissionException:
        _stop(MISTAKE, _READ_ONLY)
    except Exception as failure:
        said = str(failure)
        _stop(OUT_OF_MEMORY if "Out of Memory" in said or "bad_alloc" in said else MISTAKE, said)
