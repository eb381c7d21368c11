"""How a table would be read, for people to check and correct before anything is stored."""

from dataclasses import dataclass, field, replace

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.distinct import plain
from voicerank.warehouse.importing.interpret import Interpreter
from voicerank.warehouse.importing.layout import Layout, NotRecognised, recognise_file
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.table import OVERFLOW, Table, is_private
from voicerank.warehouse.kinds.fields import LINE

_MOST_LABELS = 20


@dataclass(frozen=True, eq=False)
class Preview:
    name: str
    headers: list[str]
    kind: str
    fields: list[str]
    """The fields that a column can be mapped to, the needed ones first."""
    needs: tuple[str, ...]
    columns: dict[str, str] = field(default_factory=dict)
    """Each recognised field with its column."""
    kept: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    labels: dict[str, str | None] = field(default_factory=dict)
    """Each label of the outcome column with its meaning, or None where it needs one."""
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The first rows as they would be stored, or as the file has them if it was not recognised."""
    problems: pl.DataFrame = field(default_factory=pl.DataFrame)
    error: str | None = None


def preview_file(tables: list[Table], options: Options) -> list[Preview]:
    try:
        return [_preview(layout, options) for layout in recognise_file(tables, options)[0]]
    except NotRecognised as error:
        table, needs = max(tables, key=lambda table: table.sample.height), error.form.needs
        shown = table.sample.select(_headers(table))
        fields = list(dict.fromkeys([*needs, *error.kind.by_name]))
        return [
            Preview(
                table.name,
                shown.columns,
                error.kind.name,
                fields,
                needs,
                error.found,
                rows=shown,
                error=str(error),
            )
        ]


def _preview(layout: Layout, options: Options) -> Preview:
    table, kind = layout.table, layout.kind
    fields = [name for name, held in layout.fields.items() if held.type != "kept"]
    preview = Preview(
        table.name,
        list(dict.fromkeys([*_headers(table), *layout.columns.values()])),
        kind.name,
        list(dict.fromkeys([*layout.form.needs, *fields])),
        layout.form.needs,
        {name: column for name, column in layout.columns.items() if name in fields},
        [column for name, column in layout.columns.items() if name not in fields],
        layout.private,
    )
    try:
        read = Interpreter(layout, options).interpret(table.sample)
    except VoicerankError as error:
        return replace(preview, error=str(error))
    rows, problems = plain(read.rows), read.problems.rename({LINE: table.unit})
    return replace(
        preview, labels=_labels(layout, read.text, rows, read.problems), rows=rows.drop(LINE), problems=problems
    )


def _headers(table: Table) -> list[str]:
    return [column for column in table.sample.columns if column not in (LINE, OVERFLOW) and not is_private(column)]


def _labels(layout: Layout, text: pl.DataFrame, rows: pl.DataFrame, problems: pl.DataFrame) -> dict[str, str | None]:
    column = layout.columns.get("outcome")
    if column not in text.columns:
        return {}
    said = text.select(LINE, label=pl.col(column).str.strip_chars()).filter(pl.col("label") != "")
    meant = rows.select(LINE, pl.col("outcome").fill_null(outcomes.BLANK), "system_a", "system_b")
    label = pl.col("label").str.to_lowercase()
    is_name = (label == pl.col("system_a").str.to_lowercase()) | (label == pl.col("system_b").str.to_lowercase())
    known = said.join(meant, LINE, maintain_order="left").filter(~is_name).select("label", "outcome")
    unknown = problems.filter(column_name=column)["value"].unique(maintain_order=True)
    found: dict[str, str | None] = dict.fromkeys(unknown.head(_MOST_LABELS).sort())
    found |= {name: meaning for name, meaning in known.iter_rows() if name not in found}
    return dict(list(found.items())[:_MOST_LABELS])
