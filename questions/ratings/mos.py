"""How do listeners score each system?"""

from collections.abc import Sequence
from itertools import combinations
from typing import Unpack

import numpy as np
import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.inference.correlation import spearman
from voicerank.analytics.ratings.controls import roles
from voicerank.analytics.ratings.mos import Means, distribution, mean_scores
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.context import By, Context, Filters, as_list
from voicerank.questions.parts import GROUP
from voicerank.questions.preference.board_wording import allowance
from voicerank.questions.ratings.boards import (
    ScoreBoards,
    ScoredPart,
    contestants,
    control_notes,
    leader_of,
    leaders_of,
    score_format,
)
from voicerank.questions.ratings.rows import Comparable, ratings_of, whole_clips_of
from voicerank.questions.ratings.strata_wording import kinds_of
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import counted, listed

_LEADS = "scores highest"
_MOST_POOLS = 6


class Mos(ScoreBoards):
    @property
    def is_side_by_side(self) -> bool:
        return _are_pools(self.parts)

    def chart(self) -> charts.Chart:
        """Each mean with its interval; a few boards on one scale, such as listener pools, side by side."""
        title = "Mean score, with its 95% interval"
        if self.is_side_by_side:
            return self._side_by_side("mos", title, self.parts[0].format)
        return self._panels(
            lambda part: charts.intervals.mean_plot(part.table, "mos", title, self.palette, part.format)
        )


class MosDifferences(ScoreBoards):
    def chart(self) -> charts.Chart:
        """One system's gaps with their intervals, or those of all pairs as a grid."""
        return self._panels(lambda part: charts.scores.difference_plot(part.table, part.format))


class MosDistribution(ScoreBoards):
    def chart(self) -> charts.Chart:
        """The share of each score in each system's ratings."""
        return self._panels(lambda part: charts.scores.distribution_plot(part.table))


def mos(
    context: Context,
    *,
    by: By = None,
    interval: str = defaults.INTERVAL,
    corrected: bool = False,
    min_raters: int = defaults.MIN_RATERS,
    **filters: Unpack[Filters],
) -> Mos:
    """Each system's mean score with its 95% interval, on any scale.

    Systems that were rated in different languages or tests are all reported at the same mix of them.
    `interval` is "auto" (allows for raters and sentences) or "t", the textbook Student interval of plain means.
    `corrected` removes each rater's bias and gives erratic raters less weight. A system with fewer than
    `min_raters` is provisional. `by` with a rater's attribute puts listener pools side by side.
    """
    if min_raters < 0:
        raise VoicerankError("`min_raters` cannot be negative.")
    rows, parts, notes = boards_of(context, by, filters)
    boards = [_board(named, part, mean_scores(part.ratings, interval, corrected), min_raters) for named, part in parts]
    notes += [_CORRECTED] * corrected + (_pool_notes(boards) if _are_pools(boards) else [])
    is_plain = interval == "t" and any(part.group.is_confounded for _, part in parts)
    summary = "" if is_plain else leaders_of(boards, _LEADS)
    return Mos.of(context, boards, rows, after=notes, summary=summary)


def mos_differences(
    context: Context,
    system: str | None = None,
    *,
    by: By = None,
    interval: str = defaults.INTERVAL,
    corrected: bool = False,
    **filters: Unpack[Filters],
) -> MosDifferences:
    """The difference between each two systems' means, or between `system` and each other, with its interval."""
    rows, parts, notes = boards_of(context, by, filters)
    chosen = None if system is None else context.system(system)
    boards = [
        _differences(named, part, mean_scores(part.ratings, interval, corrected), chosen)
        for named, part in parts
        if len(part.ratings.systems) > 1 and chosen in (None, *part.ratings.systems)
    ]
    if not boards:
        raise NoData(
            f"A difference needs ratings of {chosen or 'one system'} and of another on the same scale, with a "
            "language and test that connects them."
        )
    notes += [_CORRECTED] * corrected + [_VERDICTS]
    return MosDifferences.of(context, boards, rows, after=notes)


