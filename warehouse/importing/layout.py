"""What a table is: its kind, which column holds each field, and which columns are simply kept."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import polars as pl

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.assigning import fields_of
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.shapes.draft import SHEET, SOURCE_FILE, Draft
from voicerank.warehouse.importing.table import Table, is_private, unused_name
from voicerank.warehouse.kinds.fields import Field, Form, Kind
from voicerank.warehouse.refusals import Blank, Refusal, Remedy

_BOOKKEEPING = ("row_id", "import_id", "last_import_id", "source_reason", "reason", "rowid")
_ONLY_FOR = {"scale": "ratings", "positive": "graded comparisons"}


@dataclass(frozen=True, eq=False)
class Layout:
    draft: Draft
    kind: Kind
    form: Form
    columns: dict[str, str]
    """Each field, standard or added, with its column in the draft."""
    constants: dict[str, str]
    fields: dict[str, Field]
    """Every field that the rows may have, with the added ones."""
    private: list[str]
    """Columns that are not stored."""
    stated: frozenset[str]
    """The fields that the user gave, as against those that were guessed."""

    @property
    def table(self) -> Table:
        return self.draft.table

    @property
    def is_tally(self) -> bool:
        return self.kind.name == "votes" and not {"count", "wins"}.isdisjoint([*self.columns, *self.constants])

    @property
    def system_field(self) -> str | None:
        """The first field that takes systems from a column."""
        return next((name for name in self.columns if self.fields[name].type == "system"), None)

    @property
    def heard(self) -> str | None:
        """The field that says best what was played."""
        return next((name for name in ("sentence", "text", "clip", "audio_a") if name in self.columns), None)

    def origin(self, name: str) -> str | None:
        """Where a field comes from, for people: a header as written, or a few words."""
        return self.draft.header(self.columns[name]) if name in self.columns else None

    def with_constant(self, name: str, value: str) -> "Layout":
        """With an added field that has this value in every row, unless it has the field."""
        if name in self.fields:
            return self
        return replace(
            self, constants=self.constants | {name: value}, fields=self.fields | {name: Field(name, "kept", "")}
        )


def lay_out(draft: Draft, kind: Kind, form: Form, found: Mapping[str, str], options: Options) -> Layout:
    """The layout of a table in which the form's needs have been found."""
    known, name_of_table = fields_of(kind, form), draft.table.name
    fields, columns = known | kind.by_name, dict(found)
    reserved = {*_BOOKKEEPING, *fields, "simulated"}
    reserved |= {f"{name}_{suffix}" for name in fields for suffix in ("code", "given") if fields[name].dictionary}

    def add(name: str, column: str | None, is_axis: bool = False) -> str:
        name = unused_name(name, reserved | set(fields))
        fields[name] = Field(name, "outcome" if is_axis else "kept", "")
        if column:
            columns[name] = column
        return name

    for name, column in options.columns.items():
        if name.startswith("axis_") and column and "outcome" in fields:
            add(name.removeprefix("axis_"), labels.snake_case(column), is_axis=True)
        elif name not in known and (column or name != "listener"):
            raise unknown(f"field of {kind.name}", name, known)
    rest = [column for column in draft.columns if column not in (*columns.values(), SOURCE_FILE, SHEET)]
    rest += [
        column for column in (SOURCE_FILE, SHEET) if column in draft.table.columns and column not in found.values()
    ]
    _refuse_twins(draft, form, {name: c for name, c in found.items() if name not in options.columns}, rest)
    private = [column for column in rest if is_private(column)]
    for column in rest:
        if column not in private:
            is_axis = "outcome" in fields and outcomes.is_axis(column, labels.tidy(draft.sample[column]).drop_nulls())
            add(column.removeprefix("axis_") if is_axis else column, column, is_axis)
    for name, what in _ONLY_FOR.items():
        if name in options.constants and name not in known:
            raise VoicerankError(f'The option "{name}" applies to {what}, and {name_of_table} holds other data.')
    if options.currency_rates and "price" not in columns:
        raise VoicerankError(f"A currency's rate applies to prices, and {name_of_table} holds none.")
    if both := [name for name in options.constants if name in columns]:
        raise VoicerankError(
            f'One value for "{both[0]}" would hide the column "{draft.header(columns[both[0]])}" of {name_of_table}. '
            "Leave the value out."
        )
    constants = {name: value for name, value in draft.constants.items() if name in known and name not in columns}
    constants |= {name if name in fields else add(name, None): value for name, value in options.constants.items()}
    if "positive" in known and "positive" not in (*columns, *constants):
        raise Refusal(
            f"{name_of_table} holds graded comparisons, and tools differ in the side that a positive grade favours.",
            *(Remedy(f"a positive grade favours {side.upper()}", {"positive": side}) for side in "ab"),
        )
    stated = frozenset([*options.columns, *options.constants, *draft.stated])
    return Layout(draft, kind, form, columns, constants, fields, private, stated)


def source_reason(names: Collection[str], layout: Layout) -> pl.Expr:
    """Over typed rows: why its source says that a row does not count, "" if it counts, and null if it does not say."""
    causes = {
        "exclusion_reason": pl.col("exclusion_reason").cast(pl.String),
        "flagged": pl.when("flagged").then(pl.lit("flagged by its source")),
        "counts": pl.when(~pl.col("counts")).then(pl.lit("its source says that it does not count")),
    }
    stated = [cause for name, cause in causes.items() if name in names and name in layout.kind.by_name]
    return pl.coalesce(*stated, pl.lit("")) if stated else pl.lit(None, pl.String)


def _refuse_twins(draft: Draft, form: Form, found: Mapping[str, str], rest: list[str]) -> None:
    for name in form.needs:
        twin = f"{found.get(name)}_2"
        is_twin = twin in rest and labels.snake_case(draft.header(twin)) == found[name]
        if is_twin and not draft.sample[twin].equals(draft.sample[found[name]]):
            raise Refusal(
                f'{draft.table.name} has two columns called "{draft.header(twin)}".',
                Remedy("only the first is meant", {"map": {name: found[name]}}),
                Remedy("only the second is meant", {"map": {name: twin}}),
                Remedy("each is a question of a form", {"key": Blank("FILE")}),
            )
