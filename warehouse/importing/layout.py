"""What a table is: its kind, which column holds each field, and which columns are simply kept."""

import re
from dataclasses import dataclass, replace

import polars as pl

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.assigning import Assigner, fields_of
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.table import OVERFLOW, Table, is_private, unused_name
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import LINE, Field, Form, Kind, Source

_BOOKKEEPING = ("row_id", "import_id", "last_import_id", "source_reason", "reason", "rowid")
_SIGNS_OF_ANSWERS = ("system_a", "system_b", "outcome", "score")


class NotRecognised(VoicerankError):
    """The table's columns are not enough for any kind. It comes closest to this kind and form."""

    kind: Kind
    form: Form
    found: dict[str, str]


@dataclass(frozen=True, eq=False)
class Layout:
    table: Table
    kind: Kind
    form: Form
    source: Source | None
    columns: dict[str, str]
    """Each field, standard or added, with its column in the table."""
    constants: dict[str, str]
    fields: dict[str, Field]
    """Every field that the rows may have, with the added ones."""
    private: list[str]
    """Columns that are not stored."""


def recognise_file(tables: list[Table], options: Options) -> tuple[list[Layout], list[str]]:
    """The layouts of a file's tables, and the sheets that are passed over."""
    layouts, failures = [], []
    for table in tables:
        try:
            layouts.append(recognise(table, options))
        except VoicerankError as error:
            failures.append((table.sample.height, error))
    if not layouts:
        raise max(failures, key=lambda failure: failure[0])[1]
    main = min((layout.kind.name for layout in layouts), key=list(KINDS).index)
    # A sheet of totals can look like a table of systems, so another kind has to be named by its sheet.
    chosen = [x for x in layouts if x.kind.name in (main, labels.key(x.table.sheet or ""))]
    if sum(layout.kind.name == main for layout in chosen) > 1:
        with_sheet = [replace(options, constants={"sheet": x.table.sheet or "", **options.constants}) for x in chosen]
        chosen = [
            recognise(x.table, named) if x.kind.name == main else x for x, named in zip(chosen, with_sheet, strict=True)
        ]
    return chosen, [table.name for table in tables if all(table is not layout.table for layout in chosen)]


def recognise(table: Table, options: Options, wide: tuple[Kind, Source] | None = None) -> Layout:
    headers = set(table.sample.columns)
    kinds = [KINDS[options.kind]] if options.kind else list(KINDS.values())
    source = next((source for kind in kinds for source in kind.sources if source.matches(headers)), None)
    kinds = [kind for kind in kinds if source is None or source in kind.sources]
    if wide:
        kinds, source = [wide[0]], wide[1]
    sample = source.rewrite(table.sample) if source and source.rewrite else table.sample
    sample = sample.drop(LINE, OVERFLOW, strict=False)
    mapped = {field: column for field, column in (source.mapping if source else {}).items() if column in headers}
    mapped = {
        f: column for f, column in mapped.items() if column not in map(labels.snake_case, options.columns.values())
    }
    for field, column in options.columns.items():
        if column and labels.snake_case(column) not in sample.columns:
            raise unknown(f"column of {table.name}", column, sample.columns)
        mapped[labels.snake_case(field)] = labels.snake_case(column)
    constants = {labels.snake_case(field): value for field, value in options.constants.items()}
    assigner = Assigner(sample, mapped)
    attempts = [(kind, form, assigner.assign(kind, form)) for kind in kinds for form in kind.forms]
    # A form's helpers claim plain headers such as "system", which are no sign of answers.
    has_answers = any(sign in found for _, form, found in attempts if not form.helpers for sign in _SIGNS_OF_ANSWERS)
    fitting = [
        (kind, form, found)
        for kind, form, found in attempts
        if all(name in found or name in constants for name in form.needs)
        and (options.kind or not kind.describes or _describes(kind, form, found, sample, has_answers))
    ]
    rival = fitting[0][0] if fitting else None
    if source is None and (rival is None or rival.describes):
        for kind, _, found in attempts:
            if sheet := _as_wide_sheet(table, kind, found, constants, rival, is_asked=options.kind is not None):
                return recognise(table, options, (kind, sheet))
    for kind, form, found in fitting:
        implied = {name: value for name, value in (source.constants if source else {}).items() if name not in found}
        return _complete(table, kind, form, source, sample, found, mapped, implied | constants)
    raise _not_recognised(table, sample, [a for a in attempts if options.kind or not a[0].describes], constants)


