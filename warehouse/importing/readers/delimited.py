"""CSV and its relatives, read in batches.

Arrow's reader parses: unlike polars' it takes a quotation mark inside a cell, as in 5" disk, literally.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
from pyarrow import csv as arrow_csv

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.headers import ROWS_SEARCHED, find_header
from voicerank.warehouse.importing.options import MOST_CELL_BYTES, Options
from voicerank.warehouse.importing.readers.text import open_text
from voicerank.warehouse.importing.table import OVERFLOW, SAMPLE_ROWS, Batch, Table, column_names
from voicerank.warehouse.kinds.fields import LINE
from voicerank.warehouse.labels import FORMULA

_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 200_000
_BLOCK_BYTES = 4_000_000
_BATCH_BYTES = 48_000_000
csv.field_size_limit(4 * _BLOCK_BYTES)


def read_delimited(path: Path, options: Options) -> Table:
    with open_text(path, options) as text:
        head = text.read(_HEAD_CHARACTERS)
        if 4 * head.count("\0") > len(head):
            raise UnicodeError
    # Line by line, so that a stray quotation mark in a title cannot swallow the header.
    lines = list(islice(io.StringIO(head), ROWS_SEARCHED))
    grids: dict[str, list[list[str]]] = {
        mark: [next(_parse([line], mark), []) for line in lines] for mark in (*_SEPARATORS, " ")
    }
    separator = max(_SEPARATORS, key=lambda mark: find_header(grids[mark], options)[0])
    widths = {mark: {len(row) for row in grids[mark] if row} for mark in (separator, " ")}
    # Lists of scores from scripts are often split by spaces; a list of sentences is not so even.
    if widths[separator] == {1} and len(widths[" "]) == 1 and re.search(r" \d[\d.]*\s", head):
        separator = " "
    title_lines = 0 if options.no_header else find_header(grids[separator], options)[1]
    from_header = _parse(islice(io.StringIO(head), title_lines, None), separator)
    headers = [""] * max(widths[separator], default=0) if options.no_header else next(from_header, None)
    if not headers:
        raise VoicerankError(f"{path.name} is empty.")
    headers = _unguarded(pl.Series(headers)).to_list()
    file = _File(path, options, separator, column_names(headers, path.name), title_lines + from_header.line_num)
    return Table(path.name, file.batches, headers=dict(zip(file.columns, headers, strict=True)))


def _parse(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _unguarded(cells: pl.Series) -> pl.Series:
    """Without the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return cells.str.replace(f"^'({FORMULA})", "$1") if cells.str.starts_with("'").any() else cells


def _finished(frame: pl.DataFrame, blocks: list[pa.RecordBatch]) -> tuple[pl.DataFrame, pl.Series]:
    """The cells unguarded, and the line breaks within each record.

    Most files have neither, which a look at the blocks' bytes shows ten times sooner than one at each cell.
    """
    texts = [column.buffers()[2].to_pybytes() for block in blocks for column in block.columns]
    if OVERFLOW in frame.columns or any(b"'" in text for text in texts):
        frame = frame.with_columns(map(_unguarded, frame.drop(LINE)))
    if OVERFLOW not in frame.columns and not any(b"\n" in text for text in texts):
        return frame, pl.Series(dtype=pl.UInt32)
    return frame, frame.select(pl.sum_horizontal(pl.exclude(LINE).str.count_matches("\n", literal=True))).to_series()


