"""Which of the staged rows the warehouse holds already. Each match goes into the table `matched`.

A row is known by its vote id; failing that by its content, if it names a time or a rater; failing that by
its place in a file that starts like an earlier one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import identifier
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.kinds.fields import UNPOOLED

SHORTEST_PREFIX = 20
_ALWAYS_COMPARED = ("test", "segment_start", *UNPOOLED)
_NEVER_COMPARED = re.compile(r"^(column_\d+|unnamed_\d+|index|row|row_number|no|language_tag|export\w*)$")
"""Columns that change from one export of the same votes to the next."""
_UNMATCHED_NEW = "row_id not in (select staged_id from matched)"
_UNMATCHED_OLD = "row_id not in (select stored_id from matched)"


def may_repeat(connection: DuckDBPyConnection, layout: Layout) -> bool:
    """Whether any row could be one that is stored, or one that the same table has under the same id."""
    [(has_rows,)] = connection.execute(f"select exists (from store.{layout.kind.name})").fetchall()
    return has_rows or "vote_id" in (*layout.columns, *layout.constants)


@dataclass(frozen=True)
class Repeats:
    connection: DuckDBPyConnection
    layout: Layout
    filled: frozenset[str]
    """The stored fields in which the staged rows hold a value."""

    def match(self) -> None:
        if "vote_id" in self.filled:
            self._drop_repeated_ids()
            self._match_ids()
        self._match_content()

    def _drop_repeated_ids(self) -> None:
        """Of staged rows with one vote id, keep the last."""
        self.connection.execute("""
            create or replace temp table repeated as
            select test, vote_id, max(row_id) as last from staged
            where vote_id is not null group by test, vote_id having count(*) > 1""")
        earlier = """
            select staged.row_id as staged_id, last as stored_id from staged
            join repeated on repeated.vote_id = staged.vote_id and repeated.test is not distinct from staged.test
            where staged.row_id != last"""
        self._refuse_reused_ids(f"({earlier})", "staged")
        self.connection.execute(f"delete from staged where row_id in (select staged_id from ({earlier}))")

    def _match_ids(self) -> None:
        self.connection.execute(f"""
            insert into matched
            select new.row_id, old.row_id from staged as new join {self._table} as old
                on new.vote_id = old.vote_id and new.test is not distinct from old.test""")
        self._refuse_reused_ids("matched", self._table)

    def _match_content(self) -> None:
        earlier = self.connection.execute(
            """select list(import_id), fields, set_fields, digest = ? and digest != '' as same_file
            from store.imports where kind = ? and undone_at is null and rows_read > 0
            group by fields, set_fields, same_file order by same_file desc, len(fields) desc, min(import_id)""",
            [self.layout.table.digest, self.layout.kind.name],
        ).fetchall()
        kind = self.layout.kind
        for imports, fields, set_fields, same_file in earlier:
            marks = [name for name in (kind.time, "rater") if name in self.filled and name in fields]
            timed = kind.time in marks and self._any(f"from staged where {kind.time}::time != time '00:00'")
            same_fields = set(fields) == self.filled
            compared = self._compared(set(fields), set(set_fields), same_file, timed and "rater" in marks)
            marked = " or ".join(f"{self._column(name)} is not null" for name in marks if name) or "false"
            # Two rows that both have a vote id were told apart by it.
            no_id = "vote_id is null" if "vote_id" in self.filled and "vote_id" in fields else "true"
            # A stored row may have gained a column since its import, and then that must not differ either.
            gained = [
                self._column(name) for name in sorted(self.filled - set(fields)) if not _NEVER_COMPARED.match(name)
            ]
            if kind.describes or same_file:
                self._match_equal(imports, compared, gained, no_id)
            else:
                if marks:
                    # With other columns and no exact time, a few equal rows are chance rather than a repeat.
                    partly = same_fields or timed
                    self._match_equal(imports, compared, gained, f"({marked}) and {no_id}", partly)
                self._match_prefix(imports, compared, gained, f"not ({marked}) and {no_id}", same_fields)
            if same_file:
                self._refuse_reinterpretation(imports, set(fields), set(set_fields))

    @property
    def _table(self) -> str:
        return f"store.{self.layout.kind.name}"

    def _column(self, name: str) -> str:
        field = self.layout.fields.get(name)
        return identifier(field.column if field else name)

    def _compared(self, fields: set[str], set_fields: set[str], same_file: bool, timed_and_named: bool) -> list[str]:
        """The columns in which a repeat is equal: those that both imports have, so that one may add a column."""
        kind = self.layout.kind
        if kind.describes:
            return [self._column(name) for name in sorted(self.filled | fields)]
        names = {name for name in self.filled & fields if not _NEVER_COMPARED.match(name)}
        if timed_and_named:
            names &= set(kind.by_name)
        stated = (set_fields | set(self.layout.constants)) & (self.filled | fields)
        names |= stated & self.filled & fields if same_file else stated
        names |= set(_ALWAYS_COMPARED) & (self.filled | fields)
        return [self._column(name) for name in sorted(names)]

    def _match_equal(
        self, imports: list[int], compared: list[str], gained: list[str], eligible: str, partly: bool = True
    ) -> None:
        """Two equal rows in a file are two rows, so the nth of them matches the nth that is stored.

        Unless `partly`, matches count only if they cover an earlier import, or this one, whole.
        """
        columns = ", ".join(compared)
        numbered = f'select *, row_number() over (partition by {columns} order by row_id) as "#nth"'
        whole = """qualify count(*) over () = (select count(*) from new)
            or count(*) over (partition by holder) = (select count(*) from old where last_import_id = holder)"""
        self.connection.execute(f"""
            insert into matched
            with new as ({numbered} from staged where {eligible} and {_UNMATCHED_NEW}),
            old as (
                {numbered} from {self._table}
                where last_import_id in {tuple(imports)} and {eligible} and {_UNMATCHED_OLD}
            ),
            alike as (
                select new.row_id as staged_id, old.row_id as stored_id, old.last_import_id as holder from new
                join old on new."#nth" = old."#nth" and {_equal(compared, gained)}
            )
            select staged_id, stored_id from alike {"" if partly else whole}""")

    def _match_prefix(
        self, imports: list[int], compared: list[str], gained: list[str], anonymous: str, same_fields: bool
    ) -> None:
        if not self._any(f"from staged where {anonymous} and {_UNMATCHED_NEW}"):
            return
        columns = ", ".join(dict.fromkeys([*compared, *gained]))
        self.connection.execute(f"""
            insert into matched
            with new as (
                select row_id, {columns}, row_number() over (order by row_id) as "#place"
                from staged where {anonymous} and {_UNMATCHED_NEW}
            ),
            old as (
                select row_id, {columns}, "#import",
                    row_number() over (partition by "#import" order by "#position") as "#place",
                    count(*) over (partition by "#import") as "#rows"
                from {self._table}
                join (select row_id, import_id as "#import", position as "#position" from store.import_rows)
                    using (row_id)
                where "#import" in {tuple(imports)} and {anonymous} and {_UNMATCHED_OLD}
            ),
            alike as materialized (
                select new.row_id as staged_id, old.row_id as stored_id, "#import", "#rows"
                from new join old on new."#place" = old."#place" and {_equal(compared, gained)}
            ),
            longest as (
                select "#import" from alike, (select count(*) as total from new)
                group by "#import", "#rows", total
                having count(*) = least("#rows", total)
                    and (("#rows" = total and {same_fields}) or count(*) >= {SHORTEST_PREFIX})
                order by count(*) desc, "#import" limit 1
            )
            select staged_id, stored_id from alike where "#import" in (from longest)""")

    def _refuse_reused_ids(self, pairs: str, old: str) -> None:
        kind = self.layout.kind
        names = [name for name in kind.by_name if name in self.filled and name not in (kind.time, "language_tag")]
        # A repeated click may be timed differently, and is still the same answer.
        differs = " or ".join(f"new.{c} != old.{c}" for c in map(self._column, set(names) - {"seconds_taken"}))
        clash = self.connection.execute(f"""
            select new.vote_id, new."#line", {'old."#line"' if old == "staged" else "old.import_id"}
            from {pairs} join staged as new on new.row_id = staged_id join {old} as old on old.row_id = stored_id
            where {differs} order by 2 limit 1""").fetchall()
        for vote_id, line, other in clash:
            table = self.layout.table
            where = f"on {table.unit} {other}" if old == "staged" else f"in import {other}"
            raise VoicerankError(
                f'{table.name}, {table.unit} {line}: the vote id "{vote_id}" names a different vote {where}. '
                "If the ids belong to another test, add --set test=NAME. If the column "
                f'"{self.layout.columns.get("vote_id")}" is not the vote\'s own id, add --map vote_id=. '
                "Nothing was imported."
            )

    def _refuse_reinterpretation(self, imports: list[int], fields: set[str], set_fields: set[str]) -> None:
        """The same file under another --map or --value would count each vote twice, in two ways."""
        if self.layout.kind.describes or not self._any(f"from staged where {_UNMATCHED_NEW}"):
            return
        stated = sorted((set_fields | set(self.layout.constants)) & (self.filled | fields))
        columns = [self._column(name) for name in stated] or ["true"]
        held = f"""from {self._table} as old
            where row_id in (select row_id from store.import_rows where import_id in {tuple(imports)})"""
        alike = f"from (select distinct {', '.join(columns)} from staged) as new"
        alike += f" where {_equal(columns)}" if stated else ""
        skipped_rows = self._any(f"from store.imports where import_id in {tuple(imports)} and rejected > 0")
        if self._any(f"{held} and exists ({alike}) {f'and {_UNMATCHED_OLD}' if skipped_rows else ''}"):
            raise VoicerankError(
                f"{self.layout.table.name} was imported before with other options, as import {max(imports)}. "
                f"Run `voicerank undo {max(imports)}` first, or add --keep-duplicates to count it twice."
            )

    def _any(self, rows: str) -> bool:
        return bool(self.connection.execute(f"select exists ({rows})").fetchall()[0][0])


def _equal(columns: Sequence[str], where_both_known: Sequence[str] = ()) -> str:
    tests = [f"new.{column} is not distinct from old.{column}" for column in columns]
    return " and ".join(tests + [f"coalesce(new.{column} = old.{column}, true)" for column in where_both_known])
