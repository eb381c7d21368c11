"""Strata, and the groups of systems that they leave apart, in words."""

from collections.abc import Iterable

from voicerank.analytics.inference.strata import Group
from voicerank.warehouse.queries.slices import MISSING
from voicerank.wording import listed, plural, spoken


def group_name(group: Group) -> str:
    """Such as "Hindi and Tamil"."""
    return listed((" · ".join(row) for row in group.places.fill_null(MISSING).iter_rows()), 3)


def kinds_of(fields: Iterable[str]) -> str:
    """Such as "languages and tests"."""
    return listed(plural(spoken(field)) for field in fields)


def strata_notes(group: Group, groups: int, is_adjusted: bool = True) -> list[str]:
    notes = []
    if groups > 1:
        link = " and ".join(map(spoken, group.places.columns))
        notes.append(f"No shared {link} connects the {groups:,} groups of systems, so scores compare only within one.")
    if is_adjusted and group.is_uneven:
        notes.append(
            f"The systems were not scored on the same mix of {kinds_of(group.fields)}, so each score is estimated for "
            "the mix of all of them together."
        )
    return notes
