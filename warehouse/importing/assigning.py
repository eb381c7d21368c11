"""Which column of a table holds which field of a kind."""

from functools import cache

import polars as pl

from voicerank.warehouse import labels
from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.headers import columns_for
from voicerank.warehouse.kinds.fields import Field, Form, Kind


def fields_of(kind: Kind, form: Form) -> dict[str, Field]:
    """The form's own fields first, so that they get the first pick of the columns."""
    replaced = set(kind.forms[0].needs) - set(form.needs) if form.helpers else set()
    fields = {field.name: field for field in form.helpers}
    return fields | {name: f for name, f in kind.by_name.items() if name not in fields and name not in replaced}


class Assigner:
    """Tries a table's columns against one form after another. `mapped` holds those that are known already."""

    def __init__(self, sample: pl.DataFrame, mapped: dict[str, str]) -> None:
        self._sample, self._mapped, self._fits = sample, mapped, cache(self._looks_right)

    def assign(self, kind: Kind, form: Form) -> dict[str, str]:
        """The column of each field that has one."""
        fields, mapped = fields_of(kind, form), self._mapped
        found = {name: column for name, column in mapped.items() if column and name in fields}
        for name, field in fields.items():
            if name not in mapped:
                free = [column for column in self._sample.columns if column not in (*found.values(), *mapped.values())]
                fitting = (c for c in columns_for(field, free) if name in form.needs or self._fits(field, c))
                if column := next(fitting, None):
                    found[name] = column
        return found

    def _looks_right(self, field: Field, column: str) -> bool:
        test = outcomes.could_be_outcomes if field.type == "outcome" else field.looks_right
        return test is None or (filled := labels.tidy(self._sample[column]).drop_nulls()).is_empty() or test(filled)
