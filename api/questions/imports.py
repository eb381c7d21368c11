"""Bringing data in, and taking it back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import polars as pl

from voicerank.answer import Answer
from voicerank.errors import VoicerankError
from voicerank.questions.base import StudyBase
from voicerank.warehouse import aliases, undoing
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.warehouse.importing.layout import Layout
    from voicerank.warehouse.importing.load import Progress
    from voicerank.warehouse.importing.options import Options
    from voicerank.warehouse.importing.preview import Preview
    from voicerank.warehouse.importing.table import Table

Data = Any
"""A path, folder or glob; a polars, pandas or Arrow frame; or a mapping from names to frames."""


class ImportOptions(TypedDict, total=False):
    kind: str | None
    map: Mapping[str, str]
    """Field to column, as --map."""
    value: Mapping[Any, str]
    """Label to meaning, as --value."""
    set: Mapping[str, object]
    """Field to a value for every row, as --set."""
    scale: str | None
    encoding: str | None
    date_order: str | None
    sheet: str | None
    skip_invalid: bool
    keep_duplicates: bool


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ImportSummary(Answer):
    """A row for each table. read = added + already_there + excluded + rejected."""

    read: int
    added: int
    already_there: int
    excluded: int
    rejected: int


class ImportQuestions(StudyBase):
    def load(self, *data: Data, progress: Progress | None = None, **options: Unpack[ImportOptions]) -> ImportSummary:
        """Import files or frames, all or nothing. The options are those of `voicerank import`."""
        from voicerank.warehouse.importing.load import load

        self._require_owner()
        settings = _settings(options)
        layouts, passed_over = _layouts(data, settings)
        with self._workspace.writing() as connection:
            table = pl.DataFrame([asdict(load(connection, layout, settings, progress)) for layout in layouts])
        totals = table.select(pl.col("read", "added", "already_there", "excluded", "rejected").sum()).row(0, named=True)
        said = [f"{totals[name]:,} {name.replace('_', ' ')}" for name in ("added", "already_there", "excluded")]
        said += [f"{totals['rejected']:,} rejected"] if totals["rejected"] else []
        kinds = {layout.kind.noun for layout in layouts}
        return ImportSummary(
            table=table,
            headline=f"Read {counted(totals['read'], kinds.pop() if len(kinds) == 1 else 'row')}: {', '.join(said)}.",
            notes=_notes(layouts, passed_over, totals),
            **totals,
        )

    def preview(self, *data: Data, **options: Unpack[ImportOptions]) -> list[Preview]:
        """How `load` would read the first rows of each table. Nothing is stored."""
        from voicerank.warehouse.importing.preview import preview_file

        self._require_owner()
        settings = _settings(options)
        return [preview for tables in _tables(data, settings) for preview in preview_file(tables, settings)]

    def imports(self) -> Answer:
        """Every import, the undone ones too."""
        self._require_owner()
        table = self._snapshot().query("from imports order by import_id").rename({"import_id": "id"})
        return Answer(table=table, headline="" if table.height else "Nothing has been imported yet.")

    def rejects(self, import_id: int) -> Answer:
        """The rows of an import that `skip_invalid` passed over."""
        if import_id not in self.imports().table["id"]:
            raise VoicerankError(f"There is no import {import_id}. List them with: voicerank imports")
        found = "select * exclude (import_id) from rejects where import_id = ? order by line"
        return Answer(table=self._snapshot().query(found, [import_id]))

    def undo(self, import_id: int) -> int:
        """Take an import back. Returns the number of rows removed: those that no other import holds."""
        self._require_owner()
        with self._workspace.writing() as connection:
            return undoing.undo(connection, int(import_id))

    def alias(self, name: str, system: str) -> None:
        """Count everything under `name` for `system`, until `unalias`."""
        self._require_owner()
        with self._workspace.writing() as connection:
            aliases.add_alias(connection, name, system)

    def unalias(self, name: str) -> None:
        """Count a merged name by itself again."""
        self._require_owner()
        with self._workspace.writing() as connection:
            aliases.remove_alias(connection, name)

    def aliases(self) -> Answer:
        """Each merged name, with the system that it counts for."""
        merged = list(self._snapshot().merged.items())
        return Answer(table=pl.DataFrame(merged, schema={"alias": pl.String, "system": pl.String}, orient="row"))


def _settings(options: ImportOptions) -> Options:
    from voicerank.warehouse.importing.options import Options

    given: dict[str, Any] = dict(options)
    texts = {
        name: {str(key): str(value) for key, value in (given.pop(option, None) or {}).items()}
        for name, option in (("columns", "map"), ("values", "value"), ("constants", "set"))
    }
    if scale := given.pop("scale", None):
        texts["constants"]["scale"] = scale
    return Options(**texts, **given)  # type: ignore[arg-type]


def _tables(data: Sequence[Data], options: Options) -> list[list[Table]]:
    from voicerank.warehouse.importing.files import read_files
    from voicerank.warehouse.importing.table import from_any_frame

    items = [item for given in data for item in (given if isinstance(given, list | tuple) else [given])]
    if not items:
        raise VoicerankError("Name a file or a frame to import.")
    tables = read_files([str(item) for item in items if isinstance(item, str | PathLike)], options)
    for item in items:
        if not isinstance(item, str | PathLike):
            frames = item if isinstance(item, Mapping) else {"data frame": item}
            tables += [[from_any_frame(frame, name)] for name, frame in frames.items()]
    return tables


def _layouts(data: Sequence[Data], options: Options) -> tuple[list[Layout], list[str]]:
    from voicerank.warehouse.importing.layout import recognise_file

    files = [recognise_file(tables, options) for tables in _tables(data, options)]
    return [layout for layouts, _ in files for layout in layouts], [name for _, names in files for name in names]


def _notes(layouts: Sequence[Layout], passed_over: Sequence[str], totals: Mapping[str, int]) -> tuple[str, ...]:
    private = dict.fromkeys(column for layout in layouts for column in layout.private)
    notes: dict[str, object] = {f"Read as {layout.source.name}.": True for layout in layouts if layout.source}
    notes |= {
        f"IP addresses and user agents are not stored: {listed(private)}.": private,
        f"Sheets passed over: {listed(passed_over)}. Import one with --sheet.": passed_over,
        "Excluded rows are stored with their reason, but do not count.": totals["excluded"],
        "Rejected rows are kept for review: voicerank imports --rejects ID": totals["rejected"],
    }
    return tuple(note for note, applies in notes.items() if applies)
