"""Keeping a warehouse file small. DuckDB never gives space back, so a wasteful file is written afresh."""

from pathlib import Path

import duckdb

from voicerank.sql import literal
from voicerank.warehouse.storage.generations import WRITER_SETTINGS, attach, tables

_MOST_WASTE = 0.25
_ROW_GROUP = 122_880
_BLOCKS_PER_SPARE_GROUP = 2
"""Each write starts a row group in each table that it adds to, and even a few rows take about this much."""


def connect_to_write(path: Path) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(path, config=WRITER_SETTINGS)
    # Otherwise the checkpoint writes every new row a second time.
    connection.execute("set max_vacuum_tasks = 0")
    # Trying these on every column costs a tenth of an import, and saves next to no space.
    connection.execute("set disabled_compression_methods = 'fsst,rle'")
    return connection


def is_wasteful(connection: duckdb.DuckDBPyConnection) -> bool:
    """Estimates the blocks that are free, half empty or full of deleted rows."""
    [(blocks, wasted)] = connection.execute(
        "select total_blocks, free_blocks from pragma_database_size() where database_name = current_database()"
    ).fetchall()
    for table in tables(connection):
        [(groups, used, stored, rows)] = connection.execute(f"""
            select count(distinct row_group_id), count(distinct block_id) + sum(len(additional_block_ids)),
                sum(count) filter (column_path = '[0]'), (select count(*) from {table})
            from pragma_storage_info({literal(table)})""").fetchall()
        if stored:
            wasted += _BLOCKS_PER_SPARE_GROUP * max(0, groups - 1 - rows // _ROW_GROUP) + used * (1 - rows / stored)
    return bool(wasted > _MOST_WASTE * blocks)


def pack(path: Path) -> None:
    loose = path.rename(path.with_stem(f"{path.stem}_loose"))
    with connect_to_write(path) as connection:
        connection.execute(f"{attach(loose, 'loose')}; copy from database loose to {path.stem}; checkpoint")
    loose.unlink()
