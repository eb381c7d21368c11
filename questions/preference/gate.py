"""Does a comparison pass a release gate?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from voicerank.analytics.pairwise.comparison import WORSE, Gap
from voicerank.errors import VoicerankError
from voicerank.questions.pooling import group_of, may_hold_tests, tests_with
from voicerank.questions.preference.compare_wording import signed
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import listed

GATES = ("better", "no-worse")


class GapRow(NamedTuple):
    """One row of a comparison."""

    setting: str
    gap: Gap | None
    direct: Gap | None
    """From the votes between the two alone."""


def one_test(rows: Rows, pair: tuple[str, str], outcome: str, named: bool) -> Rows:
    """The votes of the one test that has both systems. A name may stand for another checkpoint in another test."""
    if not may_hold_tests(rows):
        return rows
    names, places = tests_with(rows, pair, outcome)
    if len(names) < 2 or not all(map(len, places)):
        return rows
    found = [names[place] for place in np.intersect1d(places[0], places[1])]
    if not found:
        raise VoicerankError(
            f"A gate is for one test, and no test has votes on both {listed(pair)}. Collect votes between them."
        )
    if len(found) > 1:
        tests = group_of(rows, found, named).spoken
        raise VoicerankError(
            f"A gate is for one test, and the {tests} each have votes on {listed(pair)}. Filter on the one that "
            f"decides, such as test={group_of(rows, found[-1:], named)}, or answer by test to require a pass in each."
        )
    return rows.within({"test": group_of(rows, found, named)})


def objections(gate: str, margin: float, measured: Sequence[GapRow]) -> list[str]:
    """Why these gaps fail. `better` is the test of non-inferiority with no margin."""
    bound, said = -margin if gate == "no-worse" else 0, []
    for opening, gap, direct in measured:
        setting = opening[:1].lower() + opening[1:]
        if gap is None:
            said.append(f"{setting}the two cannot be compared")
        elif not gap.exceeds(bound):
            said.append(
                f"{setting}the gap may be as low as {signed(gap.interval[0])} points, not above {signed(bound)}"
            )
        elif direct and direct.interval[1] < bound:
            said.append(f"{setting}the votes between the two alone put the gap at {signed(direct.points)} points")
    return said


def regressions(names: Sequence[str], verdicts: pl.Series) -> list[str]:
    behind = [name for name, verdict in zip(names, verdicts, strict=True) if verdict == WORSE]
    return [f"the verdict is worse for {listed(behind)}"] if behind else []
