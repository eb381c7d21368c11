"""A table on its way to a row for each answer, with what its tool and its shape have settled so far."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import polars as pl

from voicerank.warehouse.importing.table import BATCH_ROWS, Table, from_frame, is_private, unused_name
from voicerank.warehouse.kinds.fields import HEADER, LINE, Rewrite
from voicerank.warehouse.refusals import Remedy

ANSWER = "answer"
"""In `hints`, it stands for the outcome, grade, score or verdict, whichever the kind turns out to have."""
SOURCE_FILE, SHEET = "source_file", "sheet"
"""Columns that a table gains when something names them."""
ROW = "the place in the file"
"""The origin of a rater whom the file does not name."""
_REASON = "exclusion_reason"
Part = Mapping[str, str | pl.Expr | None]
"""The cells that one lot of stacked rows gains: text, or an expression over the table's columns."""


@dataclass(frozen=True, eq=False)
class Draft:
    table: Table
    sample: pl.DataFrame
    """The first rows, rewritten."""
    headers: Mapping[str, str]
    """What to call each column: its header as written, or where a made one comes from."""
    stated_constants: Collection[str] = ()
    """The fields to which the user gives one value."""
    rewrites: tuple[Rewrite, ...] = ()
    """Each takes and gives text columns with `LINE`."""
    said: tuple[str, ...] = ()
    """The tools and shapes that it was read as."""
    kind: str | None = None
    hints: Mapping[str, str] = field(default_factory=dict)
    """Field to column, unless the user says otherwise. An empty column says that the table lacks the field."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """What holds for every row, unless a column or the user says otherwise."""
    stated: frozenset[str] = frozenset()
    """The hinted fields that a pattern, key or matrix of the user's gave, and that are therefore no guess."""
    templates: tuple[tuple[str, str], ...] = ()
    """The columns that were split, each with its template."""
    not_answers: frozenset[str] = frozenset()
    """The columns that its tool says hold no answers."""
    has_other_rows: bool = False
    """Whether rows that name no system are instructions and the like, rather than mistakes."""
    counts_from_zero: bool = False
    """Whether its tool numbers the points of a scale from 0."""
    may_describe: bool = False
    """Whether the columns that were stacked could also be attributes of the rater or sentence in each row."""
    doubts: tuple[Remedy, ...] = ()
    """If the shape may as well be something else: the options with which the user can settle it."""

    @classmethod
    def of(cls, table: Table, stated_constants: Collection[str]) -> Self:
        return cls(table, table.sample, {c: table.header(c) for c in table.columns}, stated_constants)

    @cached_property
    def columns(self) -> list[str]:
        return [column for column in self.sample.columns if not column.startswith("#")]

    @cached_property
    def _looked_at(self) -> dict[tuple[object, str], bool]:
        return {}

    def holds(self, column: str, test: Callable[[pl.Series], bool]) -> bool:
        """What a test says of a column's first cells. Many shapes ask the same."""
        if (test, column) not in self._looked_at:
            self._looked_at[test, column] = test(self.sample[column])
        return self._looked_at[test, column]

    @cached_property
    def open_columns(self) -> list[str]:
        return [column for column in self.columns if not is_private(column)]

    def header(self, column: str) -> str:
        return self.headers.get(column, column)

    def question(self, column: str) -> str:
        """The fullest text that heads a column."""
        return self.table.questions.get(column) or self.header(column)

    def rewrite(self, batch: pl.DataFrame) -> pl.DataFrame:
        for step in self.rewrites:
            batch = step(batch)
        return batch

    def noting(self, said: str = "", **changes: Any) -> Self:
        """With these changes, of which mappings and sets add to what it has."""
        added = {n: getattr(self, n) | v if isinstance(v, dict | frozenset) else v for n, v in changes.items()}
        return replace(self, said=(*self.said, said) if said else self.said, **added)

    def hinting(self, hints: Mapping[str, str]) -> Self:
        return replace(self, hints=hints)

    def rejecting(self, reasons: Mapping[str, pl.Expr]) -> Self:
        """With each reason given to the rows that meet its condition, if the table has the columns for it."""
        # A header that was typed in one case has lost the marks between its words.
        spelled = {column.replace("_", ""): column for column in self.columns}
        needs = {
            reason: {n: spelled.get(n.replace("_", "")) for n in holds.meta.root_names()}
            for reason, holds in reasons.items()
        }
        known = {reason: holds for reason, holds in reasons.items() if all(needs[reason].values())}
        read = {name: str(column) for reason in known for name, column in needs[reason].items()}
        if not known:
            return self
        earlier = [pl.col(_REASON).replace("", None)] if _REASON in self.columns else []
        reason = pl.coalesce(*earlier, *(pl.when(holds).then(pl.lit(reason)) for reason, holds in known.items()))
        return self.rewritten(
            lambda frame: frame.with_columns(frame.with_columns(**read).select(reason.alias(_REASON)))
        )

    def rewritten(self, step: Rewrite) -> Self:
        return replace(self, sample=step(self.sample), rewrites=(*self.rewrites, step))

    def rewritten_whole(self, step: Rewrite) -> Self:
        """For a step whose columns depend on the rows: it is given all of them at once."""
        frame = step(pl.concat([self.rewrite(batch) for batch, _ in self.table.batches(BATCH_ROWS)], how="diagonal"))
        made = from_frame(frame.select(LINE, pl.exclude("^#.*$")), self.table.name)
        headers = {column: self.headers.get(column, header) for column, header in made.headers.items()}
        table = replace(self.table, batches=made.batches, headers=headers)
        return replace(self, table=table, sample=table.sample, headers=headers, rewrites=())

    def with_fields(self, values: Mapping[str, pl.Expr], origin: str) -> Self:
        """With a new column for each of these fields."""
        names = {name: unused_name(name, self.columns) for name in values}
        made = self.rewritten(lambda frame: frame.with_columns(**{names[n]: value for n, value in values.items()}))
        return made.noting(hints=names, headers=dict.fromkeys(names.values(), origin))

    def stacked(self, parts: Sequence[Part], used: Collection[str]) -> Self:
        """With a row for each part in each row, and without the `used` columns. The parts' columns are hinted."""
        others = [column for column in self.columns if column not in used]
        names = {name: name if name == HEADER else unused_name(name, others) for part in parts for name in part}

        def cells(part: Part, name: str) -> pl.Expr:
            return cell if isinstance(cell := part.get(name), pl.Expr) else pl.lit(cell, pl.String)

        def stack(frame: pl.DataFrame) -> pl.DataFrame:
            kept = [column for column in frame.columns if column not in (*used, *names.values())]
            lots = (frame.lazy().select(*kept, **{names[name]: cells(part, name) for name in names}) for part in parts)
            return pl.concat(lots).collect().sort(LINE, maintain_order=True)

        hints = {name: column for name, column in names.items() if name != HEADER}
        answers = f"{len(parts):,} columns" if len(parts) > 1 else str(parts[0].get(HEADER))
        made = {column: answers if name == ANSWER else "the headers" for name, column in hints.items()}
        return self.rewritten(stack).noting(hints=hints, headers=made)

    def stacked_answers(self, fields: Mapping[str, Part]) -> Self:
        """For columns of answers, each with the fields that its header stands for."""
        parts = [{**part, ANSWER: pl.col(column), HEADER: self.header(column)} for column, part in fields.items()]
        return self.stacked(parts, fields)

    def with_origin(self, column: str) -> Self:
        """With the column `SOURCE_FILE` or `SHEET`, unless it has one of that name."""
        table = self.table
        value = table.sheet if column == SHEET else table.path and table.path.stem
        if column in self.columns or not value:
            return self
        made = self.rewritten(lambda frame: frame.with_columns(pl.lit(value).alias(column)))
        return made.noting(headers={column: "the sheet's name" if column == SHEET else "the file's name"})
