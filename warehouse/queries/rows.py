"""The rows of one kind that a slice selects, as frames, as coded arrays and as SQL that people can run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from voicerank.analytics.inference.uncertainty import UNITS
from voicerank.analytics.pairwise.votes import Votes, votes_from_frame
from voicerank.errors import NoData, VoicerankError
from voicerank.sql import identifier, literal
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.kinds.votes import SELF_MATCH
from voicerank.warehouse.queries.slices import MISSING, Slice
from voicerank.warehouse.storage.snapshot import Snapshot

MOST_PARTS = 5_000


@dataclass(frozen=True)
class Rows:
    snapshot: Snapshot
    kind: str
    slice: Slice
    """Its fields and values are spelled as they are stored: make rows with `selecting.select_rows`."""

    @property
    def fields(self) -> list[str]:
        """The fields in which the study holds values."""
        return self.snapshot.catalog.filled(self.kind)

    @property
    def sql(self) -> str:
        """A query that selects these rows from the public view."""
        conditions = self._selected.conditions(identifier, KINDS[self.kind].time)
        return f"select *\nfrom {self.kind}" + ("\nwhere " + "\n  and ".join(conditions) if conditions else "")

    @property
    def is_empty(self) -> bool:
        return self.query("from rows limit 1", []).is_empty()

    def query(self, sql: str, uses: Iterable[str], *, counted: bool = True) -> pl.DataFrame:
        """Run `sql` on a relation `rows` with the columns in `uses`: fields, or columns such as `rater_code`."""
        names = list(dict.fromkeys(uses))
        selected = ", ".join(f"{self._column(name)} as {identifier(name)}" for name in names) or "1"
        return self.snapshot.query(f"with rows as (select {selected} {self._source(names, counted)}) {sql}")

    def select(self, *names: str) -> pl.DataFrame:
        """These columns, in the order in which the rows were stored."""
        return self.fetch({name: self._column(name) for name in names}, names)

    def fetch(self, expressions: Mapping[str, str], uses: Iterable[str] = (), only: str = "true") -> pl.DataFrame:
        """Expressions over the kind's table, called `t`, for the rows that meet `only`, in stored order."""
        source = self._source(uses)
        selected = ", ".join(f"{sql} as {identifier(name)}" for name, sql in expressions.items())
        # A plain scan keeps the order, and sorting would take longer than the scan does.
        order = "order by t.row_id" if " join " in source else ""
        return self.snapshot.query(f"select {selected} {source} and {only} {order}")

    def distinct(self, field: str) -> set[str]:
        return set(self.query("select distinct * from rows", [field]).to_series())

    def commonest(self, field: str) -> list[str]:
        """The values of a field, from the one with the most rows."""
        ranked = f"select coalesce(columns(*)::varchar, '{MISSING}') from rows group by all order by count(*) desc, 1"
        return self.query(ranked, [field]).to_series().to_list()

    def votes(self, outcome: str = "outcome") -> Votes:
        """The votes as arrays, in stored order; with an axis as `outcome`, those that judged it."""
        answer = f"t.{identifier(outcome)}"
        columns = {side: f"t.system_{side}_code - 1::smallint" for side in "ab"} | {"outcome": f"enum_code({answer})"}
        columns |= {unit: f"coalesce(t.{unit}_code, 0)" for unit in UNITS if unit in self.fields}
        frame = self.fetch(columns, only="true" if outcome == "outcome" else f"{answer} is not null")
        unnamed = dict.fromkeys(UNITS, np.zeros(frame.height, dtype=np.int32))
        return Votes(self.snapshot.system_names[1:], **unnamed | {column.name: column.to_numpy() for column in frame})

    def voices(self, outcome: str = "outcome") -> Votes:
        """The votes between voices rather than systems, including those between two voices of one system."""
        if not {"voice_a", "voice_b"} <= set(self.fields):
            raise NoData("These votes have no voice_a and voice_b, so voices cannot be ranked.")
        sides = [f"concat_ws(' · ', system_{side}, voice_{side}) as system_{side}" for side in "ab"]
        picked = f"select {', '.join(sides)}, {identifier(outcome)} as outcome, rater, sentence, test from rows"
        uses = ["system_a", "system_b", "voice_a", "voice_b", outcome, "rater", "sentence", "reason", "test"]
        own = self.query(f"{picked} where reason = {literal(SELF_MATCH)}", uses, counted=False)
        return votes_from_frame(pl.concat([self.query(picked, uses), own]))

    def narrowed(self, field: str, *values: str) -> "Rows":
        return replace(self, slice=self.slice.narrowed(field, *values))

    def within(self, labels: Mapping[str, str]) -> "Rows":
        return replace(self, slice=self.slice.within(labels))

    def unpooled(self) -> list[str]:
        """The fields in which the study holds unlike things."""
        held = [field for field in UNPOOLED if field in self.fields]
        return [field for field in held if len(self.snapshot.values(self.kind, field)) > 1]

    def split(self, by: Sequence[str] = ()) -> list["Subset"]:
        """The rows for each value of the `by` fields and of any unpooled field that varies among them."""
        fields = list(dict.fromkeys([*by, *self.unpooled()]))
        if not fields:
            return [({}, self)]
        found = self.query(f"select distinct columns(*)::varchar from rows limit {MOST_PARTS + 1}", fields)
        if found.height > MOST_PARTS:
            raise VoicerankError(f"{' and '.join(fields)} has over {MOST_PARTS:,} values: too many to answer for.")
        places = [{v: place for place, v in enumerate(self.snapshot.values(self.kind, f))} for f in fields]
        shown = [f for f, column in zip(fields, found, strict=True) if f in by or column.n_unique() > 1]
        parts = []
        for values in sorted(found.fill_null(MISSING).rows(), key=lambda row: list(map(dict.get, places, row))):
            part = {field: value for field, value in zip(fields, values, strict=True) if field in shown}
            parts.append((part, self.within(part)))
        return parts

    @property
    def _selected(self) -> Slice:
        tests = self.slice.tests
        return self.slice.narrowed("test", *tests.names) if tests and self.kind == "votes" else self.slice

    def _column(self, name: str) -> str:
        columns = self.snapshot.catalog.columns(self.kind)
        return columns[name].sql if name in columns else f"t.{identifier(name)}"

    def _source(self, uses: Iterable[str], counted: bool = True) -> str:
        tables = self.snapshot.catalog.source(self.kind, [*uses, *dict(self.slice.where)])
        conditions = [f"t.reason is {'' if counted else 'not '}null"]
        conditions += self._selected.conditions(self._column, KINDS[self.kind].time)
        return f"from {tables} where {' and '.join(conditions)}"


Subset = tuple[dict[str, str], Rows]
"""Some of an answer's rows, with the labels that set them apart."""
