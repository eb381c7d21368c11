"""Listening tests whose votes disagree are answered apart, and those that agree together."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from voicerank.analytics.arrays import Ints
from voicerank.analytics.pairwise.disagreement import agreeing_tests
from voicerank.warehouse.queries.rows import Rows, Subset
from voicerank.warehouse.queries.slices import TestGroup
from voicerank.warehouse.queries.votes import is_judged, value_codes
from voicerank.wording import listed

_MOST_NAMED = 3


def tests_apart(parts: list[Subset], outcomes: Sequence[str], named: bool) -> list[Subset]:
    """Each part, or its groups of tests if any part's tests disagree on these outcomes. `named` shows the names."""
    if not any(may_hold_tests(part) for _, part in parts):
        return parts
    grouped = [(labels, part, list(_groups(part, outcomes, len(parts)))) for labels, part in parts]
    if all(len(groups) < 2 for *_, groups in grouped):
        return parts
    labelled = (
        (labels, part, {"test": group_of(part, names, named)}) for labels, part, groups in grouped for names in groups
    )
    return [(labels | tests, part.within(tests)) for labels, part, tests in labelled]


def like_tests(labels: dict[str, str], sides: Sequence[Rows], named: bool) -> list[tuple[dict[str, str], list[Rows]]]:
    """Two sets of votes as pairs of sets, in none of which tests disagree. Tests that both sets have stay paired."""
    groups = [list(_groups(side, ["outcome"])) for side in sides] if any(map(may_hold_tests, sides)) else []
    if all(len(found) < 2 for found in groups):
        return [(labels, list(sides))]
    shared = [both for ours, theirs in product(*groups) if (both := sorted({*ours} & {*theirs}))]
    pairs = []
    for tests in [(both, both) for both in shared] or product(*groups):
        label = group_of(sides[0], sorted({*tests[0], *tests[1]}), named)
        narrowed = [side.narrowed("test", *names) for side, names in zip(sides, tests, strict=True)]
        pairs.append((labels | {"test": label}, narrowed))
    return pairs


def may_hold_tests(rows: Rows) -> bool:
    """Whether the rows may come from several tests that were not yet checked."""
    if "test" not in rows.fields or rows.slice.tests:
        return False
    return len(dict(rows.slice.where).get("test") or rows.snapshot.values("votes", "test")) > 1


def group_of(rows: Rows, names: Sequence[str], named: bool) -> TestGroup:
    """The public is not told the tests' names, and gets their numbers."""
    every = rows.snapshot.values("votes", "test")
    places = np.flatnonzero(np.isin(every, names))
    return TestGroup.of(listed((every[at] if named else f"#{at + 1}" for at in places), _MOST_NAMED), names)


def tests_with(rows: Rows, systems: Sequence[str], outcome: str) -> tuple[list[str], list[Ints]]:
    """The tests among these rows, and for each system the places of those in which it has votes."""
    votes, (names, test) = rows.votes(outcome), value_codes(rows, "test")
    test, codes = test[is_judged(rows, outcome)], map(votes.systems.index, systems)
    return names, [np.unique(test[(votes.a == code) | (votes.b == code)]) for code in codes]


def _groups(rows: Rows, outcomes: Sequence[str], slices: int = 1) -> Iterator[list[str]]:
    names, test = value_codes(rows, "test")
    if len(names) < 2:
        yield from filter(None, [names])
        return
    judged = [(rows.votes(outcome), test[is_judged(rows, outcome)]) for outcome in outcomes]
    for group in agreeing_tests(judged, len(names), slices):
        yield [names[place] for place in group]
