"""Workbooks: a table for each sheet."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.importing import table as tables
from voicerank.warehouse.importing.headers import ROWS_SEARCHED, find_header
from voicerank.warehouse.importing.options import MOST_COLUMNS, Options
from voicerank.warehouse.importing.table import Table
from voicerank.warehouse.kinds.fields import LINE

MOST_CELLS = 50_000_000
"""In the rectangle from A1 to a sheet's last cell, all of which the reader holds in memory."""
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_BEYOND_Z = re.compile(rb' r="[A-Z]{2}')
_ERRORS = {"Div0": "#DIV/0!", "NA": "#N/A", "Name": "#NAME?", "Num": "#NUM!", "Ref": "#REF!", "Value": "#VALUE!"}


def unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def read_workbook(path: Path, options: Options) -> list[Table]:
    import fastexcel

    try:
        _refuse_stray_cells(path)
        workbook = fastexcel.read_excel(path)
        names = workbook.sheet_names
        if options.sheet:
            if (chosen := labels.find(options.sheet, names)) is None:
                raise unknown("sheet", options.sheet, names)
            names = [chosen]
        grids = {n: _grid(workbook.load_sheet(n, header_row=None, skip_rows=0, dtypes="string")) for n in names}
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise VoicerankError(f"{path.name} is not a readable workbook: {str(error).splitlines()[0]}") from error
    sheets = [_table(grid, path, sheet, options) for sheet, grid in grids.items() if not grid.is_empty()]
    if not sheets:
        raise VoicerankError(f"{path.name} is empty.")
    return sheets


def _refuse_stray_cells(path: Path) -> None:
    """The reader would abort the process when it cannot have the memory for so large a rectangle."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for xml in (archive.read(name) for name in archive.namelist() if re.search(r"sheets/[^/]+\.xml$", name)):
            # A sheet has at most 2^20 rows, so one that ends by column Z is within the limit.
            if not _BEYOND_Z.search(xml) or not (cells := _FILLED_CELL.findall(xml)):
                continue
            widest, lowest = max(cells, key=lambda cell: (len(cell[0]), cell[0])), max(cells, key=lambda c: int(c[1]))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest[0])))
            if width > MOST_COLUMNS or width * int(lowest[1]) > MOST_CELLS:
                stray = b"".join(widest if width > MOST_COLUMNS else lowest).decode()
                raise VoicerankError(
                    f"{path.name} has a cell at {stray}. The limit for a sheet is {MOST_COLUMNS:,} columns and "
                    f"{MOST_CELLS:,} cells, blank ones included. Delete the stray cell, or save the sheet as CSV."
                )


def _grid(sheet: Any) -> pl.DataFrame:
    """With each error as the text that a CSV file would hold, so that it is not taken for a blank."""
    batch, failures = sheet.to_arrow_with_errors()
    grid, errors = pl.DataFrame(batch), dict[int, dict[int, str]]()
    for failure in failures.errors if failures else ():
        if found := re.search(r"Error\((\w+)\)", failure.detail):
            row, column = failure.offset_position
            errors.setdefault(column, {})[row] = _ERRORS.get(found[1], "#ERROR!")
    return grid.with_columns(grid[:, column].scatter(list(at), list(at.values())) for column, at in errors.items())


def _table(grid: pl.DataFrame, path: Path, sheet: str, options: Options) -> Table:
    name = f"{path.name} [{sheet}]"
    header = -1 if options.no_header else find_header(grid.head(ROWS_SEARCHED).rows(), options)[1]
    written = ["" if options.no_header else cell or "" for cell in grid.row(header)]
    grid.columns = tables.column_names(written, name)
    rows = grid.with_row_index(LINE, offset=1).slice(header + 1)
    return replace(tables.from_frame(rows, name), sheet=sheet, headers=dict(zip(grid.columns, written, strict=True)))
