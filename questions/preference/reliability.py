"""Would other raters or sentences give the same ranking?"""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from voicerank import charts, defaults
from voicerank.analytics.arrays import Bools
from voicerank.analytics.graph import components
from voicerank.analytics.pairwise.leaderboard import Board, rank
from voicerank.analytics.pairwise.votes import Votes, points
from voicerank.analytics.planning.reliability import FEWEST_DRAWS, TARGET, Curve, budget_of, curve
from voicerank.analytics.planning.subsamples import Units
from voicerank.errors import NoData, VoicerankError, require_choice
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import name_of
from voicerank.warehouse.queries.selecting import nothing_in
from voicerank.wording import counted, listed

UNITS = ("rater", "sentence", "vote")
DRAWS = range(FEWEST_DRAWS, 10_001)
_AGREEING = 0.7


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Reliability(Answer):
    unit: str

    @property
    def budget(self) -> int | None:
        """The smallest size from which mean ρ stays at or above 0.95 in every part; None if only all will do."""
        budgets = [budget_of(part.table) for part in self.parts]
        return None if None in budgets else max(filter(None, budgets))

    def chart(self) -> charts.Chart:
        """Spearman's ρ against the size of the study."""
        return self._panels(lambda part: charts.reliability.agreement(part.table, self.unit, budget_of(part.table)))

    def width_chart(self) -> charts.Chart:
        """The width of the intervals against the size of the study."""
        return self._panels(lambda part: charts.reliability.widths(part.table, self.unit))


def reliability(
    context: Context,
    unit: str = defaults.UNIT,
    *,
    systems: int | None = None,
    draws: int | None = None,
    by: By = None,
    seed: int = defaults.SEED,
    **filters: Unpack[Filters],
) -> Reliability:
    """How the ranking and its intervals settle with the number of raters, sentences or votes (the `unit`).

    At each `size`, that many are drawn and the board is refitted. `rho` is Spearman's ρ against the full board,
    `halves_rho` is between two draws that share none, and `interval_width` is the mean width in points.
    `systems` ranks a random set of that many in each draw. `draws` is 200 by default, fewer for large boards.
    """
    require_choice("unit", unit, UNITS)
    if draws is not None and draws not in DRAWS:
        raise VoicerankError(f"`draws` takes {DRAWS[0]} to {DRAWS[-1]:,}, not {draws}.")
    if (systems is not None and systems < 2) or seed < 0:
        raise VoicerankError("`systems` takes 2 or more, and `seed` cannot be negative.")
    rows = context.rows("votes", **filters)
    parts, skipped = [], {}
    for labels, part in context.split(rows, by):
        if not len(every := part.votes().without_absent_systems()):
            raise nothing_in(part)
        whole = rank(every)
        votes = _largest_group(_established(every, whole.newcomer))
        codes = np.zeros(len(votes), dtype=np.int32) if unit == "vote" else getattr(votes, unit)
        units = Units(votes, codes)
        if problem := _problem(units, unit, bool(codes.any()), systems):
            skipped[name_of(labels)] = problem
            continue
        found = curve(units, systems or len(votes.systems), draws, seed)
        notes = _notes(found, unit, whole, votes, 0 if unit == "vote" else int((codes == 0).sum()))
        parts.append(Part(labels, found.table, _headline(found, unit, whole, votes), notes))
    if not parts:
        raise next(iter(skipped.values()))
    left_out = [f"Too few {unit}s or systems for a curve: {listed(skipped)}."] if skipped else []
    return Reliability.of(context, parts, rows, after=left_out, unit=unit)


def _established(votes: Votes, newcomer: Bools) -> Votes:
    """Most draws would miss a newcomer altogether, and so say nothing about the others."""
    kept = ~(newcomer[votes.a] | newcomer[votes.b])
    return votes.take(kept).without_absent_systems() if kept.any() and not kept.all() else votes


def _largest_group(votes: Votes) -> Votes:
    scored = points(votes.tally())
    group = components((scored + scored.T) > 0)
    if not group.any():
        return votes
    return votes.take(group.take(votes.a) == np.bincount(group).argmax()).without_absent_systems()


def _problem(units: Units, unit: str, named: bool, systems: int | None) -> VoicerankError | None:
    if unit != "vote" and not named:
        return NoData(f'These votes name no {unit}. Import votes with a {unit} column, or draw votes: `unit="vote"`')
    if units.count < 2:
        return NoData(f"There is only one {unit} here, and a curve needs at least two. Widen the filters.")
    if systems is not None and systems > len(units.votes.systems):
        return VoicerankError(f"`systems` takes 2 to {len(units.votes.systems)} in this slice, not {systems}.")
    return None


def _headline(found: Curve, unit: str, whole: Board, votes: Votes) -> str:
    everyone = len(votes.systems)
    budget, size = budget_of(found.table), counted(found.table["size"][-1], unit)
    order = (
        "the order of " + (f"{found.systems} random" if found.systems < everyone else f"the {everyone}") + " systems"
    )
    halves = found.table["halves_rho"].drop_nulls()[-1]
    check = f"Two separate halves {'agree at' if halves >= _AGREEING else 'reach only'} ρ = {halves:.2f}."
    if left_out := [name for name in whole.systems if name not in votes.systems]:
        check += f" That is without {listed(left_out, 3)}."
    if budget is None:
        return f"{order} has not settled: with fewer than all {size}, ρ is below {TARGET}. {check}"
    # Draws of raters all hear the same sentences, and the other way round, so they can agree where the board doubts.
    ranked = np.array([index for index in whole.order if whole.systems[index] in votes.systems])
    if not whole.clearly_above[np.ix_(ranked, ranked)].any():
        return f"{order} has not settled: no gap is yet clear. {check}"
    said = f"{order} settles from about {budget:,} of the {size} (ρ of {TARGET} or more). {check}"
    if close := int((~whole.clearly_above[ranked[:-1], ranked[1:]]).sum()):
        gaps = f"{close:,} of the {everyone - 1:,} gaps between neighbours"
        said += f" Even so, {gaps} {'is' if close == 1 else 'are'} too close to call."
    return said


def _notes(found: Curve, unit: str, whole: Board, used: Votes, unnamed: int) -> list[str]:
    said = [
        f"ρ is Spearman's rank correlation, the mean of {found.draws:,} random draws of {unit}s, and bands hold 95% of "
        f"the draws. A draw shares votes with the full board, which flatters ρ; separate halves share no {unit}.",
        "The width is from the low to the high end of the leaderboard's 95% interval, averaged over the systems. "
        "Two systems that are truly level never settle, however large the study.",
    ]
    if found.table["width_draws"][0] < found.draws:
        said.append("Widths take longer, so they rest on fewer draws, unless the number of draws is set.")
    if found.systems < len(used.systems):
        said.append(f"Each draw ranks {found.systems} random systems on the votes among them.")
    left_out = {name: new for name, new in zip(whole.systems, whole.newcomer, strict=True) if name not in used.systems}
    if newcomers := [name for name, is_new in left_out.items() if is_new]:
        said.append(f"Left out, with too few votes to have a place yet: {listed(newcomers)}.")
    if apart := [name for name, is_new in left_out.items() if not is_new]:
        said.append(f"Left out, because no chain of votes connects them to the largest group: {listed(apart)}.")
    if unnamed:
        said.append(f"Each of the {counted(unnamed, 'vote')} with no {unit} counts as a {unit} of its own.")
    return said
