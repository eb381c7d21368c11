"""The ordinary bootstrap: resample the votes, refit, repeat."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from voicerank.analytics.arrays import Floats
from voicerank.analytics.graph import mutually_reachable
from voicerank.analytics.pairwise import bradley_terry
from voicerank.analytics.pairwise.votes import decisive, points

_CELLS_PER_BATCH = 250_000
_FEW_PER_CELL = 8
"""Up to this, drawing the votes one by one is quicker than drawing each cell's count."""


def resampled_strengths(tally: Floats, fitted: bradley_terry.Fit, resamples: int, seed: int) -> Floats:
    """The strengths of each resample, a row each.

    Resampling votes is one multinomial draw over the wins, losses and ties of each pair.
    """
    # In order of strength, the draws do not depend on what the systems are called or which came first.
    scored = points(tally)
    order = np.lexsort((scored.sum(axis=0), scored.sum(axis=1), fitted.strength.round(9)))
    tally, scored = tally[np.ix_(order, order)], scored[np.ix_(order, order)]
    start = bradley_terry.Fit(fitted.strength[order], fitted.group[order], fitted.block[order])
    met = (scored + scored.T) > 0
    first, second = np.nonzero(np.triu(met))
    won = decisive(tally)
    cells = np.stack([won[first, second], won[second, first], 2 * (scored - won)[first, second]])
    bread = bradley_terry.bread_of(scored, start)[0]

    def refit(size: int, generator: np.random.Generator) -> Floats:
        wins, losses, ties = _draw(cells, size, generator)
        drawn = np.zeros((size, *scored.shape), dtype=np.float32 if cells.max() < 2**20 else np.float64)
        drawn[:, first, second], drawn[:, second, first] = wins + ties / 2, losses + ties / 2
        strengths = _refit_together(drawn, start, bread)
        for row in np.flatnonzero(np.isnan(strengths[:, 0])):
            strengths[row] = bradley_terry.fit(drawn[row].astype(np.float64), met).strength
        return strengths

    batch = max(1, _CELLS_PER_BATCH // scored.size)
    sizes = [min(batch, resamples - done) for done in range(0, resamples, batch)]
    with ThreadPoolExecutor(2) as pool:
        batches = list(pool.map(refit, sizes, np.random.default_rng(seed).spawn(len(sizes))))
    return np.concatenate(batches)[:, np.argsort(order)]


def _draw(cells: Floats, size: int, generator: np.random.Generator) -> Floats:
    """Wins, losses and ties by resample and pair."""
    filled, total = np.flatnonzero(cells), round(cells.sum())
    drawn = np.zeros((size, cells.size))
    if total > _FEW_PER_CELL * len(filled):
        drawn[:, filled] = generator.multinomial(total, cells.ravel()[filled] / total, size)
    else:
        votes = np.repeat(filled, cells.ravel()[filled].round().astype(np.intp))
        for row in drawn:
            row[:] = np.bincount(votes.take(generator.integers(0, total, total)), minlength=cells.size)
    return drawn.reshape(size, *cells.shape).swapaxes(0, 1)


def _refit_together(drawn: Floats, start: bradley_terry.Fit, bread: Floats) -> Floats:
    """All resamples at once, with the full data's Hessian. NaN where that will not do."""
    strengths, has_maximum = np.full(drawn.shape[:2], np.nan), mutually_reachable(drawn > 0, 0).all(axis=1)
    strengths[has_maximum] = bradley_terry.maximise(
        drawn[has_maximum], start.strength, np.zeros_like(bread), bread=bread, tolerance=1e-5, most_steps=25
    )
    return strengths
