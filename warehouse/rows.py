"""The rows of one kind that a slice selects, as frames, as coded arrays and as SQL that people can run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from voicerank.analytics.votes import Votes, votes_from_frame
from voicerank.errors import NoData, VoicerankError, unknown
from voicerank.sql import identifier, literal
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.kinds.votes import SELF_MATCH
from voicerank.warehouse.slices import MISSING, Slice
from voicerank.warehouse.snapshot import Snapshot

MOST_PARTS = 5_000


@dataclass(frozen=True)
class Rows:
    snapshot: Snapshot
    kind: str
    slice: Slice
    """Its fields and values are spelled as they are stored: make rows with `select_rows`."""

    @property
    def fields(self) -> list[str]:
        """The fields in which the study holds values."""
        return self.snapshot.catalog.filled(self.kind)

    @property
    def sql(self) -> str:
        """The same rows, from the public view."""
        conditions = self.slice.conditions(identifier, KINDS[self.kind].time)
        return f"select *\nfrom {self.kind}" + ("\nwhere " + "\n  and ".join(conditions) if conditions else "")

    def query(self, sql: str, uses: Iterable[str], *, counted: bool = True) -> pl.DataFrame:
        """Run `sql` on a relation `rows` with the columns in `uses`: fields, or columns such as `rater_code`."""
        catalog, names = self.snapshot.catalog, list(dict.fromkeys(uses))
        columns = catalog.columns(self.kind)

        def expression(name: str) -> str:
            return columns[name].sql if name in columns else f"t.{identifier(name)}"

        conditions = [f"t.reason is {'' if counted else 'not '}null"]
        conditions += self.slice.conditions(expression, KINDS[self.kind].time)
        selected = ", ".join(f"{expression(name)} as {identifier(name)}" for name in names) or "1"
        source = catalog.source(self.kind, [*names, *dict(self.slice.where)])
        return self.snapshot.query(
            f"with rows as (select {selected} from {source} where {' and '.join(conditions)}) {sql}"
        )

    def select(self, *names: str) -> pl.DataFrame:
        """These columns, in the order in which the rows were stored."""
        return self.query("select * exclude (row_id) from rows order by row_id", [*names, "row_id"])

    def votes(self, outcome: str = "outcome") -> Votes:
        """The votes as arrays, in stored order; with an axis as `outcome`, those that judged it."""
        column, catalog = f"t.{identifier(outcome)}", self.snapshot.catalog
        columns = catalog.columns("votes")
        conditions = self.slice.conditions(lambda name: columns[name].sql, "voted_at")
        conditions += ["t.reason is null"] + ([f"{column} is not null"] if outcome != "outcome" else [])
        units = [unit for unit in ("rater", "sentence") if unit in self.fields]
        source = catalog.source("votes", dict(self.slice.where))
        frame = self.snapshot.query(f"""
            select system_a_code, system_b_code, enum_code({column}) as outcome
                {"".join(f", t.{unit}_code as {unit}" for unit in units)}
            from {source} where {" and ".join(conditions)} {"order by row_id" if " join " in source else ""}""")
        arrays = {name: frame[name].fill_null(0).to_numpy() for name in frame.columns}
        unnamed = np.zeros(frame.height, dtype=np.int32)
        return Votes(
            self.snapshot.system_names[1:],
            arrays["system_a_code"] - 1,
            arrays["system_b_code"] - 1,
            arrays["outcome"],
            arrays.get("rater", unnamed),
            arrays.get("sentence", unnamed),
        )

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

    def unpooled(self) -> list[str]:
        """The fields in which the study holds unlike things."""
        held = [field for field in UNPOOLED if field in self.fields]
        return [field for field in held if len(self.snapshot.values(self.kind, field)) > 1]

    def parts(self, by: Sequence[str] = ()) -> list[tuple[dict[str, str], "Rows"]]:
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
            rows = self
            for field, value in part.items():
                rows = rows.narrowed(field, value)
            parts.append((part, rows))
        return parts


def select_rows(snapshot: Snapshot, kind: str, chosen: Slice, visible: frozenset[str] | None = None) -> Rows:
    """Check the slice against the data. An unknown field or value is an error, never an empty or wider slice."""
    filled = snapshot.catalog.filled(kind)
    if not filled:
        raise NoData(f"This workspace holds no {kind}. Add some with: voicerank import FILE")
    if (chosen.since or chosen.until) and KINDS[kind].time not in filled:
        raise NoData(f"These {kind} have no dates, so they cannot be filtered by date.")
    where: dict[str, tuple[str, ...]] = {}
    for name, values in chosen.where:
        field = stored_field(snapshot, kind, name, visible)
        spelled = (stored_value(snapshot, kind, field, value) for value in values)
        where[field] = tuple(dict.fromkeys([*where.get(field, ()), *spelled]))
    return Rows(snapshot, kind, replace(chosen, where=tuple(where.items())))


def filter_fields(snapshot: Snapshot, kind: str, visible: frozenset[str] | None = None) -> list[str]:
    columns = snapshot.catalog.columns(kind)
    filled = [name for name in snapshot.catalog.filled(kind) if columns[name].field.type != "time"]
    return [name for name in filled if visible is None or name in visible]


def stored_field(snapshot: Snapshot, kind: str, name: str, visible: frozenset[str] | None = None) -> str:
    known, spelled = filter_fields(snapshot, kind, visible), labels.snake_case(name)
    if name in known or spelled in known:
        return name if name in known else spelled
    if any(spelled in filter_fields(snapshot, other, visible) for other in _observed_kinds()):
        raise NoData(f'The {kind} of this study have no "{spelled}", so that filter cannot apply to them.')
    raise unknown("field", name, known)


def stored_value(snapshot: Snapshot, kind: str, field: str, value: str) -> str:
    if (found := _spelled(snapshot, kind, field, value)) is not None:
        return found
    for other in _observed_kinds():
        if field in snapshot.catalog.filled(other) and (found := _spelled(snapshot, other, field, value)):
            raise NoData(f'This study has no {kind} with the {field} "{found}".')
    raise unknown(field, value, snapshot.values(kind, field)[:10_000])


def _spelled(snapshot: Snapshot, kind: str, field: str, value: str) -> str | None:
    known, type_ = snapshot.values(kind, field), snapshot.catalog.columns(kind)[field].field.type
    if value in known:
        return value
    match type_:
        case "id":
            return None
        case "number":
            return labels.find(f"{value}.0", known)
        case "system":
            return labels.find(snapshot.merged.get(labels.find(value, snapshot.merged) or "", value), known)
        case "language":
            return labels.find(value, known) or labels.find(labels.language(value.strip())[0], known)
    return labels.find(value, known)


def _observed_kinds() -> list[str]:
    return [name for name, kind in KINDS.items() if not kind.describes]
