"""What the user says about a file, and the limits that no file may pass."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from voicerank.errors import require_choice
from voicerank.warehouse.kinds import KINDS

MOST_TEXT_BYTES = 10 * 10**9
MOST_IN_MEMORY_BYTES = 2 * 10**9
"""For JSON and workbooks, which are read whole."""
MOST_ROWS = 100_000_000
MOST_COLUMNS = 1_000
MOST_CELL_BYTES = 1_000_000
MOST_SYSTEMS = 2_000
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Options:
    kind: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """Field to column; an empty column says that the file does not have the field."""
    values: Mapping[str, str] = field(default_factory=dict)
    """A label in the file to its meaning."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """Field to the value that it has in every row."""
    encoding: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    skip_invalid: bool = False
    keep_duplicates: bool = False

    def __post_init__(self) -> None:
        if self.kind is not None:
            require_choice("kind", self.kind, KINDS)
        if self.date_order is not None:
            require_choice("date order", self.date_order, DATE_ORDERS)
