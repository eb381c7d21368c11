"""How do listeners score each system?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.controls import roles
from voicerank.analytics.mos import MIN_RATERS, Means, distribution, mean_scores
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.base import By, Filters, StudyBase, fields_of
from voicerank.questions.board_wording import allowance
from voicerank.questions.rating_rows import Comparable, ratings_of, whole_clips_of
from voicerank.questions.score_boards import (
    Section,
    Sectioned,
    assembled,
    contestants,
    control_notes,
    score_format,
    who_leads,
    who_leads_where,
)
from voicerank.questions.strata_wording import GROUP, kinds_of
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.rows import Rows
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_LEADS = "scores highest"
_MOST_POOLS = 6


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Mos(Sectioned):
    @property
    def is_side_by_side(self) -> bool:
        return _are_pools(self.sections)

    def chart(self) -> Chart:
        """Each mean with its interval; a few boards on one scale, such as listener pools, side by side."""
        from voicerank.charts import scores

        if self.is_side_by_side:
            return scores.side_by_side(self, "mos", scores.MOS_TITLE, self.sections[0].format)
        return self._drawn(scores.mos_plot)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MosDifferences(Sectioned):
    def chart(self) -> Chart:
        """One system's gaps with their intervals, or those of all pairs as a grid."""
        from voicerank.charts.scores import difference_plot

        return self._drawn(difference_plot)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MosDistribution(Sectioned):
    def chart(self) -> Chart:
        """The share of each score in each system's ratings."""
        from voicerank.charts.scores import distribution_plot

        return self._drawn(distribution_plot)


class MosQuestions(StudyBase):
    def mos(
        self,
        *,
        by: By = None,
        interval: str = "auto",
        corrected: bool = False,
        min_raters: int = MIN_RATERS,
        **filters: Unpack[Filters],
    ) -> Mos:
        """Each system's mean score with its 95% interval, on any scale.

        Systems that were rated in different languages or tests are all reported at the same mix of them.
        `interval` is "auto" (allows for raters and sentences) or "t", the textbook Student interval of plain means.
        `corrected` removes each rater's bias and gives erratic raters less weight. A system with fewer than
        `min_raters` is provisional. `by` with a rater's attribute puts listener pools side by side.
        """
        if min_raters < 0:
            raise VoicerankError("--min-raters cannot be negative.")
        rows, parts, notes = self._ratings(by, filters)
        sections = [
            _board(named, part, mean_scores(part.ratings, interval, corrected), min_raters) for named, part in parts
        ]
        notes += [_CORRECTED] * corrected + (_pool_notes(sections) if _are_pools(sections) else [])
        is_plain = interval == "t" and any(part.group.is_confounded for _, part in parts)
        summary = "" if is_plain else who_leads_where(sections, _LEADS)
        return Mos(**assembled(sections, rows, self.system_names(), notes, summary))

    def mos_differences(
        self,
        system: str | None = None,
        *,
        by: By = None,
        interval: str = "auto",
        corrected: bool = False,
        **filters: Unpack[Filters],
    ) -> MosDifferences:
        """The difference between each two systems' means, or between `system` and each other, with its interval."""
        rows, parts, notes = self._ratings(by, filters)
        chosen = None if system is None else self._system(system)
        sections = [
            _differences(named, part, mean_scores(part.ratings, interval, corrected), chosen)
            for named, part in parts
            if len(part.ratings.systems) > 1 and chosen in (None, *part.ratings.systems)
        ]
        if not sections:
            raise NoData(
                f"A difference needs ratings of {chosen or 'one system'} and of another on the same scale, with a "
                "language and test that connects them."
            )
        notes += [_CORRECTED] * corrected + [_VERDICTS]
        return MosDifferences(**assembled(sections, rows, self.system_names(), notes))

    def mos_distribution(self, *, by: By = None, **filters: Unpack[Filters]) -> MosDistribution:
        """How often each system got each score. A fine scale such as MUSHRA's is cut into five bands."""
        rows, parts, notes = self._ratings(by, filters)
        sections = [_distribution(named, part) for named, part in parts]
        return MosDistribution(**assembled(sections, rows, self.system_names(), notes))

    def _ratings(self, by: By, filters: Filters) -> tuple[Rows, list[tuple[dict[str, str], Comparable]], list[str]]:
        rows, notes = self._rows("ratings", **filters), list[str]()
        if "segment_start" not in fields_of(by):
            rows, notes = whole_clips_of(rows)
        found = ((named, board) for named, part in self._parts(rows, by) for board in ratings_of(part))
        boards = [(board.labelled(named, self._shows), board) for named, board in found]
        return rows, boards, notes


