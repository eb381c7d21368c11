"""How a table would be read, for people to check and correct before anything is stored."""

from dataclasses import dataclass, field, replace

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing import census, outcomes, plausibility
from voicerank.warehouse.importing.advice.bad_rows import MOST_LABELS, refusal_of
from voicerank.warehouse.importing.advice.trying import advised, advising
from voicerank.warehouse.importing.census import Census
from voicerank.warehouse.importing.distinct import plain
from voicerank.warehouse.importing.inputs import Inputs
from voicerank.warehouse.importing.interpret import Interpreted, Interpreter
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.recognising import NotRecognised
from voicerank.warehouse.importing.shapes.draft import SHEET, SOURCE_FILE, Draft
from voicerank.warehouse.importing.table import BATCH_ROWS, SAMPLE_ROWS
from voicerank.warehouse.kinds.fields import LINE, certain
from voicerank.warehouse.kinds.scales import OUTSIDE
from voicerank.warehouse.refusals import Refusal, Remedy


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
    answer: str | None = None
    """The field that holds the answers."""
    labels: dict[str, str | None] = field(default_factory=dict)
    """Each answer in words or codes with its meaning, or None where it needs one."""
    currencies: list[str] = field(default_factory=list)
    """Those of its prices, other than dollars."""
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The first rows as they would be stored, or as the file has them if it was not recognised."""
    problems: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The first rows that cannot be read."""
    bad_rows: int = 0
    description: tuple[str, ...] = ()
    """The systems and the origin of the main fields, over all the tables."""
    error: str | None = None
    """What stops the import, apart from bad rows."""
    remedies: tuple[Remedy, ...] = ()
    """Options that get past the error or the bad rows."""


def previews(inputs: Inputs, options: Options) -> list[Preview]:
    """Every row is read, so that an answer far down a file or on another sheet shows too."""
    with advising(inputs, options):
        try:
            layouts = inputs.layouts(options)[0]
        except NotRecognised as refusal:
            return [_stopped(_unrecognised(refusal), refusal, inputs, options)]
    censuses, shown, stop = [Census(layout) for layout in layouts], [], None
    for each in censuses:
        preview, failure = _read(each, options)
        shown.append(preview)
        stop = stop or (failure and (len(shown) - 1, failure))
    try:
        plausibility.check(censuses if stop is None else [])
    except Refusal as refusal:
        stop = (0, refusal)
    if stop:
        shown[stop[0]] = _stopped(shown[stop[0]], stop[1], inputs, options)
    return [replace(preview, description=tuple(census.description(censuses))) for preview in shown]


def _stopped(preview: Preview, error: VoicerankError, inputs: Inputs, options: Options) -> Preview:
    if not isinstance(error, Refusal):
        return replace(preview, error=str(error))
    remedies = advised(error, inputs, options).remedies
    return replace(preview, error=None if preview.bad_rows else error.cause, remedies=tuple(remedies))


def _unrecognised(refusal: NotRecognised) -> Preview:
    draft, closest = refusal.draft, refusal.closest
    fields = list(dict.fromkeys([*closest.form.needs, *closest.kind.by_name]))
    rows = draft.sample.select(draft.open_columns)
    return Preview(
        draft.table.name, _headers(draft), closest.kind.name, fields, closest.form.needs, closest.found, rows=rows
    )


def _read(counted: Census, options: Options) -> tuple[Preview, VoicerankError | None]:
    layout = counted.layout
    table, interpreter = layout.table, Interpreter(layout, options)
    fields = [name for name, held in layout.fields.items() if held.type != "kept"]
    preview = Preview(
        table.name,
        _headers(layout.draft),
        layout.kind.name,
        list(dict.fromkeys([*layout.form.needs, *fields])),
        layout.form.needs,
        {name: column for name, column in layout.columns.items() if name in fields},
        [column for name, column in layout.columns.items() if name not in fields],
        layout.private,
        layout.form.answer,
    )
    refusal = None
    try:
        for text, _ in table.batches(BATCH_ROWS):
            counted.add((batch := interpreter.interpret(text)).rows)
            if batch.problems.height and not options.skip_invalid:
                refusal = refusal or refusal_of(layout, batch)
            preview = _with_batch(preview, layout, batch)
    except VoicerankError as error:
        return replace(preview, bad_rows=0), error
    if not counted.rows + preview.bad_rows:
        return preview, VoicerankError(f"{table.name} has a header but no rows.")
    return preview, refusal


def _with_batch(preview: Preview, layout: Layout, batch: Interpreted) -> Preview:
    problems = batch.bad_lines.drop("field").rename({LINE: layout.table.unit})
    labels = preview.labels | {label: to for label, to in _labels(layout, batch).items() if label not in preview.labels}
    priced = plain(batch.named).get_column("currency", default=pl.Series(dtype=pl.String)).drop_nulls()
    return replace(
        preview,
        rows=preview.rows if preview.rows.height else plain(batch.rows.head(SAMPLE_ROWS)).drop(LINE),
        problems=pl.concat([preview.problems, problems], how="diagonal").head(SAMPLE_ROWS),
        bad_rows=preview.bad_rows + problems.height,
        labels=dict(sorted(labels.items(), key=lambda label: label[1] is not None)[:MOST_LABELS]),
        currencies=sorted({*preview.currencies, *priced} - {"USD"}),
    )


def _headers(draft: Draft) -> list[str]:
    origins = [SOURCE_FILE] * bool(draft.table.path) + [SHEET] * bool(draft.table.sheet)
    return list(dict.fromkeys([*draft.open_columns, *origins]))


def _labels(layout: Layout, batch: Interpreted) -> dict[str, str | None]:
    """Not the systems' own names or plain scores, which need no explaining."""
    answer = layout.form.answer
    if answer is None or answer not in batch.named.columns:
        return {}
    answers = [name for name, held in layout.fields.items() if name == answer or held.type == "outcome"]
    unread = batch.problems.filter(pl.col("field").is_in(answers), pl.col("value") != "", pl.col("problem") != OUTSIDE)
    found: dict[str, str | None] = dict.fromkeys(unread["value"].unique(maintain_order=True).head(MOST_LABELS))
    sides = [name for name in ("system_a", "system_b") if name in batch.named.columns]
    pairs = plain(batch.named.select(*sides, label=answer, meant=batch.answers).unique(maintain_order=True))
    pairs = pairs.with_columns(pl.col("label").str.strip_chars())
    label = pl.col("label").str.to_lowercase()
    is_plain = [
        label == "",
        label.str.starts_with(certain("")),
        *(label == pl.col(s).str.to_lowercase() for s in sides),
    ]
    if batch.answers.dtype.is_float():
        is_plain.append(
            (label.str.replace(",", ".").cast(pl.Float64, strict=False) == pl.col("meant")).fill_null(False)
        )
    worded = pairs.filter(~pl.any_horizontal(is_plain))["label", "meant"].unique(maintain_order=True)
    for text, meant in worded.head(MOST_LABELS).rows():
        found.setdefault(text, outcomes.BLANK if meant is None else f"{meant:g}" if isinstance(meant, float) else meant)
    return found
