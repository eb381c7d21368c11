"""What all questions share: the workspace, the filters, and the fields that a viewer may see."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Self, TypedDict, Unpack

from voicerank.errors import Damaged, NoData, VoicerankError, require_choice, unknown
from voicerank.questions.pooling import tests_apart
from voicerank.warehouse import labels
from voicerank.warehouse.folding import fresh_snapshot
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.rows import Part, Rows
from voicerank.warehouse.selecting import divides_rows, filter_fields, select_rows, stored_field
from voicerank.warehouse.slices import Moment, Slice, Where
from voicerank.warehouse.snapshot import Snapshot
from voicerank.warehouse.workspace import Workspace, default_folder

PUBLIC_FIELDS = ("language", "domain", "accent", "input_type", "arena")

By = str | Sequence[str] | None


class Filters(TypedDict, total=False):
    where: Where | Slice | None
    """Field to a value or a list of values. None as a value selects rows in which the field is empty."""
    since: Moment
    until: Moment


class StudyBase:
    def __init__(self, workspace: str | Path | None = None) -> None:
        self._workspace = Workspace(default_folder() if workspace is None else Path(workspace))
        # A damaged workspace opens, so that it can be repaired. Every question names the damage.
        with suppress(Damaged):
            self._workspace.current()
        self._visible: frozenset[str] | None = None

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @property
    def folder(self) -> Path:
        """The workspace."""
        return self._workspace.folder

    @property
    def version(self) -> str:
        """Changes whenever the data does, so it serves as a cache key."""
        return self._snapshot().generation

    @property
    def simulated(self) -> bool:
        """Whether any of the study's data is simulated."""
        return self._snapshot().catalog.simulated

    @property
    def is_public(self) -> bool:
        """Whether this is the view that `public` gives."""
        return self._visible is not None

    def public(self, fields: Iterable[str] = ()) -> Self:
        """The study as the public sees it: read-only, and with no field beyond the usual slices and these."""
        study = copy(self)
        # The fields that keep unlike things apart are needed to tell the boards apart.
        study._visible = frozenset([*PUBLIC_FIELDS, *UNPOOLED, *map(labels.snake_case, fields)])
        return study

    def has(self, kind: str, *fields: str) -> bool:
        """Whether the study holds this kind of data, with values in all these fields."""
        filled = self._snapshot().catalog.filled(kind)
        return bool(filled) and set(fields) <= set(filled)

    def fields(self, kind: str = "votes") -> list[str]:
        """The fields that `where` and `by` take."""
        require_choice("kind", kind, KINDS)
        return filter_fields(self._snapshot(), kind, self._visible)

    def values(self, field: str, kind: str = "votes") -> list[str]:
        """The values that a field has among the rows that count."""
        snapshot = self._snapshot()
        return list(snapshot.values(kind, stored_field(snapshot, kind, field, self._visible)))

    def slicing_fields(self, kind: str = "votes") -> list[str]:
        """The fields worth offering as filters: labels with 2 to 200 values, but no comment or side of a vote."""
        snapshot = self._snapshot()
        return [name for name in self.fields(kind) if divides_rows(snapshot, kind, name)]

    def unpooled_fields(self, kind: str = "votes") -> dict[str, list[str]]:
        """The fields in which the study holds unlike things, each with its values, the commonest first."""
        if not self.has(kind):
            return {}
        rows = self._rows(kind)
        ranked = "select coalesce(columns(*), '(none)') from rows group by all order by count(*) desc, 1"
        return {field: rows.query(ranked, [field]).to_series().to_list() for field in rows.unpooled()}

    def axis_names(self) -> list[str]:
        """The axes on which votes were judged."""
        catalog = self._snapshot().catalog
        columns = catalog.columns("votes")
        return [n for n in catalog.filled("votes") if columns[n].field.type == "outcome" and n != "outcome"]

    def system_names(self) -> list[str]:
        """Every system, in the order in which the study first met them."""
        snapshot = self._snapshot()
        return [name for name in snapshot.system_names if name and name not in snapshot.merged]

    def _snapshot(self) -> Snapshot:
        return fresh_snapshot(self._workspace)

    def _rows(self, kind: str, **filters: Unpack[Filters]) -> Rows:
        return select_rows(self._snapshot(), kind, Slice.of(**filters), self._visible)

    def _parts(self, rows: Rows, by: By = None) -> list[Part]:
        """The rows for each value of `by`, with unlike things kept apart."""
        parts = rows.parts([stored_field(rows.snapshot, rows.kind, name, self._visible) for name in fields_of(by)])
        if not parts:
            raise nothing_in(rows)
        return parts

    def _vote_parts(self, rows: Rows, by: By = None, outcomes: Sequence[str] = ("outcome",)) -> list[Part]:
        """The same for votes, with tests that disagree on these outcomes kept apart too."""
        return tests_apart(self._parts(rows, by), outcomes, self._shows("test"))

    def _shows(self, field: str) -> bool:
        return self._visible is None or field in self._visible

    def _system(self, name: str) -> str:
        """The system that a name or an alias spells."""
        snapshot = self._snapshot()
        found = labels.find(name, filter(None, snapshot.system_names))
        if found is None:
            raise unknown("system", name, self.system_names())
        return snapshot.merged.get(found, found)

    def _require_owner(self) -> None:
        if self.is_public:
            raise VoicerankError("The public view of a study shows boards only.")


def fields_of(by: By) -> Sequence[str]:
    return [by] if isinstance(by, str) else by or []


def nothing_in(rows: Rows) -> NoData:
    if str(rows.slice):
        return NoData(f"No {rows.kind} match {rows.slice}. Widen the filters.")
    return NoData(f"None of this study's {rows.kind} count: all are excluded.")
