"""From votes to a board: ratings on the Elo scale, their intervals, rank ranges and tiers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from voicerank import defaults
from voicerank.analytics.arrays import Bools, Floats, Ints, sum_by
from voicerank.analytics.graph import same
from voicerank.analytics.inference.ranks import clearly_above, rank_range, status
from voicerank.analytics.inference.student import normal_multiplier
from voicerank.analytics.inference.uncertainty import UNITS, Uncertainty
from voicerank.analytics.pairwise import models
from voicerank.analytics.pairwise.bootstrap import resampled_strengths
from voicerank.analytics.pairwise.bradley_terry import CENTRE, POINTS_PER_LOG_ODDS, Fit
from voicerank.analytics.pairwise.sandwich import of_strengths
from voicerank.analytics.pairwise.votes import Votes, points
from voicerank.analytics.pairwise.weights import WEIGHTS, vote_weights
from voicerank.analytics.threads import room_for_threads
from voicerank.errors import VoicerankError, require_choice

INTERVALS = {"auto": UNITS, "vote": (), "rater": ("rater",), "sentence": ("sentence",)}
DEFAULT_RESAMPLES = 500
RESAMPLES = range(20, 100_001)


@dataclass(frozen=True)
class Settings:
    interval: str = defaults.INTERVAL
    resamples: int | None = None
    min_votes: int = defaults.MIN_VOTES
    seed: int = defaults.SEED
    model: str = defaults.MODEL
    weights: str = defaults.WEIGHTS

    def __post_init__(self) -> None:
        require_choice("interval", self.interval, INTERVALS)
        require_choice("model", self.model, models.MODELS)
        require_choice("weights", self.weights, WEIGHTS)
        if self.resamples is not None and self.interval != "vote":
            raise VoicerankError('`resamples` applies to `interval="vote"` alone: no other interval resamples.')
        if self.resamples is not None and self.resamples not in RESAMPLES:
            raise VoicerankError(f"`resamples` takes {RESAMPLES[0]} to {RESAMPLES[-1]:,}, not {self.resamples}.")
        if self.min_votes < 0 or self.seed < 0:
            raise VoicerankError("`min_votes` and `seed` cannot be negative.")


@dataclass(frozen=True, eq=False)
class Board:
    """One fit. Every array follows the order of `systems`, and ratings are centred within each group."""

    systems: tuple[str, ...]
    settings: Settings
    tally: Floats
    fit: Fit
    rating: Floats
    uncertainty: Uncertainty
    """Of the centred ratings, in points."""
    resampled: Floats | None
    """The centred ratings of each resample, under the `vote` interval."""
    votes: Ints
    win_rate: Floats
    group: Ints
    """Numbered from 1, the largest first."""
    unbounded: Bools
    """Systems that only the penalty keeps at a finite distance from the rest."""
    provisional: Bools

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        spread = self.uncertainty.of_parameters()
        if self.resampled is None:
            margin = spread.margin()
            return self.rating - margin, self.rating + margin
        return _percentiles(self.rating, self.resampled, spread.assumed)

    @cached_property
    def place(self) -> Ints:
        """Each system's position in its group, from 1. Equal ratings share one."""
        rating = self.rating.round(6)
        return 1 + ((rating[None, :] > rating[:, None]) & same(self.group)).sum(axis=1)

    def gaps_to(self, other: int) -> tuple[Floats, Floats, Floats]:
        """Each system's rating minus that of `other`, with its interval. Meaningless outside its group."""
        gap = self.rating - self.rating[other]
        spread = self.uncertainty.of_gaps(np.arange(len(gap)), np.array(other))
        if self.resampled is None:
            margin = spread.margin()
            return gap, gap - margin, gap + margin
        return gap, *_percentiles(gap, self.resampled - self.resampled[:, [other]], spread.assumed)

    @cached_property
    def clearly_above(self) -> Bools:
        """Whether the votes show the row's system to be above the column's."""
        return clearly_above(self.rating, self.uncertainty.p_values(self.rating), same(self.group))

    @cached_property
    def newcomer(self) -> Bools:
        """The systems with so few votes, beside the others, that their doubt would hide what is known of the rest.

        That is under `min_votes`, or under both ten times that and a tenth of the upper quartile.
        """
        fewest = self.settings.min_votes
        thin: Bools = self.votes < np.clip(np.quantile(self.votes, 0.75) / 10, fewest, 10 * fewest)
        return thin if (~thin).sum() >= 2 else np.zeros_like(thin)

    @cached_property
    def order(self) -> Ints:
        """The systems as a board lists them: by group, then from the highest rating."""
        return np.lexsort((np.array(self.systems), -self.rating.round(9), self.group))

    @cached_property
    def tier(self) -> Ints:
        """A new tier starts at the first system that is clearly below the top of the current one."""
        tier, top = np.ones(len(self.systems), dtype=np.int64), self.order[0]
        for system in self.order:
            if self.group[system] != self.group[top]:
                top = system
            elif self.clearly_above[top, system]:
                tier[system], top = tier[top] + 1, system
            else:
                tier[system] = tier[top]
        return tier

    def table(self, anchor: str | None = None) -> pl.DataFrame:
        rating, (low, high) = self.rating, self.interval
        if anchor is not None:
            index = self.systems.index(anchor)
            anchored = self.group == self.group[index]
            rating, low, high = (
                np.where(anchored, CENTRE + gap, centred)
                for gap, centred in zip(self.gaps_to(index), (rating, low, high), strict=True)
            )
        columns = {
            "rating": rating,
            "low": low,
            "high": high,
            **rank_range(self.clearly_above, same(self.group).sum(axis=1)),
            "votes": self.votes,
            "win_rate": self.win_rate,
            "group": self.group,
        }
        return pl.DataFrame(
            {
                "system": [self.systems[index] for index in self.order],
                **{name: column[self.order] for name, column in columns.items()},
                "status": status(self.provisional[self.order]),
            }
        )


