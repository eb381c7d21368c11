"""From filters as people spell them to the stored fields and values that they mean."""

import json
import re
from dataclasses import replace

from voicerank.errors import NoData, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import Slice
from voicerank.warehouse.storage.snapshot import Snapshot

_ID_OR_COMMENT = re.compile(r"^(id|index|row|(column|unnamed)_\d+)$|(^|_)(comments?|notes?|remarks?|feedback)$")
_SIDES = {"a": "b", "x": "y", "1": "2", "left": "right", "chosen": "rejected"}
_OTHER_SIDE = _SIDES | {second: first for first, second in _SIDES.items()}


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


def divides_rows(snapshot: Snapshot, kind: str, name: str) -> bool:
    """Whether a field sorts the rows into a few groups, unlike an id, a comment, or what one side of a vote has."""
    columns = snapshot.catalog.columns(kind)
    if columns[name].field.type not in ("label", "language", "kept") or _ID_OR_COMMENT.search(name):
        return False
    words = name.split("_")
    if any("_".join(_OTHER_SIDE.get(word, word) for word in words) == other != name for other in columns):
        return False
    return snapshot.has_few_values(kind, name) and len(snapshot.values(kind, name)) > 1


def stored_field(snapshot: Snapshot, kind: str, name: str, visible: frozenset[str] | None = None) -> str:
    known, spelled = filter_fields(snapshot, kind, visible), labels.snake_case(name)
    if name in known or spelled in known:
        return name if name in known else spelled
    if (field := _read_from(snapshot, kind).get(spelled)) in known:
        return str(field)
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


def _read_from(snapshot: Snapshot, kind: str) -> dict[str, str]:
    """Each header of the kind's files with the field that it was read as, by the latest import that had it."""
    read = "select headers from store.imports where kind = ? and undone_at is null and headers != '' order by import_id"
    return {
        column: name for held in snapshot.query(read, [kind]).to_series() for name, column in json.loads(held).items()
    }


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


def nothing_in(rows: Rows) -> NoData:
    if str(rows.slice):
        return NoData(f"No {rows.kind} match {rows.slice}. Widen the filters.")
    return NoData(f"None of this study's {rows.kind} count: all are excluded.")
