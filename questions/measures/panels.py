"""The listeners' verdicts that machine scores are held against: votes and ratings, with unlike ones kept apart."""

from dataclasses import dataclass

import polars as pl

from voicerank.analytics.pairwise.bradley_terry import CENTRE
from voicerank.analytics.pairwise.leaderboard import Settings, rank
from voicerank.analytics.ratings.mos import mean_scores
from voicerank.errors import NoData
from voicerank.questions.pooling import tests_apart
from voicerank.questions.ratings.rows import ratings_of, whole_clips_of
from voicerank.warehouse.queries.ratings import clip_means
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.selecting import filter_fields, select_rows
from voicerank.warehouse.queries.slices import Slice
from voicerank.warehouse.queries.votes import decisive_votes
from voicerank.wording import listed, spoken

_ONLY_OF_MEASURES = ("system", "measure", "value", "segment_start", "clip", "fingerprint")


@dataclass(frozen=True, eq=False)
class Panel:
    name: str
    """ "votes" or "MOS", with its arena, scale or axis where the study has several."""
    rows: Rows
    systems: pl.DataFrame
    """Each `system` with its `human` rating or MOS, and whether it is `liked`."""

    @property
    def is_votes(self) -> bool:
        return self.rows.kind == "votes"

    def clips(self) -> pl.DataFrame:
        """Each rated clip with its `human` mean; or each decisive vote, as the `system` that beat the `loser`."""
        return decisive_votes(self.rows) if self.is_votes else clip_means(self.rows)


def panels_for(measures: Rows) -> tuple[list[Panel], list[str]]:
    """People's answers under the same filters as these machine scores, and notes on filters that cannot apply."""
    panels, notes = [], []
    where = {field: values for field, values in measures.slice.where if field not in _ONLY_OF_MEASURES}
    for kind in ("votes", "ratings"):
        known = filter_fields(measures.snapshot, kind)
        shared = {field: values for field, values in where.items() if field in known}
        try:
            rows = select_rows(measures.snapshot, kind, Slice.of(shared)).narrowed("judge_kind", "human")
        except NoData:
            continue
        if lacking := [spoken(field) for field in where if field not in known]:
            notes.append(f"The {kind} have no {listed(lacking)}, so their systems are judged on all of them.")
        parts = (
            tests_apart(rows.split(), ["outcome"], named=True) if kind == "votes" else whole_clips_of(rows)[0].split()
        )
        for labels, part in parts:
            if not part.is_empty:
                name = ("votes" if kind == "votes" else "MOS") + (f" ({', '.join(labels.values())})" if labels else "")
                panels.append(Panel(name, part, _by_votes(part) if kind == "votes" else _by_ratings(part)))
    return panels, notes


def _by_votes(rows: Rows) -> pl.DataFrame:
    """Each system's rating and whether it is liked, in the largest group that votes connect."""
    board = rank(rows.votes(), Settings()).table().filter(pl.col("group") == pl.col("group").mode().min())
    return board.select("system", human="rating", liked=pl.col("rating") >= CENTRE - 1e-9)


def _by_ratings(rows: Rows) -> pl.DataFrame:
    """Each system's MOS and whether it is liked, in the largest group of systems that compare."""
    means = mean_scores(ratings_of(rows)[0].ratings)
    return pl.DataFrame({"system": means.systems, "human": means.mos.clip(*means.scale), "liked": means.liked})
