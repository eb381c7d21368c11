"""Which column of a table holds which field of a kind."""

from collections.abc import Iterator, Mapping
from functools import cache

import polars as pl

from voicerank.warehouse import labels
from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.headers import columns_for, columns_like, squashed
from voicerank.warehouse.importing.shapes.draft import ANSWER, Draft
from voicerank.warehouse.kinds.fields import Field, Form, Kind

_HEARD = (("system", "system_a"), ("sentence", "text", "clip"))
_IN_NESTED_RECORDS = ("rater", "sentence", "text")
"""Besides a form's needs, these are found by the last part of a header such as result.listener."""


def fields_of(kind: Kind, form: Form) -> dict[str, Field]:
    """The form's own fields first, so that they get the first pick of the columns."""
    replaced = set(kind.forms[0].needs) - set(form.needs) if form.helpers else set()
    fields = {field.name: field for field in form.helpers}
    return fields | {name: f for name, f in kind.by_name.items() if name not in fields and name not in replaced}


class Assigner:
    """Tries a table's columns against one form after another."""

    def __init__(self, draft: Draft, mapped: Mapping[str, str]) -> None:
        self._draft, self._mapped = draft, mapped
        self._filled = cache(lambda column: labels.tidy(draft.sample[column]).drop_nulls())

    def assign(self, kind: Kind, form: Form) -> dict[str, str]:
        """The column of each field that has one: by the user's word, the tool's or shape's, then the headers'."""
        fields, draft = fields_of(kind, form), self._draft
        hints = {form.answer or name if name == ANSWER else name: column for name, column in draft.hints.items()}
        settled = {name: column for name, column in hints.items() if column not in self._mapped.values()}
        settled = {name: c for name, c in settled.items() if name in fields and name not in draft.stated_constants}
        settled |= self._mapped
        found = {name: column for name, column in settled.items() if column in draft.columns and name in fields}
        free = [column for column in draft.open_columns if column not in settled.values()]
        for candidates in (self._by_spelling, self._by_words):
            for name, field in fields.items():
                if name not in settled and name not in found and (column := next(candidates(field, form, free), None)):
                    found[name] = column
                    free.remove(column)
        found = self._with_name_as_rater(found, free) if "rater" in fields and "rater" not in settled else found
        if "grade" in found and "outcome" in found and not self._grades_agree(found):
            del found["grade"]
        return found

    def _by_spelling(self, field: Field, form: Form, free: list[str]) -> Iterator[str]:
        return (column for column in columns_for(field, free) if self._looks_right(field, form, column))

    def _by_words(self, field: Field, form: Form, free: list[str]) -> Iterator[str]:
        if field.name in self._draft.stated_constants:
            return
        if field.name in (*form.needs, *_IN_NESTED_RECORDS):
            inner = {
                squashed(self._draft.header(c).rpartition(".")[2]): c for c in free if "." in self._draft.header(c)
            }
            yield from (inner[n] for n in columns_for(field, inner) if self._looks_right(field, form, inner[n]))
        for pattern in field.words:
            yield from (column for column in columns_like(pattern, free) if self._looks_right(field, form, column))
        for pattern in field.vague_words:
            filled = {column: self._filled(column) for column in columns_like(pattern, free)}
            shown = [
                column for column, cells in filled.items() if len(cells) and field.evidence and field.evidence(cells)
            ]
            # Cells alone do not say which of several columns is meant.
            yield from shown if len(shown) == 1 else ()

    def _looks_right(self, field: Field, form: Form, column: str) -> bool:
        test = outcomes.could_be_outcomes if field.type == "outcome" else field.looks_right
        if field.name in form.needs and field.type != "system":
            return True
        return test is None or (filled := self._filled(column)).is_empty() or test(filled)

    def _with_name_as_rater(self, found: dict[str, str], free: list[str]) -> dict[str, str]:
        """A column called `name` is the listener's if the system and the sentence have others, and it crosses both."""
        heard = [next((found[name] for name in names if name in found), None) for names in _HEARD]
        if "rater" in found or "name" not in free or None in heard:
            return found
        spreads = self._draft.sample.group_by("name").agg(pl.col(column).n_unique() for column in heard if column)
        return found | {"rater": "name"} if min(spreads.drop("name").max().row(0)) > 1 else found

    def _grades_agree(self, found: dict[str, str]) -> bool:
        """Beside an outcome, a column is its grade only if the signs say the same, as in the product's own exports."""
        sample = self._draft.sample
        grades = sample[found["grade"]].cast(pl.Float64, strict=False).sign()
        sides = grades.replace_strict({1.0: "a", -1.0: "b", 0.0: "tie"}, default=None, return_dtype=pl.String)
        return bool((sides == outcomes.word_meanings(sample[found["outcome"]])).all()) and sides.count() > 0
