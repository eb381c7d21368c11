"""What the user says about a file, and the limits that no file may pass."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from voicerank.errors import VoicerankError, require_choice
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.labels import snake_case
from voicerank.warehouse.refusals import Keywords

MOST_TEXT_BYTES = 10 * 10**9
MOST_IN_MEMORY_BYTES = 2 * 10**9
"""For JSON and workbooks, which are read whole."""
MOST_ROWS = 100_000_000
MOST_COLUMNS = 1_000
MOST_CELL_BYTES = 1_000_000
MOST_SYSTEMS = 2_000
DATE_ORDERS = ("day-first", "month-first")
MATRICES = ("row-wins", "column-wins")
_KEYWORDS = {
    "columns": "map",
    "values": "value",
    "constants": "set",
    "patterns": "pattern",
    "currency_rates": "currency_rate",
}
_CONSTANTS = ("scale", "positive")
"""Fields that have an option of their own."""


@dataclass(frozen=True)
class Options:
    kind: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    no_header: bool = False
    query: str | None = None
    key: Any = None
    """A path or a frame."""
    matrix: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Field to column; an empty column says that the file does not have the field."""
    patterns: Mapping[str, str] = field(default_factory=dict)
    """Column to the template that takes fields out of it."""
    values: Mapping[str, str] = field(default_factory=dict)
    """A label in the file to its meaning."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """Field to the value that it has in every row."""
    currency_rates: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    skip_invalid: bool = False
    replace: tuple[int, ...] = ()
    merge: bool = False
    keep_duplicates: bool = False

    def __post_init__(self) -> None:
        for what, given, choices in (
            ("kind", self.kind, KINDS),
            ("date order", self.date_order, DATE_ORDERS),
            ("matrix", self.matrix, MATRICES),
            ("side for a positive grade", self.constants.get("positive"), ("a", "b")),
        ):
            if given is not None:
                require_choice(what, given, choices)
        if self.matrix and self.key is not None:
            raise VoicerankError("A table is either a matrix or has a key. Give one of the two.")
        if self.merge and self.keep_duplicates:
            raise VoicerankError("Rows that are already there are either merged or kept twice. Ask for one of the two.")

    @classmethod
    def of(cls, keywords: Keywords) -> Self:
        given = {name: value for name, value in keywords.items() if value is not None}
        for name, keyword in _KEYWORDS.items():
            pairs = given.pop(keyword, {}).items()
            spelled = snake_case if name in ("columns", "constants") else str
            given[name] = {spelled(str(key)): value if isinstance(value, str) else str(value) for key, value in pairs}
        given["constants"] |= {name: value for name in _CONSTANTS if (value := given.pop(name, None))}
        replaced = given.pop("replace", ())
        return cls(**given, replace=tuple(map(int, replaced if isinstance(replaced, list | tuple) else [replaced])))

    def keywords(self) -> dict[str, Any]:
        """Those that differ from the defaults, as `of` takes them."""
        given = {_KEYWORDS.get(each.name, each.name): getattr(self, each.name) for each in fields(self)}
        given["set"] = {name: value for name, value in self.constants.items() if name not in _CONSTANTS}
        given |= {name: self.constants.get(name) for name in _CONSTANTS} | {"replace": list(self.replace)}
        return {name: value for name, value in given.items() if (value is not None if name == "key" else value)}

    def updated(self, changes: Keywords) -> Self:
        """With these keywords, whose mappings add to those that it has."""
        held = self.keywords()
        return self.of(held | {n: held.get(n, {}) | v if isinstance(v, dict) else v for n, v in changes.items()})