def rank(votes: Votes, settings: Settings | None = None, language: Ints | None = None) -> Board:
    """Fit the votes and give each rating its interval. Language weights need a `language` code for each vote."""
    with room_for_threads(len(votes)):
        return _board(votes.without_absent_systems(), settings or Settings(), language)


def _board(votes: Votes, settings: Settings, language: Ints | None) -> Board:
    tally = votes.tally()
    scored = points(tally)
    weights = vote_weights(settings.weights, votes, tally, language)
    weighted = tally if weights is None else models.weighted_tally(tally, votes.tally(weights))
    fitted = models.fit(weighted, settings.model)
    played = (scored + scored.T).sum(axis=1)
    unbounded = _outside_main_block(fitted, played)
    provisional = unbounded | (played < settings.min_votes)
    to_points = POINTS_PER_LOG_ODDS * _centring(fitted.group, ~provisional)
    resampled = None
    if settings.interval == "vote":
        resamples = settings.resamples or DEFAULT_RESAMPLES
        if weights is None and settings.model == defaults.MODEL:
            strengths = resampled_strengths(tally, fitted, resamples, settings.seed)
        else:
            strengths = models.refitted_strengths(votes, weights, settings.model, resamples, settings.seed)
        resampled = CENTRE + strengths @ to_points.T
    uncertainty = of_strengths(votes, weighted, fitted, INTERVALS[settings.interval], weights)
    return Board(
        systems=votes.systems,
        settings=settings,
        tally=tally,
        fit=fitted,
        rating=CENTRE + to_points @ fitted.strength,
        uncertainty=uncertainty.transformed(to_points),
        resampled=resampled,
        votes=played.round().astype(np.int64),
        win_rate=scored.sum(axis=1) / played,
        group=_numbered(fitted.group, played, votes.systems),
        unbounded=unbounded,
        provisional=provisional,
    )


def _percentiles(value: Floats, resampled: Floats, assumed: Floats) -> tuple[Floats, Floats]:
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)
    unseen = normal_multiplier() ** 2 * assumed
    below, above = np.maximum(value - low, 0), np.maximum(high - value, 0)
    return value - np.sqrt(below**2 + unseen), value + np.sqrt(above**2 + unseen)


def _outside_main_block(fitted: Fit, played: Floats) -> Bools:
    """A group's main block has the most systems, then the most votes. Two equal blocks leave it none."""
    systems = sum_by(fitted.block, None, 0)[fitted.block]
    weight = systems * (played.sum() + 1) + sum_by(fitted.block, played, 0)[fitted.block]
    rivals = same(fitted.group) & ~same(fitted.block)
    return (systems == 1) | (rivals & (weight[None, :] >= weight[:, None])).any(axis=1)


def _centring(group: Ints, ranked: Bools) -> Floats:
    """The map that subtracts the mean of each group's ranked systems (of all, if none is ranked)."""
    counted = same(group) & ranked
    counted = np.where(counted.any(axis=1, keepdims=True), counted, same(group))
    return np.eye(len(group)) - counted / counted.sum(axis=1, keepdims=True)


def _numbered(group: Ints, played: Floats, systems: tuple[str, ...]) -> Ints:
    size, votes = sum_by(group, None, 0), sum_by(group, played, 0)
    largest_first = sorted(range(len(group)), key=lambda i: (-size[group[i]], -votes[group[i]], systems[i]))
    number = {label: place for place, label in enumerate(dict.fromkeys(group[largest_first]), start=1)}
    return np.array([number[label] for label in group])