@dataclass(frozen=True)
class _File:
    path: Path
    options: Options
    separator: str
    columns: list[str]
    lines_before: int

    def batches(self, rows: int) -> Iterator[Batch]:
        extra_lines, quotes_checked = 0, False
        for frame, breaks, done in self._records(rows):
            if total := int(breaks.sum()):
                if not quotes_checked and rows > SAMPLE_ROWS:
                    self._check_quotes()
                    quotes_checked = True
                frame = frame.with_columns(pl.col(LINE) + breaks.cum_sum() - breaks)
            yield frame.with_columns(pl.col(LINE) + self.lines_before + extra_lines), done
            extra_lines += total

    def _records(self, rows: int) -> Iterator[tuple[pl.DataFrame, pl.Series, float]]:
        """Batches whose `LINE` counts records, the line breaks within each record, and the share done."""
        uneven: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven[row.number - self.lines_before] = row.text
            return "skip"

        size, read, bytes_read = max(self.path.stat().st_size, 1), 0, 0
        blocks: list[pa.RecordBatch] = []
        for block in self._blocks(set_aside):
            blocks.append(block)
            # Arrow spends four bytes on a cell where the file spends one, on its separator.
            bytes_read += block.nbytes - 3 * block.num_rows * block.num_columns
            if sum(map(len, blocks)) >= rows or len(blocks) * _BLOCK_BYTES >= _BATCH_BYTES:
                frame = self._merge(blocks, uneven, read, last=False)
                yield *_finished(frame, blocks), min(1, bytes_read / size)
                read, blocks = read + frame.height, []
        frame = self._merge(blocks, uneven, read, last=True)
        yield *_finished(frame, blocks), 1.0

    def _blocks(self, set_aside: Callable[[Any], str]) -> Iterator[pa.RecordBatch]:
        reading = arrow_csv.ReadOptions(
            column_names=self.columns,
            skip_rows=self.lines_before,
            encoding=self.options.encoding or "utf8",
            block_size=_BLOCK_BYTES,
            use_threads=False,
        )
        parsing = arrow_csv.ParseOptions(
            delimiter=self.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        )
        as_text = arrow_csv.ConvertOptions(column_types=dict.fromkeys(self.columns, pa.string()))
        try:
            with arrow_csv.open_csv(self.path, reading, parsing, as_text) as reader:
                yield from reader
        except (pa.ArrowInvalid, UnicodeError) as error:
            # Reading it again line by line names the cause, if that is the encoding or a quotation mark.
            if self._check_quotes():
                raise VoicerankError(
                    f"{self.path.name} has a cell beyond the limit of {MOST_CELL_BYTES:,} bytes."
                ) from error

    def _merge(self, blocks: list[pa.RecordBatch], uneven: dict[int, str], read: int, last: bool) -> pl.DataFrame:
        """Rows with too few or too many cells are put back in place."""
        schema = dict.fromkeys(self.columns, pl.String)
        frame = pl.DataFrame(pa.Table.from_batches(blocks)) if blocks else pl.DataFrame(schema=schema)
        numbers: list[int] = []
        for number in sorted(uneven):
            if last or number <= read + frame.height + len(numbers):
                numbers.append(number)
        lines = pl.int_range(read + 1, read + frame.height + len(numbers) + 1, eager=True).alias(LINE)
        if not numbers:
            return frame.with_columns(lines)
        width, padded = len(self.columns), []
        for number in numbers:
            cells: list[str] = next(_parse([uneven.pop(number)], self.separator), [])
            beyond = self.separator.join(cell for cell in cells[width:] if cell.strip())
            padded.append([*(cells + [""] * width)[:width], beyond or None, number])
        mended = pl.DataFrame(padded, schema={**schema, OVERFLOW: pl.String, LINE: pl.Int64}, orient="row")
        even = frame.with_columns(lines.filter(~lines.is_in(numbers)))
        return pl.concat([even, mended], how="diagonal").sort(LINE)

    def _check_quotes(self) -> int:
        """Refuse a quotation mark that is never closed, which would swallow later rows. Returns the lines read."""
        with open_text(self.path, self.options) as text:
            reader, start = _parse(islice(text, self.lines_before, None), self.separator, strict=True), 0
            while True:
                try:
                    if next(reader, None) is None:
                        return start
                except csv.Error:
                    if reader.line_num > start + 1:
                        raise VoicerankError(
                            f"{self.path.name}, line {self.lines_before + start + 1}: a cell opens a quotation "
                            'mark that is not closed. Close it, or write a mark inside a cell as "".'
                        ) from None
                start = reader.line_num
