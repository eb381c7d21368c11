"""Can the scores be trusted: do their raters behave, and do the votes tell the same story?"""

from typing import Unpack

import numpy as np
import polars as pl

from voicerank import charts
from voicerank.analytics.inference.correlation import spearman
from voicerank.analytics.raters.flags import IS_FLAGGED
from voicerank.analytics.raters.screening import ENOUGH_TO_FLAG, rater_table
from voicerank.analytics.ratings.mos import Means, mean_scores
from voicerank.analytics.ratings.scores import Ratings
from voicerank.errors import NoData
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import GROUP
from voicerank.questions.preference.leaderboard import Standing, leaderboard
from voicerank.questions.raters.flags import flags_among
from voicerank.questions.ratings.boards import ScoreBoards, ScoredPart
from voicerank.questions.ratings.mos import boards_of
from voicerank.warehouse.kinds.fields import UNPOOLED
from voicerank.warehouse.queries.overview import rater_names
from voicerank.warehouse.queries.slices import Slice
from voicerank.wording import counted, listed


class MosRaters(ScoreBoards):
    def chart(self) -> charts.Chart:
        """Each rater's bias against their inconsistency."""
        return self._panels(lambda part: charts.raters.bias_plot(part.table))


class MosAgreement(ScoreBoards):
    def chart(self) -> charts.Chart:
        """Each system's mean score against its rating from the votes."""
        return self._panels(lambda part: charts.scores.agreement_plot(part.table, self.palette, part.format))


def mos_raters(context: Context, *, by: By = None, **filters: Unpack[Filters]) -> MosRaters:
    """Each rater's bias and inconsistency in points of the scale, and flags. A flag excludes nobody.

    `agreement` is the correlation of a rater's scores with the other raters' means for the same systems.
    """
    context.require_owner()
    rows, parts, notes = boards_of(context, by, filters)
    names = rater_names(rows.snapshot).drop([] if "test" in rows.fields else ["test"])
    boards = [_raters(named, part.ratings, names) for named, part in parts if part.ratings.rater.any()]
    if not boards:
        raise NoData("These ratings name no raters. Import them with a rater column.")
    notes.append("A flag excludes nobody.")
    return MosRaters.of(context, boards, rows, after=notes)


def mos_agreement(
    context: Context, *, by: By = None, corrected: bool = False, **filters: Unpack[Filters]
) -> MosAgreement:
    """Mean scores beside the vote board's ratings, under the same filters.

    `rho` is Spearman's correlation of the two. `contradicts` lists the systems that the scores put
    clearly on one side of this one, and the votes clearly on the other.
    """
    rows, parts, notes = boards_of(context, by, filters)
    of_votes = Slice.of(**filters)
    ratings_only = {"scale", "axis", GROUP, *(field for field in UNPOOLED if not context.has("votes", field))}
    for field in ratings_only:
        of_votes = of_votes.without(field)
    shared = [field for field in parts[0][0] if field not in ratings_only]
    standings = leaderboard(context, by=shared, where=of_votes).parts
    boards = [
        _agreement(named | standing.labels, means, standing)
        for named, means in ((named, mean_scores(part.ratings, corrected=corrected)) for named, part in parts)
        for standing in standings
        if all(standing.labels[field] == named[field] for field in shared)
        and standing.table.filter(pl.col("system").is_in(means.systems), group=1).height > 1
    ]
    if not boards:
        raise NoData("Fewer than two systems have both ratings and votes here. `voicerank alias` joins two names.")
    at_odds = listed(s.name for s in boards if s.table["contradicts"].list.len().sum())
    summary = f"Scores and votes clearly contradict each other in {at_odds}."
    if not at_odds:
        summary = f"In none of the {len(boards)} slices is a contradiction between scores and votes shown."
    return MosAgreement.of(context, boards, rows, after=notes, summary=summary)


def _raters(named: dict[str, str], ratings: Ratings, names: pl.DataFrame) -> ScoredPart:
    found = rater_table(ratings).rename({"rater": "rater_code"}).cast({"rater_code": pl.Int64})
    table = names.join(found, "rater_code", maintain_order="right").drop("rater_code")
    flagged, raters = table.filter(IS_FLAGGED).height, counted(table.height, "rater")
    finding = f"none of {raters} is flagged." if table.height > 1 else "the one rater is not flagged."
    if few := table.filter(pl.col("ratings") < ENOUGH_TO_FLAG).height:
        finding = f"{finding[:-1]}, but {few:,} gave under {ENOUGH_TO_FLAG} scores, too few for most checks."
    if flagged:
        finding = f"{flagged:,} of {raters} {'is' if flagged == 1 else 'are'} flagged: {flags_among(table)}."
    return ScoredPart(named, table, finding, scale=ratings.scale)


def _agreement(named: dict[str, str], means: Means, standing: Standing) -> ScoredPart:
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
        rho=pl.lit(spearman(table["mos"].to_numpy(), table["rating"].to_numpy()), pl.Float64),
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
    return ScoredPart(named, table, finding, notes, scale=means.scale)
