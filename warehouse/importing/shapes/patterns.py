"""Fields taken out of a cell by a template such as {system}_{sentence}.wav."""

import re

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.shapes.draft import Draft
from voicerank.warehouse.labels import snake_case

HEADERS = "header"
"""As a pattern's column, it stands for the headers of a table with a column for each question."""
_PLACEHOLDER = re.compile(r"(\{[^{}]*\}|\*)")


def taken_from(cells: pl.Expr, template: str) -> dict[str, pl.Expr]:
    """Each field of the template, null where the cell does not fit. The parts of a repeated field are joined."""
    groups = cells.str.strip_chars().str.extract_groups(_as_regex(template)).struct
    places: dict[str, list[pl.Expr]] = {}
    for place, name in enumerate(_fields_of(template), start=1):
        places.setdefault(name, []).append(groups.field(str(place)))
    return {name: pl.concat_str(parts, separator="_") for name, parts in places.items()}


def misfits(cells: pl.Series, template: str) -> pl.Series:
    plain = cells.str.strip_chars()
    return (~plain.str.contains(_as_regex(template)) & (plain != "")).fill_null(False)


def split(draft: Draft, column: str, template: str) -> Draft:
    fields = taken_from(pl.col(column), template)
    made = draft.with_fields(fields, f"part of {draft.header(column)}")
    return made.noting(stated=frozenset(fields), templates=(*draft.templates, (column, template)))


def _fields_of(template: str) -> list[str]:
    names = [snake_case(piece) for piece in _PLACEHOLDER.findall(template) if piece != "*"]
    if not names or not all(names):
        raise VoicerankError(
            f'The pattern "{template}" must name fields in braces, as {{system}}_{{sentence}}.wav does.'
        )
    return names


def _as_regex(template: str) -> str:
    def literal(text: str) -> str:
        # Either slash fits either, since one study's paths come from several machines.
        return "".join(r"[/\\]" if char in "/\\" else rf"\x{{{ord(char):x}}}" for char in text)

    pieces = _PLACEHOLDER.split(template.strip())
    parts = (literal(p) if place % 2 == 0 else ".*?" if p == "*" else "(.+?)" for place, p in enumerate(pieces))
    return f"(?s)^{''.join(parts)}$"
