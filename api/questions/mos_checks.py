"""Can the scores be trusted: do their raters behave, and do the votes tell the same story?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.mos import Means, mean_scores
from voicerank.analytics.rater_flags import IS_FLAGGED
from voicerank.analytics.ratings import Ratings
from voicerank.analytics.score_raters import ENOUGH_TO_FLAG, rater_table
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters
from voicerank.questions.leaderboard import LeaderboardQuestions, Standing
from voicerank.questions.mos import MosQuestions
from voicerank.questions.raters import flags_among
from voicerank.questions.score_boards import Section, Sectioned, assembled
from voicerank.questions.strata_wording import GROUP
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.slices import Slice
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MosRaters(Sectioned):
    def chart(self) -> Chart:
        """Each rater's bias against their inconsistency."""
        from voicerank.charts.raters import bias_plot

        return self._drawn(bias_plot)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MosAgreement(Sectioned):
    def chart(self) -> Chart:
        """Each system's mean score against its rating from the votes."""
        from voicerank.charts.scores import agreement_plot

        return self._drawn(agreement_plot)


class MosCheckQuestions(MosQuestions, LeaderboardQuestions):
    def mos_raters(self, *, by: By = None, **filters: Unpack[Filters]) -> MosRaters:
        """Each rater's bias and inconsistency in points of the scale, and flags. A flag excludes nobody.

        `agreement` is the correlation of a rater's scores with the other raters' means for the same systems.
        """
        self._require_owner()
        rows, parts, notes = self._ratings(by, filters)
        tests = ", test" if "test" in rows.fields else ""
        names = rows.snapshot.query(f"select code, name as rater{tests} from store.rater_names")
        sections = [_raters(named, part.ratings, names) for named, part in parts if part.ratings.rater.any()]
        if not sections:
            raise NoData("These ratings name no raters. Import them with a rater column.")
        notes.append("A flag excludes nobody.")
        return MosRaters(**assembled(sections, rows, self.system_names(), notes))

    def mos_agreement(self, *, by: By = None, corrected: bool = False, **filters: Unpack[Filters]) -> MosAgreement:
        """Mean scores beside the vote board's ratings, under the same filters.

        `rho` is Spearman's correlation of the two. `contradicts` lists the systems that the scores put
        clearly on one side of this one, and the votes clearly on the other.
        """
        rows, parts, notes = self._ratings(by, filters)
        of_votes = Slice.of(**filters)
        ratings_only = {"scale", "axis", GROUP, *(field for field in UNPOOLED if not self.has("votes", field))}
        for field in ratings_only:
            of_votes = of_votes.without(field)
        shared = [field for field in parts[0][0] if field not in ratings_only]
        standings = self.leaderboard(by=shared, where=of_votes).standings
        sections = [
            _agreement(named | standing.labels, means, standing)
            for named, means in ((named, mean_scores(part.ratings, corrected=corrected)) for named, part in parts)
            for standing in standings
            if all(standing.labels[field] == named[field] for field in shared)
            and standing.table.filter(pl.col("system").is_in(means.systems), group=1).height > 1
        ]
        if not sections:
            raise NoData("Fewer than two systems have both ratings and votes here. `voicerank alias` joins two names.")
        at_odds = listed(s.name for s in sections if s.table["contradicts"].list.len().sum())
        summary = f"Scores and votes clearly contradict each other in {at_odds}."
        if not at_odds:
            summary = f"In none of the {len(sections)} slices is a contradiction between scores and votes shown."
        return MosAgreement(**assembled(sections, rows, self.system_names(), notes, summary))


def _raters(named: dict[str, str], ratings: Ratings, names: pl.DataFrame) -> Section:
    found = rater_table(ratings).rename({"rater": "code"})
    table = names.join(found.cast({"code": names["code"].dtype}), "code", maintain_order="right").drop("code")
    flagged, raters = table.filter(IS_FLAGGED).height, counted(table.height, "rater")
    finding = f"none of {raters} is flagged." if table.height > 1 else "the one rater is not flagged."
    if few := table.filter(pl.col("ratings") < ENOUGH_TO_FLAG).height:
        finding = f"{finding[:-1]}, but {few:,} gave under {ENOUGH_TO_FLAG} scores, too few for most checks."
    if flagged:
        finding = f"{flagged:,} of {raters} {'is' if flagged == 1 else 'are'} flagged: {flags_among(table)}."
    return Section(named, table, finding, scale=ratings.scale)


def _agreement(named: dict[str, str], means: Means, standing: Standing) -> Section:
    votes = standing.table.filter(group=1).select("system", "rating", rating_low="low", rating_high="high")
    table = means.table().select("system", "mos", "low", "high").join(votes, "system", maintain_order="left")
    systems = table["system"].to_list()
    scored, voted = ([fit.systems.index(name) for name in systems] for fit in (means, standing.board))
    by_scores, by_votes = (
        means.clearly_above[np.ix_(scored, scored)],
        standing.board.clearly_above[np.ix_(voted, voted)],
    )
    reversed_, alike = by_scores & by_votes.T, int((by_scores & by_votes).sum())
    table = table.with_columns(
        rho=pl.corr("mos", "rating", method="spearman").fill_nan(None),
        contradicts=pl.Series(
            [table["system"].filter(row).to_list() for row in reversed_ | reversed_.T], dtype=pl.List(pl.String)
        ),
    )
    pairs = [f"{systems[above]} above {systems[below]}" for above, below in np.argwhere(reversed_)]
    finding = f"the scores clearly put {listed(pairs, 3)}, and the votes do the opposite."
    if not pairs:
        of_all = counted(len(systems) * (len(systems) - 1) // 2, "pair")
        finding = f"the scores and the votes agree wherever both tell two systems apart: in {alike:,} of {of_all}."
    if not (pairs or alike):
        finding = "no pair is told apart by both the scores and the votes, so it is too early to say if they agree."
    if (rho := table["rho"][0]) is not None and table.height > 2 and (pairs or alike):
        finding = f"{finding} Their rank correlation is {rho:.2f} over {table.height} systems."

    apart = sorted({*means.systems, *standing.board.systems} - set(systems))
    notes = [f"Not on both boards: {listed(apart)}."] if apart else []
    return Section(named, table, finding, notes, means.scale)