def _not_recognised(
    table: Table, sample: pl.DataFrame, attempts: list[tuple[Kind, Form, dict[str, str]]], constants: dict[str, str]
) -> NotRecognised:
    def closeness(kind: Kind, form: Form, found: dict[str, str]) -> tuple[int, bool, int]:
        """Any kind may have a time, a rater or a text, so those are no sign of one. With no sign, it is votes."""
        signs = {name for name in form.needs if name in found} - {kind.time, "rater", "sentence", "text", "clip"}
        return len(signs), not form.helpers, -len(set(form.needs) - set(found)) if signs else 0

    kind, form, found = max(attempts, key=lambda attempt: closeness(*attempt))
    missing = [name for name in form.needs if name not in found and name not in constants]
    error = NotRecognised(
        f"{table.name} has no column for {' and '.join(missing)}, which a table of {kind.name} needs. "
        f"Its columns are: {', '.join(sample.columns[:40])}. Say which is which, as in "
        f"--map {missing[0]}=COLUMN, or name another kind of data with --kind."
    )
    error.kind, error.form, error.found = kind, form, found
    return error


def _as_wide_sheet(
    table: Table, kind: Kind, found: dict[str, str], constants: dict[str, str], rival: Kind | None, is_asked: bool
) -> Source | None:
    """`rival` is the table of attributes that the columns would also fit. Between the two, nothing is guessed."""
    if kind.wide is None:
        return None
    unclaimed = [c for c in table.sample.columns if c not in (LINE, OVERFLOW, *found.values()) and not is_private(c)]
    sheet = kind.wide(table.sample.select(unclaimed), table.headers, {*found, *constants})
    if sheet is None or is_asked or "scale" in constants:
        return sheet.source if sheet else None
    if rival and rival.name == labels.key(table.sheet or table.name.partition(".")[0]):
        return None
    if rival and not sheet.is_named_plainly:
        question = f"Add --kind {rival.name} if those columns describe the {rival.name} instead."
    elif not (question := sheet.doubt or ""):
        return sheet.source
    raise VoicerankError(f"{table.name} may be {sheet.source.name}. If so, add --kind {kind.name}. {question}")


def _describes(kind: Kind, form: Form, found: dict[str, str], sample: pl.DataFrame, has_answers: bool) -> bool:
    """Votes under unknown headers also have a rater column; a table of raters names each rater once."""
    if has_answers or form.needs[0] not in found:
        return False
    keys = sample.select(found[name] for name in (form.needs[0], "test") if name in found)
    named_once = not keys.filter(pl.first().str.strip_chars() != "").is_duplicated().any()
    return named_once or "price" in found


def _complete(
    table: Table,
    kind: Kind,
    form: Form,
    source: Source | None,
    sample: pl.DataFrame,
    found: dict[str, str],
    mapped: dict[str, str],
    constants: dict[str, str],
) -> Layout:
    fields, columns = fields_of(kind, form) | kind.by_name, dict(found)
    reserved = {*_BOOKKEEPING, *fields, "simulated"}
    reserved |= {f"{name}_{suffix}" for name in fields for suffix in ("code", "given") if fields[name].dictionary}

    def add(name: str, column: str | None, is_axis: bool = False) -> str:
        name = unused_name(name, reserved | set(fields))
        fields[name] = Field(name, "outcome" if is_axis else "kept", "")
        if column:
            columns[name] = column
        return name

    for name, column in mapped.items():
        if name.startswith("axis_") and column and "outcome" in fields:
            add(name.removeprefix("axis_"), column, is_axis=True)
        elif name not in fields_of(kind, form):
            raise unknown(f"field of {kind.name}", name, fields_of(kind, form))
    rest = [column for column in sample.columns if column not in columns.values()]
    _refuse_twins(table, form, {name: c for name, c in found.items() if name not in mapped}, rest, sample)
    private = [column for column in rest if is_private(column)]
    for column in rest:
        if column not in private:
            is_axis = "outcome" in fields and outcomes.is_axis(column, labels.tidy(sample[column]).drop_nulls())
            add(column.removeprefix("axis_") if is_axis else column, column, is_axis)
    if "scale" in constants and "scale" not in kind.by_name:
        raise VoicerankError(f"--scale applies to ratings, and {table.name} holds {kind.name}. Import it without.")
    if both := [name for name in constants if name in columns]:
        raise VoicerankError(
            f'--set {both[0]} would hide the column "{columns[both[0]]}" of {table.name}. Leave it out.'
        )
    constants = {name if name in fields else add(name, None): value for name, value in constants.items()}
    return Layout(table, kind, form, source, columns, constants, fields, private)


def _refuse_twins(table: Table, form: Form, found: dict[str, str], rest: list[str], sample: pl.DataFrame) -> None:
    for name in form.needs:
        twin = f"{found.get(name)}_2"
        if twin in rest and not sample[twin].equals(sample[found[name]]) and not re.search(r"\d$", found[name]):
            raise VoicerankError(
                f'{table.name} has two columns called "{found[name]}". Choose one with '
                f"--map {name}={found[name]} or --map {name}={twin}."
            )