_CORRECTED = "Scores are corrected for each rater's bias, and erratic raters have less weight."
_VERDICTS = "Each interval holds by itself. Verdicts also allow for the number of pairs, as the ranks do."


def _board(named: dict[str, str], part: Comparable, means: Means, min_raters: int) -> Section:
    table, (low, high) = means.table(min_raters), means.scale
    scale = f"out of {high:g}" if low in (0, 1) else f"on a scale from {low:g} to {high:g}"
    finding = who_leads(table, _LEADS, lambda mos: f"{mos:{score_format(means.scale)}} {scale}")
    notes = [*_interval_notes(part, means), *control_notes(table)]
    if thin := table.filter(status="provisional")["system"].to_list():
        notes.append(f"Provisional, with fewer than {counted(min_raters, 'named rater')}: {listed(thin)}.")
    return Section(named, table, _if_comparable(finding, part, means), notes, means.scale)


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


def _differences(named: dict[str, str], part: Comparable, means: Means, system: str | None) -> Section:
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
    return Section(named, table, _if_comparable(finding, part, means), _interval_notes(part, means), means.scale)


def _distribution(named: dict[str, str], part: Comparable) -> Section:
    """The shares are tested nowhere, so the sentence names no winner."""
    ratings, table = part.ratings, distribution(part.ratings)
    controls = pl.Series(ratings.systems).filter(roles(ratings.systems, ratings.scale).is_not_null())
    field = table.remove(pl.col("system").is_in(controls.implode())) if len(controls) < len(ratings.systems) else table
    top = field.filter(score=table["score"][-1])
    given = f"{top['ratings'].sum():,} of the systems' {counted(int(field['ratings'].sum()), 'rating')}"
    finding = f"the top of the scale ({top['score'][0]}) has {given}."
    if part.group.is_confounded:
        finding += f" Their shares do not compare, since their mixes of {kinds_of(part.group.fields)} differ."
    return Section(named, table, finding, part.notes(is_adjusted=False), ratings.scale)


def _are_pools(sections: Sequence[Section]) -> bool:
    return 1 < len(sections) <= _MOST_POOLS and not any({GROUP, *UNPOOLED} & set(s.labels) for s in sections)


def _pool_notes(sections: Sequence[Section]) -> list[str]:
    """Whether the pools differ in level, in order, or both."""
    means = pl.concat(contestants(s.table).select("system", "mos", pool=pl.lit(str(n))) for n, s in enumerate(sections))
    shared = means.pivot("pool", index="system", values="mos").drop_nulls().drop("system")
    if shared.height < 3:
        return []
    levels = [f"{level:{s.format}} ({s.name})" for s, level in zip(sections, shared.mean().row(0), strict=True)]
    said = f"The {shared.height} systems that all of them scored average {listed(levels, _MOST_POOLS)}."
    rhos = [shared.select(pl.corr(a, b, method="spearman")).item() for a, b in combinations(shared.columns, 2)]
    if np.isfinite(rhos).all():
        span = " to ".join(dict.fromkeys(f"{rho:.2f}" for rho in (min(rhos), max(rhos))))
        said += f" Their orders have a rank correlation of {span}."
    return [said]
