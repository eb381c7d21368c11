"""From a batch of text to typed rows, with the problem of each row that cannot be read."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import polars as pl

from voicerank.analytics.votes import OUTCOMES
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing import cells, outcomes
from voicerank.warehouse.importing.dates import DateReader
from voicerank.warehouse.importing.distinct import by_distinct, compact, plain
from voicerank.warehouse.importing.filler import without_filler
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import MOST_CELL_BYTES, MOST_ROWS, Options
from voicerank.warehouse.importing.table import BATCH_ROWS, OVERFLOW
from voicerank.warehouse.kinds.fields import LINE, Field

PROBLEM = {LINE: pl.Int64, "column_name": pl.String, "value": pl.String, "problem": pl.String}
_MAY_BE_BLANK = ("outcome", "score", "verdict")
"""A blank answer is stored as excluded; any other needed field must be there."""
_NO_COUNT = "expected a whole number of votes"
_WHOLE_NUMBERS = ("count", "characters", "included_characters")


@dataclass(frozen=True, eq=False)
class Interpreted:
    text: pl.DataFrame
    """The rows as the file has them."""
    rows: pl.DataFrame
    """The good rows, by field, with `LINE`. Columns of names are compact."""
    problems: pl.DataFrame
    """The first problem of each bad line."""


class Interpreter:
    def __init__(self, layout: Layout, options: Options) -> None:
        self._layout = layout
        has_outcomes = any(field.type == "outcome" for field in layout.fields.values())
        self._outcomes = outcomes.OutcomeReader(options.values if has_outcomes else {})
        self._explained = {} if has_outcomes else {labels.key(raw): v for raw, v in options.values.items()}
        time = layout.columns.get(layout.kind.time or "")
        self._dates = DateReader(f'{layout.table.name}, column "{time}"', options.date_order)

    def interpret(self, batch: pl.DataFrame) -> Interpreted:
        layout = self._layout
        text = without_filler(batch, layout)
        named = self._by_field(text)
        names = [name for name in named.columns if name != LINE]
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            named = named.with_columns(pool.map(lambda name: self._checked_for_size(named, name), names))
            read = dict(zip(names, pool.map(lambda name: self._read(named, name), names), strict=True))
        rows = pl.DataFrame([named[LINE], *(column for values, _ in read.values() for column in values)])
        problems = [_overflow(text), *(found for _, found in read.values())]
        for name in layout.kind.forms[0].needs:
            if name in rows.columns and name not in _MAY_BE_BLANK and not (name == "sentence" and "text" in read):
                problems.append(self._problems(named, name, rows[name].is_null(), "it is blank, but needed"))
        checks = [
            *layout.kind.checks,
            ("count", (pl.col("count") < 0) | (pl.col("count") % 1 != 0), _NO_COUNT),
        ]
        for name, is_bad, problem in checks:
            if {name, *is_bad.meta.root_names()} <= set(rows.columns):
                problems.append(self._problems(named, name, _marked(rows, is_bad), problem))
        found = pl.concat(problems).unique(LINE, keep="first", maintain_order=True).sort(LINE)
        good = rows.filter(~pl.col(LINE).is_in(found[LINE].implode())) if found.height else rows
        return Interpreted(text, self._completed(good), found)

    def _by_field(self, text: pl.DataFrame) -> pl.DataFrame:
        layout = self._layout
        rewritten = layout.source.rewrite(text) if layout.source and layout.source.rewrite else text
        named = rewritten.select(
            LINE,
            *(pl.col(column).alias(name) for name, column in layout.columns.items()),
            *(pl.lit(value, pl.String).alias(name) for name, value in layout.constants.items()),
        )
        return layout.form.rewrite(named) if layout.form.rewrite else named

    def _checked_for_size(self, named: pl.DataFrame, name: str) -> pl.Series:
        given = named[name]
        if (given.str.len_bytes() > MOST_CELL_BYTES).any():
            line = named.filter(given.str.len_bytes() > MOST_CELL_BYTES)[LINE][0]
            raise VoicerankError(
                f"{self._layout.table.name}, {self._layout.table.unit} {line}: the cell in column "
                f'"{self._column(name)}" is beyond the limit of {MOST_CELL_BYTES:,} bytes.'
            )
        return compact(given)

    def _read(self, named: pl.DataFrame, name: str) -> tuple[list[pl.Series], pl.DataFrame]:
        field, given = self._layout.fields[name], named[name]
        if field.type == "outcome":
            meaning = self._outcomes.read(given, named["system_a"], named["system_b"])
            contested = (meaning == outcomes.BY_NAME).fill_null(False)
            found = pl.concat(
                self._problems(named, name, bad, partial(outcomes.problem_with, contested=flag))
                for bad, flag in ((meaning.is_null(), False), (contested, True))
            )
            return [by_distinct(meaning, lambda found: found.cast(pl.Enum(OUTCOMES), strict=False)).alias(name)], found
        columns = [self._values(field, given)]
        if field.type == "language" and "language_tag" not in named.columns:
            tags = by_distinct(given, lambda distinct: cells.languages(_stated(distinct), 1), stays_compact=True)
            columns.append(tags.alias("language_tag"))
        found = pl.DataFrame(schema=PROBLEM)
        if field.type in ("number", "flag", "time", "choice") and columns[0].null_count() > given.null_count():
            bad = columns[0].is_null() & by_distinct(given, partial(self._answered, field)).is_not_null()
            found = self._problems(named, name, bad, lambda cell: cells.expected(field, cell))
        return columns, found

    def _values(self, field: Field, given: pl.Series) -> pl.Series:
        # Where values hardly repeat, finding the distinct ones takes longer than these two do.
        if given.dtype == pl.String and field.type == "time":
            return self._convert(field, given).alias(given.name)
        if given.dtype == pl.String and field.type == "id" and labels.are_plainly_tidy(given):
            return given
        return by_distinct(given, partial(self._convert, field), stays_compact=True)

    def _answered(self, field: Field, distinct: pl.Series) -> pl.Series:
        return _stated(self._as_explained(field, distinct))

    def _as_explained(self, field: Field, distinct: pl.Series) -> pl.Series:
        """With --value applied, for a kind whose answer is a score or a verdict."""
        if not (self._explained and field.name in _MAY_BE_BLANK):
            return distinct
        meant = labels.keys(distinct).replace_strict(self._explained, default=None, return_dtype=pl.String)
        return meant.replace(outcomes.BLANK, "").fill_null(distinct)

    def _convert(self, field: Field, distinct: pl.Series) -> pl.Series:
        distinct = self._as_explained(field, distinct)
        match field.type:
            case "number":
                return cells.numbers(_stated(distinct), whole=field.name in _WHOLE_NUMBERS)
            case "flag":
                return cells.flags(_stated(distinct))
            case "time":
                return self._dates.read(distinct)
            case "language":
                return cells.languages(_stated(distinct), 0)
        return cells.choices(field, labels.tidy(distinct)) if field.choices else labels.tidy(distinct)

    def _completed(self, rows: pl.DataFrame) -> pl.DataFrame:
        """With defaults filled in, and the text standing in for a missing sentence id."""
        for field in self._layout.kind.fields:
            if field.default is not None:
                given = pl.col(field.name) if field.name in rows.columns else pl.lit(None)
                rows = rows.with_columns(given.cast(pl.String).fill_null(field.default).alias(field.name))
        if "text" in rows.columns and "sentence" in self._layout.kind.by_name:
            named = [pl.col(name).cast(pl.String) for name in ("sentence", "text") if name in rows.columns]
            rows = rows.with_columns(sentence=pl.coalesce(named))
        return rows

    def _column(self, name: str) -> str:
        return self._layout.columns.get(name, name)

    def _problems(
        self, named: pl.DataFrame, name: str, bad: pl.Series, problem: str | Callable[[str], str]
    ) -> pl.DataFrame:
        if not bad.any():
            return pl.DataFrame(schema=PROBLEM)
        rows = plain(named.filter(bad))
        values = rows.get_column(name, default=pl.Series([""] * rows.height)).fill_null("").str.strip_chars()
        if not isinstance(problem, str):
            texts = by_distinct(values, lambda distinct: pl.Series([problem(cell) for cell in distinct]))
        column, given = pl.lit(self._column(name)), self._layout.table.sample.columns
        if name in self._layout.columns and self._column(name) not in given:
            # A wide sheet's scores were stacked, and the field that came with them holds each one's header.
            stacked = [f for f in ("measure", "axis", "system") if f in rows.columns and self._column(f) not in given]
            column = pl.col(stacked[0]) if stacked else column
        return rows.select(
            LINE,
            column_name=column,
            value=values,
            problem=pl.lit(problem) if isinstance(problem, str) else texts,
        )


def untallied(rows: pl.DataFrame, rows_before: int, name: str) -> Iterator[pl.DataFrame]:
    """A row with a count stands for that many votes."""
    counts = rows["count"].fill_null(0) if "count" in rows.columns and "outcome" in rows.columns else None
    total = rows.height if counts is None else counts.sum()
    if rows_before + total > MOST_ROWS:
        raise VoicerankError(f"{name} holds more than the limit of {MOST_ROWS:,} rows or tallied votes.")
    if counts is None:
        yield rows
        return
    ends = counts.cast(pl.Int64).cum_sum()
    for start in range(0, int(total), BATCH_ROWS):
        votes = pl.int_range(start, min(start + BATCH_ROWS, int(total)), eager=True)
        yield rows[ends.search_sorted(votes, side="right")]


def read_whole(layout: Layout, options: Options) -> pl.DataFrame:
    """Every row of a table that is used without being stored. A row that cannot be read is an error."""
    table, interpreter, frames = layout.table, Interpreter(layout, options), list[pl.DataFrame]()
    for text, _ in table.batches(BATCH_ROWS):
        batch = interpreter.interpret(text)
        for line, column, value, problem in batch.problems.head(1).iter_rows():
            raise VoicerankError(f"{table.place(line, column, value)}: {problem.partition('. ')[0]}.")
        frames += map(plain, untallied(batch.rows, sum(map(len, frames)), table.name))
    return pl.concat(frames) if frames else pl.DataFrame()


def _marked(rows: pl.DataFrame, is_bad: pl.Expr) -> pl.Series:
    return plain(rows.select(*dict.fromkeys(is_bad.meta.root_names()))).select(is_bad).to_series()


def _stated(distinct: pl.Series) -> pl.Series:
    """Tidy, with the usual ways of writing "not available" as null."""
    tidy = labels.tidy(distinct)
    return tidy.set(tidy.str.to_lowercase().is_in(labels.NOT_STATED).fill_null(False), None)


def _overflow(text: pl.DataFrame) -> pl.DataFrame:
    if OVERFLOW not in text.columns:
        return pl.DataFrame(schema=PROBLEM)
    problem = "the row has more cells than the header. Put quotation marks around a cell that holds the separator"
    return text.filter(pl.col(OVERFLOW).is_not_null()).select(
        LINE, column_name=pl.lit("(beyond the header)"), value=OVERFLOW, problem=pl.lit(problem)
    )
