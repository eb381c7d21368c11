"""The sandwich of a fit to votes: each vote's gradient, and the bread that turns gradients into strengths."""

from dataclasses import replace

import numpy as np

from voicerank.analytics.arrays import Floats, Ints, sum_by
from voicerank.analytics.graph import same
from voicerank.analytics.inference.clusters import Gradients, cluster
from voicerank.analytics.inference.uncertainty import Uncertainty, estimate
from voicerank.analytics.pairwise import bradley_terry, models
from voicerank.analytics.pairwise.bradley_terry import Fit
from voicerank.analytics.pairwise.votes import SCORE_OF_A, Votes, decisive, points

USUAL_SHIFT = {"rater": 0.5, "sentence": 0.85}
"""Log-odds by which one rater or sentence moves a gap: √2 times 0.35 and 0.6 for each system."""


def of_strengths(
    votes: Votes, tally: Floats, fitted: Fit, allow_for: tuple[str, ...], weights: Floats | None = None
) -> Uncertainty:
    """The uncertainty of the strengths that were fitted to `tally`, which carries the `weights`."""
    scored, won, within = points(tally), decisive(tally), same(fitted.block)
    first, second = fitted.link.derivatives(fitted.gaps)
    residual = (SCORE_OF_A * first[..., None] - (1 - SCORE_OF_A) * first.T[..., None]) * within[..., None]
    twice_weighted = tally if weights is None else votes.tally(weights**2)
    squared = (twice_weighted * residual**2).sum(axis=2)
    bread, placing = bradley_terry.bread_of(scored, fitted)
    # Nothing but ties leaves no residual to measure noise by, so there the model's own variance stands in.
    never_decided = (won + won.T).sum(axis=1) == 0
    silent = never_decided[:, None] | never_decided[None, :] | (squared + squared.T < 1e-12)
    unseen = bradley_terry.information(points(twice_weighted) * (silent & within), second)
    assumed = placing + bread @ unseen @ bread.T

    def of_votes(of_cells: Floats) -> Floats:
        found: Floats = of_cells.ravel().take(votes.cell)
        return found if weights is None else found * weights

    if isinstance(fitted.link, models.FittedDavidson):
        of_tie, bread = models.tie_terms(tally, fitted, fitted.link, bread)
        found = with_one_more(votes, of_votes(residual), of_votes(of_tie), bread, np.pad(assumed, (0, 1)), allow_for)
        found = _without_last(found)
    else:
        of_vote = of_votes(residual) if allow_for else np.empty(0)
        counted = scored if weights is None else points(votes.tally())
        found = estimate(
            Gradients((votes.a, votes.b), (of_vote, -of_vote), len(scored)),
            bread,
            _units(votes),
            usual_shift=USUAL_SHIFT,
            allow_for=allow_for,
            assumed=assumed,
            own=bradley_terry.laplacian(squared + squared.T),
            counts=(counted + counted.T).sum(axis=1),
        )
    return found if weights is None else _counted_by_weight(found, votes, weights**2)


def with_one_more(
    votes: Votes, of_gap: Floats, of_last: Floats, bread: Floats, assumed: Floats, allow_for: tuple[str, ...]
) -> Uncertainty:
    """The uncertainty of the strengths and of a last parameter that all votes share, from each vote's gradients."""
    last = np.full(len(votes), len(votes.systems))
    gradients = Gradients((votes.a, votes.b, last), (of_gap, -of_gap, of_last), len(bread))
    return estimate(gradients, bread, _units(votes), usual_shift=USUAL_SHIFT, allow_for=allow_for, assumed=assumed)


def _units(votes: Votes) -> dict[str, Ints]:
    return {"rater": votes.rater, "sentence": votes.sentence}


def _without_last(found: Uncertainty) -> Uncertainty:
    kept = found.transformed(np.eye(len(found.observations))[:-1])
    return replace(
        kept,
        observations=kept.observations[:-1],
        clusters={unit: counts[:-1] for unit, counts in kept.clusters.items()},
        lone={unit: lone[:-1] for unit, lone in kept.lone.items()},
    )


def _counted_by_weight(found: Uncertainty, votes: Votes, weights: Floats) -> Uncertainty:
    """Count votes and clusters by their share of the variance: a few heavy ones are few, among however many light."""
    size = len(votes.systems)
    heard = Gradients((votes.a, votes.b), (weights, weights), size)
    total, own = sum_by(votes.a, weights, size) + sum_by(votes.b, weights, size), heard.own_meat()
    meat = {unit: cluster(heard, _units(votes)[unit], own, found.observations).meat for unit in found.clusters}
    return replace(
        found,
        observations=total**2 / np.diagonal(own),
        clusters={unit: total**2 / np.diagonal(summed) for unit, summed in meat.items()},
    )
