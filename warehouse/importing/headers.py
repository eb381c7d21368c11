"""Which row of a grid is its header, and which header means which field."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import Field
from voicerank.warehouse.labels import snake_case

ROWS_SEARCHED = 50
_PREFIX = re.compile(r"^(input|answer|output|data)_")
"""What crowd platforms put before the names that the requester chose."""
_OF_QUALTRICS = ({"responseid", "responseset"}, {"finished", "progress"})
"""The first of its two or three header rows that has one of each is the row of names."""


@lru_cache(maxsize=4096)
def squashed(header: str) -> str:
    return snake_case(header).replace("_", "")


def columns_for(field: Field, columns: Iterable[str]) -> list[str]:
    """The columns whose header is one of the field's spellings, the likeliest first."""
    found: dict[str, str] = {}
    for column in sorted(columns, key=lambda name: bool(_PREFIX.match(name))):
        for spelled in _spellings(column):
            found.setdefault(spelled, column)
    return [found[spelling] for spelling in field.headers if spelling in found]


def columns_like(pattern: str, columns: Iterable[str]) -> list[str]:
    """The columns whose header fits one of a field's `words`."""
    return [column for column in columns if any(re.fullmatch(pattern, spelled) for spelled in _spellings(column))]


@lru_cache(maxsize=4096)
def field_named(header: str) -> str | None:
    """The field that a header means by itself, in the first kind that knows it."""
    spelled, (spellings, words) = squashed(header), _known()
    # Most of what is asked about is data, and none of the words has a digit.
    words = words if spelled.isalpha() else []
    return spellings.get(spelled) or next((name for pattern, name in words if pattern.fullmatch(spelled)), None)


def find_header(rows: Sequence[Sequence[str | None]], options: Options) -> tuple[tuple[int, int], int]:
    """How much like a header the best row is, and its index: the most known names, else the first full row."""
    named = {squashed(column) for column in (*options.columns.values(), *options.patterns) if column}
    best, index = (0, 0), 0
    for place, row in enumerate(rows[:ROWS_SEARCHED]):
        cells = [cell for cell in row if cell and cell.strip()]
        short = {squashed(cell) for cell in cells[:200] if len(cell) < 60}
        if all(short & names for names in _OF_QUALTRICS):
            return (len(cells), len(cells)), place
        # Cells such as "a" and "Model A" name a side as well as a column, so one alone proves nothing.
        names = [name for name in short if name in named or field_named(name)]
        score = (len(names) if len(names) > 1 or len(cells) == 1 else 0, len(cells))
        # A header may leave a few columns unnamed; a title fills far fewer cells.
        is_fuller = not best[0] and 3 * best[1] < 2 * score[1]
        if score[0] > best[0] or is_fuller or (best == (1, 1) and score[1] > 1):
            best, index = score, place
    return best, index


def _spellings(column: str) -> tuple[str, str]:
    return column.replace("_", ""), _PREFIX.sub("", column).replace("_", "")


@cache
def _known() -> tuple[dict[str, str], list[tuple[re.Pattern[str], str]]]:
    fields = [field for kind in KINDS.values() for field in kind.fields]
    fields += [field for kind in KINDS.values() for form in kind.forms for field in form.helpers]
    spellings = {spelling: field.name for field in reversed(fields) for spelling in field.headers}
    words = {field.words: field.name for field in reversed(fields) if field.words}
    return spellings, [(re.compile("|".join(patterns)), name) for patterns, name in words.items()]
