"""Bringing data in, and taking it back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.questions.answer import Answer
from voicerank.questions.context import Context
from voicerank.warehouse import undoing
from voicerank.warehouse.aliases import add_alias, remove_alias
from voicerank.warehouse.queries.overview import all_imports, rejects_of
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.warehouse.importing.advice.preview import Preview
    from voicerank.warehouse.importing.census import Census
    from voicerank.warehouse.importing.load import Progress

Data = Any
"""A path, folder or glob; a polars, pandas or Arrow frame; or a mapping from names to frames."""


class ImportOptions(TypedDict, total=False):
    kind: str | None
    map: Mapping[str, str]
    """Field to column."""
    value: Mapping[Any, str]
    """Label to meaning."""
    set: Mapping[str, object]
    """Field to a value for every row."""
    pattern: Mapping[str, str]
    """Column to a template such as "{system}_{sentence}.wav"."""
    key: Any
    """A path or a frame, with a row for each column of answers."""
    matrix: str | None
    no_header: bool
    query: str | None
    positive: str | None
    currency_rate: Mapping[str, float | str]
    scale: str | None
    encoding: str | None
    date_order: str | None
    sheet: str | None
    skip_invalid: bool
    replace: int | Sequence[int]
    merge: bool
    keep_duplicates: bool


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ImportSummary(Answer):
    """A row for each table. read = added + already_there + excluded + rejected."""

    read: int
    added: int
    already_there: int
    excluded: int
    rejected: int


def load(
    context: Context, *data: Data, progress: Progress | None = None, **options: Unpack[ImportOptions]
) -> ImportSummary:
    """Import files or frames, all or nothing. The options are those of `voicerank import`."""
    from voicerank.warehouse.importing.advice.trying import advising
    from voicerank.warehouse.importing.inputs import Inputs
    from voicerank.warehouse.importing.load import load_all
    from voicerank.warehouse.importing.options import Options

    context.require_owner()
    inputs, settings = Inputs(data), Options.of(options)
    with advising(inputs, settings):
        layouts, passed_over = inputs.layouts(settings)
        with context.workspace.writing() as connection:
            imported, censuses = load_all(connection, layouts, settings, progress)
    table = pl.DataFrame([asdict(each) for each in imported])
    totals = table.select(pl.col("read", "added", "already_there", "excluded", "rejected").sum()).row(0, named=True)
    said = [f"{totals[name]:,} {name.replace('_', ' ')}" for name in ("added", "already_there", "excluded")]
    said += [f"{totals['rejected']:,} rejected"] if totals["rejected"] else []
    kinds = {layout.kind.noun for layout in layouts}
    replaced = f"Took back import {listed(map(str, settings.replace))} and read " if settings.replace else "Read "
    read = counted(totals["read"], kinds.pop() if len(kinds) == 1 else "row")
    return ImportSummary(
        table=table,
        headline=f"{replaced}{read}: {', '.join(said)}.",
        notes=_notes(censuses, passed_over, totals),
        **totals,
    )


def preview(context: Context, *data: Data, **options: Unpack[ImportOptions]) -> list[Preview]:
    """How `load` would read each table. Nothing is stored."""
    from voicerank.warehouse.importing.advice.preview import previews
    from voicerank.warehouse.importing.inputs import Inputs
    from voicerank.warehouse.importing.options import Options

    context.require_owner()
    return previews(Inputs(data), Options.of(options))


def imports(context: Context) -> Answer:
    """Every import, the undone ones too."""
    context.require_owner()
    table = all_imports(context.snapshot())
    return Answer(table=table, headline="" if table.height else "Nothing has been imported yet.")


def rejects(context: Context, import_id: int) -> Answer:
    """The rows of an import that `skip_invalid` passed over."""
    if import_id not in imports(context).table["id"]:
        raise VoicerankError(f"There is no import {import_id}. List them with: voicerank imports")
    return Answer(table=rejects_of(context.snapshot(), import_id))


def undo(context: Context, import_id: int) -> int:
    """Take an import back. Returns the number of rows removed: those that no other import holds."""
    context.require_owner()
    with context.workspace.writing() as connection:
        return undoing.undo(connection, int(import_id))


def alias(context: Context, name: str, system: str) -> None:
    """Count everything under `name` for `system`, until `unalias`."""
    context.require_owner()
    with context.workspace.writing() as connection:
        add_alias(connection, name, system)


def unalias(context: Context, name: str) -> None:
    """Count a merged name by itself again."""
    context.require_owner()
    with context.workspace.writing() as connection:
        remove_alias(connection, name)


def aliases(context: Context) -> Answer:
    """Each merged name, with the system that it counts for."""
    merged = list(context.snapshot().merged.items())
    return Answer(table=pl.DataFrame(merged, schema={"alias": pl.String, "system": pl.String}, orient="row"))


def _notes(censuses: Sequence[Census], passed_over: Sequence[str], totals: Mapping[str, int]) -> tuple[str, ...]:
    from voicerank.warehouse.importing.census import description

    layouts = [census.layout for census in censuses]
    private = dict.fromkeys(column for layout in layouts for column in layout.private)
    readings = [f"Read as {'; '.join(layout.draft.said)}." for layout in layouts if layout.draft.said]
    answers = [layout for layout in layouts if "rater" in layout.kind.by_name and not layout.kind.describes]
    notes: dict[str, object] = dict.fromkeys([*description(censuses), *readings], True)
    notes |= {
        "No column was taken for the rater, so the intervals cannot allow for raters.": any(
            "rater" not in (*layout.columns, *layout.constants) and not layout.is_tally for layout in answers
        ),
        f"IP addresses and user agents are not stored: {listed(private)}.": private,
        f"Sheets passed over: {listed(passed_over)}. To import one, name its sheet.": passed_over,
        "Excluded rows are stored with their reason, but do not count.": totals["excluded"],
        "Rejected rows are kept with the import, for review.": totals["rejected"],
    }
    return tuple(note for note, applies in notes.items() if applies)
