"""What all questions share: the workspace, the filters, and the fields that a viewer may see."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Self, TypedDict, Unpack

from voicerank.errors import Damaged, VoicerankError, require_choice, unknown
from voicerank.questions.pooling import tests_apart
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.queries.rows import Rows, Subset
from voicerank.warehouse.queries.selecting import divides_rows, filter_fields, nothing_in, select_rows, stored_field
from voicerank.warehouse.queries.slices import Moment, Slice, Where
from voicerank.warehouse.storage.folding import fresh_snapshot
from voicerank.warehouse.storage.snapshot import Snapshot
from voicerank.warehouse.storage.workspace import Workspace, default_folder

PUBLIC_FIELDS = ("language", "domain", "accent", "input_type", "arena")

By = str | Sequence[str] | None


class Filters(TypedDict, total=False):
    where: Where | Slice | None
    """Field to a value or a list of values. None as a value selects rows in which the field is empty."""
    since: Moment
    until: Moment


class Context:
    """An open study as its questions see it. `visible` holds the fields of a public view, and is None for the owner."""

    def __init__(self, workspace: str | Path | None = None) -> None:
        self.workspace = Workspace(default_folder() if workspace is None else Path(workspace))
        # A damaged workspace opens, so that it can be repaired. Every question names the damage.
        with suppress(Damaged):
            self.workspace.current()
        self.visible: frozenset[str] | None = None

    @property
    def folder(self) -> Path:
        return self.workspace.folder

    @property
    def simulated(self) -> bool:
        return self.snapshot().catalog.simulated

    @property
    def is_public(self) -> bool:
        return self.visible is not None

    def public(self, fields: Iterable[str] = ()) -> Self:
        view = copy(self)
        # The fields that keep unlike things apart are needed to tell the boards apart.
        view.visible = frozenset([*PUBLIC_FIELDS, *UNPOOLED, *map(labels.snake_case, fields)])
        return view

    def has(self, kind: str, *fields: str) -> bool:
        """Whether the study holds this kind of data, with values in all these fields."""
        filled = self.snapshot().catalog.filled(kind)
        return bool(filled) and set(fields) <= set(filled)

    def fields(self, kind: str = "votes") -> list[str]:
        """The fields that `where` and `by` take."""
        require_choice("kind", kind, KINDS)
        return filter_fields(self.snapshot(), kind, self.visible)

    def values(self, field: str, kind: str = "votes") -> list[str]:
        """The values that a field has among the rows that count."""
        snapshot = self.snapshot()
        return list(snapshot.values(kind, stored_field(snapshot, kind, field, self.visible)))

    def slicing_fields(self, kind: str = "votes") -> list[str]:
        """The fields worth offering as filters: labels with 2 to 200 values, but no comment or side of a vote."""
        snapshot = self.snapshot()
        return [name for name in self.fields(kind) if divides_rows(snapshot, kind, name)]

    def unpooled_fields(self, kind: str = "votes") -> dict[str, list[str]]:
        """The fields in which the study holds unlike things, each with its values, the commonest first."""
        if not self.has(kind):
            return {}
        rows = self.rows(kind)
        return {field: rows.commonest(field) for field in rows.unpooled()}

    def axis_names(self) -> list[str]:
        """The axes on which votes were judged."""
        catalog = self.snapshot().catalog
        columns = catalog.columns("votes")
        return [n for n in catalog.filled("votes") if columns[n].field.type == "outcome" and n != "outcome"]

    def system_names(self) -> list[str]:
        """Every system, in the order in which the study first met them."""
        snapshot = self.snapshot()
        return [name for name in snapshot.system_names if name and name not in snapshot.merged]

    def snapshot(self) -> Snapshot:
        return fresh_snapshot(self.workspace)

    def rows(self, kind: str, **filters: Unpack[Filters]) -> Rows:
        return select_rows(self.snapshot(), kind, Slice.of(**filters), self.visible)

    def field(self, rows: Rows, name: str) -> str:
        """The stored field that a name spells, if this viewer may see it."""
        return stored_field(rows.snapshot, rows.kind, name, self.visible)

    def split(self, rows: Rows, by: By = None, outcomes: Sequence[str] = ("outcome",)) -> list[Subset]:
        """The rows for each value of `by`, with unlike things kept apart.

        Among votes, that includes listening tests that disagree on any of the `outcomes`.
        """
        if not (subsets := rows.split([self.field(rows, name) for name in as_list(by)])):
            raise nothing_in(rows)
        return tests_apart(subsets, outcomes, self.shows("test")) if rows.kind == "votes" and outcomes else subsets

    def outcome(self, axis: str | None) -> str:
        """The field that holds the votes on an axis, or the overall ones."""
        if axis is not None and labels.snake_case(axis) not in self.axis_names():
            raise unknown("axis", axis, self.axis_names())
        return "outcome" if axis is None else labels.snake_case(axis)

    def shows(self, field: str) -> bool:
        return self.visible is None or field in self.visible

    def system(self, name: str) -> str:
        """The system that a name or an alias spells."""
        snapshot = self.snapshot()
        found = labels.find(name, filter(None, snapshot.system_names))
        if found is None:
            raise unknown("system", name, self.system_names())
        return snapshot.merged.get(found, found)

    def require_owner(self) -> None:
        if self.is_public:
            raise VoicerankError("The public view of a study shows boards only.")


def as_list(names: str | Iterable[str] | None) -> list[str]:
    """Wherever several names are taken, so is one."""
    return [names] if isinstance(names, str) else list(names or ())
