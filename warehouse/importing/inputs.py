"""The files and frames of one import, and their layouts under any options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import Any, TypeVar

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.readers.files import read_files
from voicerank.warehouse.importing.readers.filler import without_filler
from voicerank.warehouse.importing.recognising import recognise
from voicerank.warehouse.importing.shapes import folders
from voicerank.warehouse.importing.shapes.draft import SHEET, SOURCE_FILE
from voicerank.warehouse.importing.table import BATCH_ROWS, Table, from_any_frame
from voicerank.warehouse.kinds import KINDS

_FEWEST_LISTENERS = 3
_ATTRIBUTES = [name for name, kind in KINDS.items() if kind.describes]
Result = TypeVar("Result")


class Inputs:
    """Each file is read once for as long as the options that affect its reading stay the same."""

    def __init__(self, data: Sequence[Any]) -> None:
        self._items = [item for given in data for item in (given if isinstance(given, list | tuple) else [given])]
        if not self._items:
            raise VoicerankError("Name a file or a frame to import.")
        self._read: dict[object, list[list[Table]]] = {}

    @property
    def names(self) -> list[str | None]:
        """The paths as they were given, with None for a frame."""
        return [fspath(item) if isinstance(item, str | PathLike) else None for item in self._items]

    def tables(self, options: Options) -> list[list[Table]]:
        """Those of each file."""
        reading = (options.encoding, options.sheet, options.no_header, options.query, options.kind in _ATTRIBUTES)
        if reading not in self._read:
            files = read_files(filter(None, self.names), options)
            for item, name in zip(self._items, self.names, strict=True):
                frames = {} if name is not None else item if isinstance(item, Mapping) else {"data frame": item}
                files += [[without_filler(from_any_frame(frame, title))] for title, frame in frames.items()]
            self._read[reading] = [_queried(tables, options.query) for tables in files] if options.query else files
        return self._read[reading]

    def layouts(self, options: Options, most_files: int | None = None) -> tuple[list[Layout], list[str]]:
        """The layouts of all tables, and the sheets that are passed over."""
        files = self.tables(options)[:most_files]
        layouts = [layout for tables in files for layout in _of_file(tables, options)]
        read = {(layout.table.path, layout.table.name) for layout in layouts}
        passed_over = [table.name for tables in files for table in tables if (table.path, table.name) not in read]
        if "rater" not in options.columns and _is_one_for_each_listener(layouts):
            by_file = options.updated({"map": {"rater": SOURCE_FILE if len(files) > 1 else SHEET}})
            layouts = [layout for tables in files for layout in _of_file(tables, by_file)]
        return _named_by_folders(layouts), passed_over


def _queried(tables: list[Table], query: str) -> list[Table]:
    from voicerank.warehouse.importing.readers.query import queried

    return _where_possible(tables, lambda table: queried(table, query))


def _where_possible(tables: list[Table], read: Callable[[Table], Result]) -> list[Result]:
    """A workbook may have sheets of notes. If no sheet can be read, the fault is that of the largest."""
    results, failures = [], []
    for table in tables:
        try:
            results.append(read(table))
        except VoicerankError as error:
            failures.append((table.sample.height, error))
    if not results:
        raise max(failures, key=lambda failure: failure[0])[1]
    return results


def _of_file(tables: list[Table], options: Options) -> list[Layout]:
    layouts = _where_possible(tables, lambda table: recognise(table, options))
    main = min((layout.kind.name for layout in layouts), key=list(KINDS).index)
    # A sheet of totals can look like a table of systems, so another kind has to be named by its sheet.
    chosen = [x for x in layouts if x.kind.name in (main, labels.key(x.table.sheet or ""))]
    chosen = [x for x in chosen if x.table.sample.height] or chosen
    if sum(layout.kind.name == main for layout in chosen) < 2:
        return chosen
    return [x.with_constant(SHEET, x.table.sheet or "") if x.kind.name == main else x for x in chosen]


def _is_one_for_each_listener(layouts: Sequence[Layout]) -> bool:
    """Whether several tables name no rater, and each goes once through trials that the others have too."""
    if len(layouts) < _FEWEST_LISTENERS or len({(x.kind, *x.columns) for x in layouts}) > 1:
        return False
    first = layouts[0]
    is_anonymous = "rater" in first.kind.by_name and "rater" not in (*first.columns, *first.constants)
    heard = [name for name in ("sentence", "text", "clip", "audio_a", "audio_b") if name in first.columns]
    if not (is_anonymous and heard and first.system_field and all(x.table.path for x in layouts)) or first.is_tally:
        return False
    names = [*heard, *(n for n, held in first.fields.items() if held.type in ("system", "language") or n == "axis")]
    trials = [x.draft.sample.select(pl.col(x.columns[n]).alias(n) for n in names if n in x.columns) for x in layouts]
    once = pl.concat(frame.unique() for frame in trials)
    return 5 * once.height >= 4 * sum(map(len, trials)) and 2 * once.is_duplicated().sum() > once.height


def _named_by_folders(layouts: list[Layout]) -> list[Layout]:
    """What all rows share is known only once all tables have been read."""
    sides = {
        layout: [c for n, c in layout.columns.items() if (layout.origin(n) or "").startswith(folders.ORIGIN)]
        for layout in layouts
    }
    found: set[str] = set()
    for layout, columns in sides.items():
        for batch, _ in layout.table.batches(BATCH_ROWS) if columns else ():
            found.update(pl.concat(layout.draft.rewrite(batch)[columns]).drop_nulls().unique())
    names = folders.without_shared_part(found)

    def named(layout: Layout) -> Layout:
        shortened = pl.col(sides[layout]).replace(names)
        return replace(layout, draft=layout.draft.rewritten(lambda frame: frame.with_columns(shortened)))

    return [named(layout) if sides[layout] else layout for layout in layouts]