def mos_distribution(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> MosDistribution:
    """How often each system got each score. A fine scale such as MUSHRA's is cut into five bands."""
    rows, parts, notes = boards_of(context, by, filters)
    boards = [_distribution(named, part) for named, part in parts]
    return MosDistribution.of(context, boards, rows, after=notes)


def boards_of(
    context: Context, by: By, filters: Filters
) -> tuple[Rows, list[tuple[dict[str, str], Comparable]], list[str]]:
    rows, notes = context.rows("ratings", **filters), list[str]()
    if "segment_start" not in as_list(by):
        rows, notes = whole_clips_of(rows)
    found = ((named, board) for named, part in context.split(rows, by) for board in ratings_of(part))
    boards = [(board.labelled(named, context.shows), board) for named, board in found]
    return rows, boards, notes


_CORRECTED = "Scores are corrected for each rater's bias, and erratic raters have less weight."
_VERDICTS = "Each interval holds by itself. Verdicts also allow for the number of pairs, as the ranks do."


def _board(named: dict[str, str], part: Comparable, means: Means, min_raters: int) -> ScoredPart:
    table, (low, high) = means.table(min_raters), means.scale
    scale = f"out of {high:g}" if low in (0, 1) else f"on a scale from {low:g} to {high:g}"
    finding = leader_of(table, _LEADS, lambda mos: f"{mos:{score_format(means.scale)}} {scale}")
    notes = [*_interval_notes(part, means), *control_notes(table)]
    if thin := table.filter(status="provisional")["system"].to_list():
        notes.append(f"Provisional, with fewer than {counted(min_raters, 'named rater')}: {listed(thin)}.")
    return ScoredPart(named, table, _if_comparable(finding, part, means), notes, scale=means.scale)


def _if_comparable(finding: str, part: Comparable, means: Means) -> str:
    if means.is_textbook and part.group.is_confounded:
        return f"these plain means do not compare: the systems' mixes of {kinds_of(part.group.fields)} differ."
    return finding


def _interval_notes(part: Comparable, means: Means) -> list[str]:
    if means.is_textbook:
        return [
            "The 95% intervals are Student's t, which treats ratings as independent. They are too narrow if a "
            "rater or a sentence has many ratings.",
            *part.notes(is_adjusted=False),
        ]
    return [allowance(means.uncertainty, noun="rating"), *part.notes()] + [
        f"Scored with little more than one {unit}, so with a wider interval: {listed(np.array(means.systems)[lone])}."
        for unit, lone in means.uncertainty.lone.items()
        if lone.any()
    ]


def _differences(named: dict[str, str], part: Comparable, means: Means, system: str | None) -> ScoredPart:
    table = means.differences()
    if system is None:
        clear = table.filter(verdict="better").height
        finding = f"the ratings tell the two systems apart in {clear:,} of {counted(table.height, 'pair')}."
    else:
        turned = table.select(
            system="opponent",
            opponent="system",
            gap=-pl.col("gap"),
            low=-pl.col("high"),
            high=-pl.col("low"),
            verdict=pl.col("verdict").replace("better", "worse"),
        )
        table = pl.concat([turned, table]).filter(system=system)
        words = {"better": "above", "worse": "below", "undecided": "too close to call with"}
        found = {word: table.filter(verdict=verdict)["opponent"].to_list() for verdict, word in words.items()}
        finding = f"{system} is {'; '.join(f'{word} {listed(names)}' for word, names in found.items() if names)}."
    return ScoredPart(
        named, table, _if_comparable(finding, part, means), _interval_notes(part, means), scale=means.scale
    )


def _distribution(named: dict[str, str], part: Comparable) -> ScoredPart:
    """The shares are tested nowhere, so the sentence names no winner."""
    ratings, table = part.ratings, distribution(part.ratings)
    controls = pl.Series(ratings.systems).filter(roles(ratings.systems, ratings.scale).is_not_null())
    field = table.remove(pl.col("system").is_in(controls.implode())) if len(controls) < len(ratings.systems) else table
    top = field.filter(score=table["score"][-1])
    given = f"{top['ratings'].sum():,} of the systems' {counted(int(field['ratings'].sum()), 'rating')}"
    finding = f"the top of the scale ({top['score'][0]}) has {given}."
    if part.group.is_confounded:
        finding += f" Their shares do not compare, since their mixes of {kinds_of(part.group.fields)} differ."
    return ScoredPart(named, table, finding, part.notes(is_adjusted=False), scale=ratings.scale)


def _are_pools(boards: Sequence[ScoredPart]) -> bool:
    return 1 < len(boards) <= _MOST_POOLS and not any({GROUP, *UNPOOLED} & set(s.labels) for s in boards)


def _pool_notes(boards: Sequence[ScoredPart]) -> list[str]:
    """Whether the pools differ in level, in order, or both."""
    means = pl.concat(contestants(s.table).select("system", "mos", pool=pl.lit(str(n))) for n, s in enumerate(boards))
    shared = means.pivot("pool", index="system", values="mos").drop_nulls().drop("system")
    if shared.height < 3:
        return []
    levels = [f"{level:{s.format}} ({s.name})" for s, level in zip(boards, shared.mean().row(0), strict=True)]
    said = f"The {shared.height} systems that all of them scored average {listed(levels, _MOST_POOLS)}."
    rhos = [spearman(one.to_numpy(), other.to_numpy()) for one, other in combinations(shared.iter_columns(), 2)]
    if None not in rhos:
        known = sorted(rho for rho in rhos if rho is not None)
        span = " to ".join(dict.fromkeys(f"{rho:.2f}" for rho in (known[0], known[-1])))
        said += f" Their orders have a rank correlation of {span}."
    return [said]
