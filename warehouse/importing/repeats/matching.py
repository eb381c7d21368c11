"""Which of the staged rows the warehouse holds already. Each match goes into the table `matched`.

A row is known by its vote id. Failing that, the file is set against each earlier import as a whole, and only where
the two are the same answers do their equal rows match.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.analytics.overlap import FEWEST_ROWS, Answers, Overlap, Relation
from voicerank.sql import identifier
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.repeats import vote_ids
from voicerank.warehouse.importing.shapes.draft import ROW
from voicerank.warehouse.kinds.fields import ANSWERS, UNPOOLED
from voicerank.warehouse.refusals import Blank, Refusal, Remedy

ROW_NUMBERS = re.compile(r"column_\d+|unnamed_\d+|index|row|row_number|no|key(_\d)?")
_NEVER_COMPARED = re.compile(rf"{ROW_NUMBERS.pattern}|sheet|language_tag|export\w*")
"""Columns that change from one export of the same votes to the next."""
_ALWAYS_COMPARED = ("test", "segment_start", *UNPOOLED)
_PRECISIONS = ("microsecond", "second", "minute", "day")
"""A spreadsheet that saves a file again may drop the seconds, so times are compared as far as both files give them."""
_UNMATCHED_NEW = "row_id not in (select staged_id from matched)"
_UNMATCHED_OLD = "row_id not in (select stored_id from matched)"


def may_repeat(connection: DuckDBPyConnection, layout: Layout) -> bool:
    """Whether any row could be one that is stored, or one that the same table has under the same id."""
    [(has_rows,)] = connection.execute(f"select exists (from store.{layout.kind.name})").fetchall()
    return has_rows or "vote_id" in (*layout.columns, *layout.constants)


@dataclass(frozen=True)
class _Earlier:
    """Earlier imports that are compared with the staged rows in the same way."""

    imports: tuple[int, ...]
    compared: dict[str, str]
    """Each field in which a repeat is equal, with its SQL."""
    gained: list[str]
    """The columns that only the staged rows have. A stored row may have gained one since, and then it must agree."""
    eligible: str
    stated: list[str]
    """The columns to which either import gave one value."""
    is_same_file: bool
    has_same_columns: bool
    has_times: bool


@dataclass(frozen=True)
class _Alike:
    """An earlier import that is not plainly another session."""

    earlier: _Earlier
    import_id: int
    overlap: Overlap
    row_ids: pl.Series
    """Of the staged rows that it was set against."""


@dataclass(frozen=True)
class Repeats:
    connection: DuckDBPyConnection
    layout: Layout
    options: Options
    filled: frozenset[str]
    """The stored fields in which the staged rows hold a value."""
    digest: str
    unfinished: Collection[int] = ()
    """The imports of the same command."""
    other_sheets: Collection[int] = ()
    """Those of them that come from the same workbook."""

    def match(self) -> None:
        if "vote_id" in self.filled:
            vote_ids.match(self.connection, self.layout, self.filled)
        if self.layout.table.continues:
            return
        others = []
        for earlier in self._earlier():
            if self.layout.kind.describes or earlier.is_same_file:
                self._match_equal(earlier, earlier.imports)
                self._refuse_reinterpretation(earlier)
            else:
                others.append(earlier)
        settled: set[int] = set()
        # What one import leaves over may be the whole of another.
        while alike := sorted(self._alike(others, settled), key=lambda found: -found.overlap.equal):
            if not (same := [found for found in alike if self._is_same(found)]):
                raise self._unclear(alike[0].import_id, alike[0].overlap)
            for found in same:
                rows = found.row_ids[found.overlap.repeated]
                self._match_equal(found.earlier, [found.import_id], f"row_id between {rows[0]} and {rows[-1]}")
                settled.add(found.import_id)

    @property
    def _table(self) -> str:
        return f"store.{self.layout.kind.name}"

    def _column(self, name: str) -> str:
        field = self.layout.fields.get(name)
        return identifier(field.column if field else name)

    def _earlier(self) -> Iterator[_Earlier]:
        time = self.layout.kind.time if self.layout.kind.time in self.filled else None
        own_precision, first, last = self._times("staged", "0", time)[0]
        times = self._times(self._table, "last_import_id", time)
        groups: dict[tuple[tuple[str, ...], tuple[str, ...], bool, int], list[int]] = {}
        for number, fields, set_fields, is_same_file in self.connection.execute(
            """select import_id, fields, set_fields, digest = ? and digest != '' as same_file
            from store.imports where kind = ? and undone_at is null order by same_file desc, len(fields) desc, 1""",
            [self.digest, self.layout.kind.name],
        ).fetchall():
            # An import whose rows all came again is spoken for by the later one.
            precision, start, end = times.get(number, (0, None, None))
            is_apart = first and last and start and end and (start.date() > last.date() or end.date() < first.date())
            if is_same_file or (number in times and not is_apart):
                key = (tuple(fields), tuple(set_fields), is_same_file, max(precision, own_precision))
                groups.setdefault(key, []).append(number)
        for (fields, set_fields, is_same_file, precision), imports in groups.items():
            yield self._comparison(tuple(imports), set(fields), set(set_fields), is_same_file, _PRECISIONS[precision])

    def _times(
        self, rows: str, group: str, time: str | None
    ) -> dict[int, tuple[int, datetime | None, datetime | None]]:
        """For each group of rows: the place in `_PRECISIONS` of its times, and the first and last of them."""
        moment = time or "null::timestamp"
        coarse = (f"coalesce(bool_and({moment} = date_trunc('{p}', {moment})), false)::int" for p in _PRECISIONS[1:])
        found = f"select {group}::int, {' + '.join(coarse)}, min({moment}), max({moment}) from {rows} group by 1"
        return {0: (0, None, None)} | {row[0]: row[1:] for row in self.connection.execute(found).fetchall()}

    def _comparison(
        self, imports: tuple[int, ...], fields: set[str], set_fields: set[str], is_same_file: bool, precision: str
    ) -> _Earlier:
        """Rows are compared in the columns that both imports have, so that one may add a column."""
        layout, kind = self.layout, self.layout.kind
        own = {n for n in self.filled if not _NEVER_COMPARED.fullmatch(n) and layout.origin(n) != ROW}
        names, either = own & fields, self.filled | fields
        has_times = kind.time in names and precision != "day"
        if has_times and "rater" in names:
            names &= set(kind.by_name)
        stated = (set_fields | set(layout.constants)) & either - {"sheet"}
        names |= (stated & self.filled & fields if is_same_file else stated) | set(_ALWAYS_COMPARED) & either
        compared = {name: self._column(name) for name in sorted(either if kind.describes else names)}
        if kind.time and kind.time in compared:
            compared[kind.time] = f"date_trunc('{precision}', {kind.time})"
        return _Earlier(
            imports,
            compared,
            [self._column(name) for name in sorted(own - fields)],
            # Two rows that both have a vote id were told apart by it.
            "vote_id is null" if "vote_id" in self.filled and "vote_id" in fields else "true",
            [self._column(name) for name in sorted(stated)],
            is_same_file,
            fields - {"sheet"} == self.filled - {"sheet"},
            has_times,
        )

    def _alike(self, groups: Sequence[_Earlier], settled: set[int]) -> Iterator[_Alike]:
        """Each import is set against the rows that are not matched yet."""
        for earlier in groups:
            if not (imports := [number for number in earlier.imports if number not in settled]):
                continue
            hashes, rows = self._hashes(earlier), f"{earlier.eligible} and {_UNMATCHED_NEW}"
            staged = self.connection.sql(f"select row_id, {hashes} from staged where {rows} order by row_id").pl()
            if staged.is_empty():
                continue
            held = self.connection.sql(f"""
                select "#import", {hashes} from {self._table}
                join (select row_id, import_id as "#import", position as "#position" from store.import_rows)
                    using (row_id)
                where "#import" in {tuple(imports)} and {earlier.eligible} and {_UNMATCHED_OLD}
                    and ("#import" = last_import_id or last_import_id not in {(0, *self.other_sheets)})
                order by "#import", "#position" """).pl()
            new, time = _answers(staged), self.layout.kind.time
            numbers, starts, sizes = np.unique(held["#import"].to_numpy(), return_index=True, return_counts=True)
            for number, start, size in zip(numbers.tolist(), starts, sizes, strict=True):
                overlap = Overlap(
                    _answers(held.slice(start, size)),
                    new,
                    has_raters="rater" in earlier.compared,
                    has_times=earlier.has_times,
                    has_dates=time in earlier.compared,
                    has_same_columns=earlier.has_same_columns,
                    is_tally=self.layout.is_tally,
                )
                # Tabs often share a design, so only a long likeness between them is worth a question.
                is_slight = number in self.other_sheets and overlap.equal < FEWEST_ROWS
                if overlap.relation is not Relation.SEPARATE and not is_slight:
                    yield _Alike(earlier, number, overlap, staged["row_id"])

    def _hashes(self, earlier: _Earlier) -> str:
        types = {name: field.type for name, field in self.layout.fields.items()}
        answers = [name for name in earlier.compared if name in ANSWERS or types.get(name) == "outcome"]
        occasion = (
            ["rater", self.layout.kind.time] if earlier.has_times or "rater" not in earlier.compared else ["rater"]
        )
        parts = {
            "trial": [name for name in earlier.compared if name not in answers],
            "answer": answers,
            "systems": [name for name in earlier.compared if types.get(name) == "system"],
            "occasion": [name for name in earlier.compared if name in occasion],
        }
        return ", ".join(
            f'{hash_of([earlier.compared[name] for name in names])} as "#{part}"' for part, names in parts.items()
        )

    def _is_same(self, found: _Alike) -> bool:
        return self.options.merge or (
            found.overlap.relation is Relation.SAME and found.import_id not in self.other_sheets
        )

    def _match_equal(self, earlier: _Earlier, imports: Sequence[int], among: str = "true") -> None:
        """Two equal rows in a file are two rows, so the nth of them matches the nth that is stored."""
        keys = {f'"#{place}"': sql for place, sql in enumerate(earlier.compared.values())}
        selected = ", ".join(["row_id", *(f"{sql} as {key}" for key, sql in keys.items()), *earlier.gained])
        numbered = f'select {selected}, row_number() over (partition by {", ".join(keys)} order by row_id) as "#nth"'
        held = f"row_id in (select row_id from store.import_rows where import_id in {tuple(imports)})"
        self.connection.execute(f"""
            insert into matched
            with new as ({numbered} from staged where {among} and {earlier.eligible} and {_UNMATCHED_NEW}),
            old as ({numbered} from {self._table} where {held} and {earlier.eligible} and {_UNMATCHED_OLD})
            select new.row_id, old.row_id
            from new join old on new."#nth" = old."#nth" and {_equal(list(keys), earlier.gained)}""")

    def _unclear(self, number: int, overlap: Overlap) -> Refusal:
        table, new, old = self.layout.table, len(overlap.new), len(overlap.old)
        [(source,)] = self.connection.execute(
            "select source from store.imports where import_id = ?", [number]
        ).fetchall()
        earlier = source if number in self.unfinished else f"import {number} ({source})"
        merge = Remedy(
            "the equal rows are the same answers", {"merge": True}, f"{old + new - overlap.equal:,} rows from the two."
        )
        one_sheet = Remedy("only one sheet is meant", {"sheet": Blank("NAME")})
        return Refusal(
            f"{overlap.equal:,} of the {new:,} rows of {table.name} equal rows of {earlier}, which has {old:,}. "
            "It may be another copy of those answers, corrected or sorted, or another session.",
            *self._either(number, old, new),
            *([merge] if self.layout.table.sheet or overlap.equal < min(old, new) or old != new else []),
            *([one_sheet] if number in self.other_sheets else []),
        )

    def _either(self, number: int, old: int, new: int) -> list[Remedy]:
        replaced = {"replace": [*self.options.replace, number]}
        replace = Remedy(f"it corrects import {number}", replaced, f"its {new:,} rows in place of those {old:,}.")
        keep = Remedy("it is another session", {"keep_duplicates": True}, f"{old + new:,} rows from the two.")
        return [keep] if number in self.unfinished else [replace, keep]

    def _refuse_reinterpretation(self, earlier: _Earlier) -> None:
        """The same file under other options would count each vote twice, in two ways."""
        if self.layout.kind.describes or not self._count(f"staged where {_UNMATCHED_NEW}"):
            return
        imports, number = earlier.imports, max(earlier.imports)
        held = f"""{self._table} as old
            where row_id in (select row_id from store.import_rows where import_id in {imports})"""
        alike = f"from (select distinct {', '.join(earlier.stated or ['true'])} from staged) as new"
        alike += f" where {_equal(earlier.stated)}" if earlier.stated else ""
        skipped_rows = self._count(f"store.imports where import_id in {imports} and rejected > 0")
        if self._count(f"{held} and exists ({alike}) {f'and {_UNMATCHED_OLD}' if skipped_rows else ''}"):
            name = self.layout.table.name
            raise Refusal(
                f"{name} is a copy of another of these files."
                if number in self.unfinished
                else f"{name} was imported before, and read in another way, as import {number}.",
                *self._either(number, self._count(held), self._count("staged")),
            )

    def _count(self, rows: str) -> int:
        return int(self.connection.execute(f"select count(*) from {rows}").fetchall()[0][0])


def hash_of(columns: Sequence[str]) -> str:
    return f"hash({', '.join(columns or ['0'])})"


def _answers(hashes: pl.DataFrame) -> Answers:
    return Answers(*(hashes[f"#{part}"].to_numpy() for part in ("trial", "answer", "systems", "occasion")))


def _equal(columns: Sequence[str], where_both_known: Sequence[str] = ()) -> str:
    tests = [f"new.{column} is not distinct from old.{column}" for column in columns]
    return " and ".join(tests + [f"coalesce(new.{column} = old.{column}, true)" for column in where_both_known])
