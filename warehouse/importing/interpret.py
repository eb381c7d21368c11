"""From a batch of text to typed rows, with the problem of each row that cannot be read."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl

from voicerank.analytics.pairwise.votes import OUTCOMES
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing import cells, outcomes
from voicerank.warehouse.importing.dates import DateReader
from voicerank.warehouse.importing.distinct import by_distinct, compact, plain
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import MOST_CELL_BYTES, MOST_ROWS, Options
from voicerank.warehouse.importing.shapes import patterns
from voicerank.warehouse.importing.table import BATCH_ROWS, OVERFLOW
from voicerank.warehouse.kinds import currencies, scales
from voicerank.warehouse.kinds.fields import HEADER, LINE, Field

PROBLEM = {LINE: pl.Int64, "field": pl.String, "column_name": pl.String, "value": pl.String, "problem": pl.String}
_MAY_BE_BLANK = ("outcome", "grade", "score", "verdict")
"""A blank answer is stored as excluded; any other needed field must be there."""
_NO_COUNT = "expected a whole number of votes"
_WHOLE_NUMBERS = ("count", "characters", "included_characters")


@dataclass(frozen=True, eq=False)
class Interpreted:
    text: pl.DataFrame
    """The rows as the file has them."""
    named: pl.DataFrame
    """All rows as text, by field."""
    answers: pl.Series
    """What the answer of each of those was read as."""
    rows: pl.DataFrame
    """The good rows, by field, with `LINE`. Columns of names are compact."""
    problems: pl.DataFrame

    @cached_property
    def bad_lines(self) -> pl.DataFrame:
        """The first problem of each."""
        return self.problems.unique(LINE, keep="first", maintain_order=True).sort(LINE)


class Interpreter:
    def __init__(self, layout: Layout, options: Options) -> None:
        self._layout, self._rates = layout, _rates(options)
        has_outcomes = layout.kind.name == "votes" and layout.form.answer != "grade"
        self._outcomes = outcomes.OutcomeReader(options.values if has_outcomes else {})
        said = pl.Series([] if has_outcomes else list(options.values), dtype=pl.String)
        self._explained = dict(zip(outcomes.label_keys(said), options.values.values(), strict=False))
        # Beside words of another scale, such as "Very good", the five words of ACR may mean other scores too.
        worded = [raw for raw in said if options.values[raw] != outcomes.BLANK]
        is_acr = layout.constants.get("scale", "1-5").lower() in ("1-5", "mos", "acr")
        self._knows_acr = is_acr and not scales.acr_scores(pl.Series(worded, dtype=pl.String)).has_nulls()
        time = layout.origin(layout.kind.time or "")
        self._dates = DateReader(f'{layout.table.name}, column "{time}"', options.date_order)

    def interpret(self, text: pl.DataFrame) -> Interpreted:
        layout = self._layout
        reshaped = layout.draft.rewrite(text)
        named = self._by_field(reshaped)
        names = [name for name in named.columns if name not in (LINE, HEADER)]
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            named = named.with_columns(pool.map(lambda name: self._checked_for_size(named, name), names))
            read = dict(zip(names, pool.map(lambda name: self._read(named, name), names), strict=True))
        rows = pl.DataFrame([named[LINE], *(column for values, _ in read.values() for column in values)])
        problems = [_overflow(text), *self._misfits(reshaped), *(found for _, found in read.values())]
        for name in layout.kind.forms[0].needs:
            if name in rows.columns and name not in _MAY_BE_BLANK and not (name == "sentence" and "text" in read):
                problems.append(self._problems(named, name, rows[name].is_null(), "it is blank, but needed"))
        count = pl.col("count")
        for name, is_bad, problem in (
            *layout.kind.checks,
            ("count", (count.fill_null(-1) < 0) | (count % 1 != 0), _NO_COUNT),
        ):
            if {name, *is_bad.meta.root_names()} <= set(rows.columns) and name in layout.kind.by_name:
                problems.append(self._problems(named, name, _marked(rows, is_bad), problem))
        found = pl.concat(problems)
        good = rows.filter(~pl.col(LINE).is_in(found[LINE].implode())) if found.height else rows
        answers = rows.get_column(layout.form.answer or LINE, default=rows[LINE])
        return Interpreted(text, named, answers, self._completed(good), found)

    def _by_field(self, reshaped: pl.DataFrame) -> pl.DataFrame:
        layout = self._layout
        named = reshaped.select(
            *{LINE, HEADER}.intersection(reshaped.columns),
            *(pl.col(column).alias(name) for name, column in layout.columns.items()),
            *(pl.lit(value, pl.String).alias(name) for name, value in layout.constants.items()),
        )
        if layout.draft.has_other_rows and layout.system_field:
            named = named.filter(pl.col(layout.system_field).str.strip_chars() != "")
        named = layout.form.rewrite(named) if layout.form.rewrite else named
        if self._rates:
            rate = pl.col("currency").replace_strict(self._rates, default=pl.col("currency_rate"))
            return named.with_columns(currency_rate=rate)
        return named

    def _misfits(self, reshaped: pl.DataFrame) -> Iterator[pl.DataFrame]:
        draft = self._layout.draft
        for column, template in draft.templates:
            if column in reshaped.columns and self._layout.system_field:
                yield reshaped.filter(patterns.misfits(reshaped[column], template)).select(
                    LINE,
                    field=pl.lit(self._layout.system_field),
                    column_name=pl.lit(draft.header(column)),
                    value=column,
                    problem=pl.lit(f"it does not fit the pattern {template}"),
                )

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
        """With the meanings that the user gave, for a kind whose answer is a number or a verdict."""
        if self._explained and field.name == self._layout.form.answer:
            meant = outcomes.label_keys(distinct).replace_strict(self._explained, default=None, return_dtype=pl.String)
            distinct = meant.replace(outcomes.BLANK, "").fill_null(distinct)
        if field.name != "score":
            return distinct
        plain = pl.select(scales.without_wording(pl.lit(distinct))).to_series()
        return scales.acr_scores(plain).fill_null(plain) if self._knows_acr else plain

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
        rows = self._layout.form.finish(rows) if self._layout.form.finish else rows
        for field in self._layout.kind.fields:
            if field.default is not None:
                given = pl.col(field.name) if field.name in rows.columns else pl.lit(None)
                rows = rows.with_columns(given.cast(pl.String).fill_null(field.default).alias(field.name))
        if "text" in rows.columns and "sentence" in self._layout.kind.by_name:
            named = [pl.col(name).cast(pl.String) for name in ("sentence", "text") if name in rows.columns]
            rows = rows.with_columns(sentence=pl.coalesce(named))
        return rows

    def _column(self, name: str) -> str:
        # A currency may stand in the price's own cell or header.
        return self._layout.origin(name) or (self._layout.origin("price") if name == "currency" else None) or name

    def _problems(
        self, named: pl.DataFrame, name: str, bad: pl.Series, problem: str | Callable[[str], str]
    ) -> pl.DataFrame:
        if not bad.any():
            return pl.DataFrame(schema=PROBLEM)
        rows = plain(named.filter(bad))
        values = rows.get_column(name, default=pl.Series([""] * rows.height)).fill_null("").str.strip_chars()
        if not isinstance(problem, str):
            texts = by_distinct(values, lambda distinct: pl.Series([problem(cell) for cell in distinct]))
        is_stacked = HEADER in rows.columns and name in (self._layout.form.answer, "count")
        return rows.select(
            LINE,
            field=pl.lit(name),
            column_name=pl.col(HEADER) if is_stacked else pl.lit(self._column(name)),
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
        for line, _, column, value, problem in batch.bad_lines.head(1).iter_rows():
            raise VoicerankError(f"{table.place(line, column, value)}: {problem.partition('. ')[0]}.")
        frames += map(plain, untallied(batch.rows, sum(map(len, frames)), table.name))
    return pl.concat(frames) if frames else pl.DataFrame()


def _rates(options: Options) -> dict[str, str]:
    given = pl.Series(list(options.currency_rates.values()), dtype=pl.String)
    for (name, text), rate in zip(options.currency_rates.items(), cells.numbers(given), strict=True):
        if not (rate and rate > 0):
            raise VoicerankError(f'The rate of {name} is the dollars that one of it buys, such as 0.012, not "{text}".')
    codes = pl.select(currencies.code(pl.lit(pl.Series(list(options.currency_rates), dtype=pl.String)))).to_series()
    return dict(zip(codes, given, strict=True))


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
        LINE, field=pl.lit(""), column_name=pl.lit("(beyond the header)"), value=OVERFLOW, problem=pl.lit(problem)
    )
