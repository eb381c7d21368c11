"""Which row of a grid is its header, and which header means which field."""

from collections.abc import Iterable, Sequence
from functools import cache

from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import Field
from voicerank.warehouse.labels import snake_case

ROWS_SEARCHED = 50


def squashed(header: str) -> str:
    return snake_case(header).replace("_", "")


def columns_for(field: Field, columns: Iterable[str]) -> list[str]:
    """The columns whose header means this field, the likeliest first."""
    # Crowd platforms put "Input." and "Answer." before the names that the requester chose.
    found: dict[str, str] = {}
    for column in sorted(columns, key=lambda name: name.startswith(("input_", "answer_", "output_"))):
        for spelled in (
            column,
            *(column.removeprefix(prefix) for prefix in ("input_", "answer_", "output_")),
        ):
            found.setdefault(spelled.replace("_", ""), column)
    return [found[spelling] for spelling in field.headers if spelling in found]


def find_header(rows: Sequence[Sequence[str | None]], options: Options) -> tuple[tuple[int, int], int]:
    """How much like a header the best row is, and its index: the most known names, then the most cells."""
    known = _all_spellings() | {squashed(column) for column in options.columns.values() if column}
    best, index = (0, 0), 0
    for place, row in enumerate(rows[:ROWS_SEARCHED]):
        cells = [cell for cell in row if cell and cell.strip()]
        # Cells such as "a" and "Model A" name a side as well as a column, so one alone proves nothing.
        names = {squashed(cell) for cell in cells[:200] if len(cell) < 100} & known
        score = (len(names) if len(names) > 1 or len(cells) == 1 else 0, len(cells))
        if score[0] > best[0] or (score > best and not best[0]) or (best == (1, 1) and score[1] > 1):
            best, index = score, place
    return best, index


@cache
def _all_spellings() -> frozenset[str]:
    fields = [field for kind in KINDS.values() for field in kind.fields]
    fields += [field for kind in KINDS.values() for form in kind.forms for field in form.helpers]
    return frozenset(spelling for field in fields for spelling in field.headers)
